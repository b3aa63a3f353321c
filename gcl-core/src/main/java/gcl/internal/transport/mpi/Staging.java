package gcl.internal.transport.mpi;

import gcl.internal.os.NativeBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;

/**
 * Native memory that stands in for a segment that MPI cannot be given: the collector moves an
 * array, and a program may close its arena while MPI still writes there.
 */
final class Staging {
  private static final int SMALLEST_SHIFT = 8;
  private static final int LARGEST_SHIFT = 25;
  private static final long MOST_KEPT = 128 << 20;

  // The JDK has no call that asks whether an arena can be closed, but its scopes' classes tell.
  private static final Class<?> AUTOMATIC = kindUnlessClosable(Arena.ofAuto());
  private static final Class<?> GLOBAL = kindUnlessClosable(Arena.global());

  /** The free buffers, by the power of two that is their size. */
  private final List<ArrayDeque<NativeBuffer>> free =
      Stream.generate(ArrayDeque<NativeBuffer>::new).limit(LARGEST_SHIFT + 1).toList();

  private long kept;

  /** Returns whether {@code data} keeps its address for as long as somebody refers to it. */
  static boolean staysPut(MemorySegment data) {
    if (!data.isNative()) {
      return false;
    }
    Class<?> kind = data.scope().getClass();
    return kind == AUTOMATIC || kind == GLOBAL;
  }

  /** Returns at least {@code bytes} with arbitrary contents. */
  NativeBuffer take(long bytes) {
    int shift = shift(bytes);
    if (shift > LARGEST_SHIFT) {
      return NativeBuffer.allocate(bytes);
    }
    NativeBuffer block = free.get(shift).pollLast();
    if (block == null) {
      return NativeBuffer.allocate(1L << shift);
    }
    kept -= 1L << shift;
    return block;
  }

  /** Takes back a buffer that MPI has done with. */
  void give(NativeBuffer block) {
    long bytes = block.segment().byteSize();
    int shift = shift(bytes);
    if (shift > LARGEST_SHIFT || kept + bytes > MOST_KEPT) {
      block.close();
    } else {
      free.get(shift).addLast(block);
      kept += bytes;
    }
  }

  /** Gives the free buffers' pages back to the system. */
  void clear() {
    for (ArrayDeque<NativeBuffer> blocks : free) {
      blocks.forEach(NativeBuffer::close);
      blocks.clear();
    }
    kept = 0;
  }

  private static int shift(long bytes) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.max(bytes, 1 << SMALLEST_SHIFT) - 1);
  }

  private static Class<?> kindUnlessClosable(Arena arena) {
    Class<?> kind = arena.scope().getClass();
    try (Arena confined = Arena.ofConfined();
        Arena shared = Arena.ofShared()) {
      return kind == confined.scope().getClass() || kind == shared.scope().getClass()
          ? Void.class
          : kind;
    }
  }
}
