package gcl.window;

import gcl.comm.Span;
import gcl.internal.transport.FailureState;
import gcl.memory.ScalarType;

/** What one rank's calls on a window must keep to. Each method throws, or does nothing. */
final class WindowArguments {
  private final int self;
  private final long[] sizes;
  private final FailureState failure;
  private boolean closed;

  WindowArguments(int self, long[] sizes, FailureState failure) {
    this.failure = failure;
    this.self = self;
    this.sizes = sizes;
  }

  /** Refuses all further calls, and returns whether any were allowed until now. */
  boolean close() {
    boolean wasOpen = !closed;
    closed = true;
    return wasOpen;
  }

  void requireOpen(String call) {
    if (closed) {
      throw new IllegalStateException(
          "rank %d: %s was called on a closed window; close it later".formatted(self, call));
    }
    failure.requireNone("the window");
  }

  /** Returns the size of a part, if the window is open and has such a rank. */
  long sizeOf(String call, int rank) {
    requireOpen(call);
    if (rank < 0 || rank >= sizes.length) {
      throw refusal(call, "names rank %d; use a rank from 0 to %d", rank, sizes.length - 1);
    }
    return sizes[rank];
  }

  void requireRange(String call, int rank, long offset, long bytes) {
    long size = sizeOf(call, rank);
    if (offset < 0 || bytes > size - offset) {
      throw outside(call, bytes + " bytes at offset " + offset, rank);
    }
  }

  void requireCell(String call, int rank, long offset, ScalarType type) {
    requireRange(call, rank, offset, type.bytes());
    if ((offset & (type.bytes() - 1)) != 0) {
      throw refusal(
          call, "names the %s at offset %d; use a multiple of %d", type, offset, type.bytes());
    }
  }

  void requireRegions(String call, Span span, Region here, int rank, Region there) {
    if (there.end > sizeOf(call, rank)) {
      throw outside(call, there.toString(), rank);
    }
    long size = span.segment().byteSize();
    if (here.end > size) {
      throw refusal(call, "names %s of a span of %d bytes; keep within it", here, size);
    }
    if (here.bytes() != there.bytes()) {
      throw refusal(
          call,
          "names %d bytes of its span but %d of the window; make the regions equally long",
          here.bytes(),
          there.bytes());
    }
  }

  void requireSum(String call, Scale scale, ScalarType type, boolean wholeElements) {
    if (!scale.suits(type)) {
      throw refusal(
          call,
          "cannot add %ss scaled by %s; use floats or doubles, or ints or longs and Scale.of(long)",
          type,
          scale);
    }
    if (!wholeElements) {
      throw refusal(
          call,
          "would split an element; make each piece a multiple of %d bytes",
          scale.elementBytes(type));
    }
  }

  private IllegalArgumentException outside(String call, String what, int rank) {
    return refusal(
        call,
        "names %s, but the window has %d bytes on rank %d; keep within them",
        what,
        sizes[rank],
        rank);
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
  private IllegalArgumentException refusal(String call, String complaint, Object... values) {
    return new IllegalArgumentException(
        "rank " + self + ": " + call + " " + complaint.formatted(values));
  }
}
