package gcl.global;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.field.HostView;
import gcl.internal.kernel.Access;
import gcl.internal.kernel.Kernel;
import gcl.internal.kernel.Move;
import gcl.internal.kernel.Raw;
import gcl.internal.kernel.Walk;
import gcl.internal.os.NativeBuffer;
import gcl.internal.plan.Components;
import gcl.internal.plan.StridedView;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a box of any field as runs of 64-bit words, so that a reduction is one loop whatever the
 * type, layout and memory. A word is a {@code long} field's own value, and for all others the bits
 * of the equal {@code double}.
 *
 * <p>Rows of the library's own memory are read where they lie, so that fetching them overlaps the
 * arithmetic. All else passes through a small buffer. Either stays mapped until {@link #close}.
 */
final class Values implements AutoCloseable {

  /** The places of a thread's two buffers, for the two sides of a dot product. */
  static final int LEFT = 0;

  static final int RIGHT = 1;

  /** Short, so that the processor fetches the next batch while this one is added. */
  private static final int BATCH = 64;

  private static final int LONGEST_RUN = 1 << 20;
  private static final long BUFFER_BYTES = 2L * BATCH * Long.BYTES;
  private static final ThreadLocal<NativeBuffer> BUFFERS =
      ThreadLocal.withInitial(() -> NativeBuffer.allocate(2 * BUFFER_BYTES));

  private final ScalarType type;
  private final int size;
  private final HostView onHost;
  private final MemorySegment memory;
  private final boolean inPlace;

  /** The words, and after them the values that are still to be widened. */
  private final MemorySegment buffer;

  // The box as nested loops, the fastest first, with strides in bytes.
  private final long[] counts = {1, 1, 1, 1};
  private final long[] strides = new long[4];
  private final long[] indices = new long[4];
  private final @Nullable Kernel gatherer;
  private long offset;
  private long left;

  /** Walks the components of a cell, and then the field's axes in {@code order}. */
  Values(GridField field, Box box, Components components, List<Axis> order, int side) {
    FieldStorage storage = GridAccess.storage(field);
    type = field.type();
    size = type.bytes();
    buffer = BUFFERS.get().segment().asSlice(side * BUFFER_BYTES, BUFFER_BYTES);
    onHost = HostView.of(storage);
    memory = box.isEmpty() ? MemorySegment.NULL : onHost.all(false);
    strides[0] = size;
    if (!box.isEmpty()) {
      StridedView view = StridedView.of(field.layout(), box, order, components);
      offset = view.start() * size;
      left = view.values();
      counts[0] = view.width();
      int loop = 0;
      for (StridedView.Loop next : view.loops()) { // joins the loops that continue each other
        long stride = next.stride() * size;
        if (counts[loop] == 1) {
          strides[loop] = stride;
        } else if (counts[loop] * strides[loop] != stride) {
          strides[++loop] = stride;
        }
        counts[loop] *= next.count();
      }
    }
    boolean adjacent = strides[0] == size;
    boolean own = storage.signature().onDevice() || !storage.signature().access().checked();
    inPlace = own && adjacent && size == Long.BYTES;
    gatherer =
        adjacent ? null : Kernel.of(strided(BATCH, 0), Access.checked(memory), Access.UNCHECKED);
  }

  /** Returns whether the words are {@code long} values, rather than bits. */
  boolean areLongs() {
    return type == ScalarType.LONG;
  }

  /** Returns how long the next run can be; 0 at the end. */
  int ready() {
    return (int) Math.min(left, inPlace ? Math.min(counts[0] - indices[0], LONGEST_RUN) : BATCH);
  }

  /** Returns the address of the next {@code length} words, which hold until the next call. */
  long take(int length) {
    left -= length;
    if (inPlace) {
      long run = memory.asSlice(offset, (long) length * size).address(); // proves its bounds
      advance(length);
      return run;
    }
    long landing = size == Long.BYTES ? 0 : BUFFER_BYTES / 2;
    for (int filled = 0; filled < length; ) {
      int piece = (int) Math.min(length - filled, counts[0] - indices[0]);
      long at = landing + (long) filled * size;
      if (gatherer == null) {
        MemorySegment.copy(memory, offset, buffer, at, (long) piece * size);
      } else {
        gatherer.copy(strided(piece, at), memory, buffer);
      }
      filled += piece;
      advance(piece);
    }
    if (size < Long.BYTES) {
      widen(Raw.inBounds(buffer.address()), length);
    }
    return buffer.address();
  }

  @Override
  public void close() {
    try {
      onHost.close();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private Move strided(int values, long at) {
    return new Move(size, values, 1, new Walk(offset, strides[0], 0, 0), new Walk(at, size, 0, 0));
  }

  private void advance(int values) {
    indices[0] += values;
    offset += values * strides[0];
    for (int loop = 0; loop < counts.length - 1 && indices[loop] == counts[loop]; loop++) {
      offset += strides[loop + 1] - counts[loop] * strides[loop];
      indices[loop] = 0;
      indices[loop + 1]++;
    }
  }

  private void widen(long words, int length) {
    long narrow = words + BUFFER_BYTES / 2;
    for (int n = 0; n < length; n++) {
      double value;
      if (type == ScalarType.FLOAT) {
        value = Raw.MEMORY.get(JAVA_FLOAT_UNALIGNED, narrow + (long) n * Float.BYTES);
      } else if (type == ScalarType.INT) {
        value = Raw.MEMORY.get(JAVA_INT_UNALIGNED, narrow + (long) n * Integer.BYTES);
      } else if (size == Short.BYTES) {
        value =
            (double)
                type.wrap(Raw.MEMORY.get(JAVA_SHORT_UNALIGNED, narrow + (long) n * Short.BYTES));
      } else {
        value = (double) type.wrap(Raw.MEMORY.get(JAVA_BYTE, narrow + n));
      }
      Raw.MEMORY.set(JAVA_DOUBLE_UNALIGNED, words + (long) n * Double.BYTES, value);
    }
  }
}
