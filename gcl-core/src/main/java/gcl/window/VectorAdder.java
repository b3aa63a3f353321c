package gcl.window;

import gcl.internal.os.NativeBuffer;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/**
 * The tuned twin of {@link Adder} for long runs of real floats and doubles, about twice as fast.
 *
 * <p>JDK 25 vectorises no floating-point access to a segment, but does that to a buffer. Since two
 * buffers may overlap, each turn of a loop must load a whole vector before it stores any of it. The
 * buffers are made beside their loop, which stays scalar if they are passed in.
 */
final class VectorAdder {
  /** A run is a multiple of this. */
  static final int VECTOR_BYTES = 32;

  private static final int LONGEST_RUN = 1 << 30;

  /** Takes a source that makes no direct buffer, or one of another class, a little at a time. */
  private final MemorySegment scratch = NativeBuffer.allocate(4096).segment();

  void add(double factor, ScalarType type, MemorySegment source, MemorySegment target) {
    boolean direct = source.isNative() && !source.isReadOnly();
    long most = direct ? LONGEST_RUN : scratch.byteSize();
    for (long done = 0; done < source.byteSize(); done += most) {
      long bytes = Math.min(source.byteSize() - done, most);
      if (!direct) {
        MemorySegment.copy(source, done, scratch, 0, bytes);
      }
      MemorySegment in = direct ? source.asSlice(done, bytes) : scratch.asSlice(0, bytes);
      if (type == ScalarType.DOUBLE) {
        doubles(factor, in, target.asSlice(done, bytes));
      } else {
        floats((float) factor, in, target.asSlice(done, bytes));
      }
    }
  }

  private static void doubles(double factor, MemorySegment source, MemorySegment target) {
    DoubleBuffer in = buffer(source).asDoubleBuffer();
    DoubleBuffer out = buffer(target).asDoubleBuffer();
    for (int n = 0, count = in.limit(); n < count; n += 4) {
      double a = out.get(n) + factor * in.get(n);
      double b = out.get(n + 1) + factor * in.get(n + 1);
      double c = out.get(n + 2) + factor * in.get(n + 2);
      double d = out.get(n + 3) + factor * in.get(n + 3);
      out.put(n, a).put(n + 1, b).put(n + 2, c).put(n + 3, d);
    }
  }

  private static void floats(float factor, MemorySegment source, MemorySegment target) {
    FloatBuffer in = buffer(source).asFloatBuffer();
    FloatBuffer out = buffer(target).asFloatBuffer();
    for (int n = 0, count = in.limit(); n < count; n += 4) {
      float a = out.get(n) + factor * in.get(n);
      float b = out.get(n + 1) + factor * in.get(n + 1);
      float c = out.get(n + 2) + factor * in.get(n + 2);
      float d = out.get(n + 3) + factor * in.get(n + 3);
      out.put(n, a).put(n + 1, b).put(n + 2, c).put(n + 3, d);
    }
  }

  private static ByteBuffer buffer(MemorySegment memory) {
    return memory.asByteBuffer().order(ByteOrder.nativeOrder());
  }
}
