package gcl.window;

import static gcl.internal.kernel.Raw.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * The arithmetic of an accumulate, for one thread.
 *
 * <p>The source passes through a small array. That copy is checked, so any kind of memory is safe,
 * and the loops see one kind alone.
 */
final class Adder {
  private static final int BATCH_BYTES = 2048;
  private static final int SHORTEST_VECTOR_RUN = 256;

  private final double[] doubles = new double[BATCH_BYTES / Double.BYTES];
  private final float[] floats = new float[BATCH_BYTES / Float.BYTES];
  private final long[] longs = new long[BATCH_BYTES / Long.BYTES];
  private final int[] ints = new int[BATCH_BYTES / Integer.BYTES];
  private final VectorAdder vectors = new VectorAdder();

  /** Adds the scaled source to {@code target}, which is the library's own memory. */
  void add(
      Scale scale,
      ScalarType type,
      MemorySegment source,
      long from,
      MemorySegment target,
      long to,
      long bytes) {
    long address = target.address() + Objects.checkFromIndexSize(to, bytes, target.byteSize());
    boolean real = !scale.complex && type.isFloating();
    long bulk = real && bytes >= SHORTEST_VECTOR_RUN ? bytes & -VectorAdder.VECTOR_BYTES : 0;
    if (bulk > 0) {
      vectors.add(scale.real, type, source.asSlice(from, bulk), target.asSlice(to, bulk));
    }
    try {
      for (long done = bulk; done < bytes; done += BATCH_BYTES) {
        int batch = (int) Math.min(bytes - done, BATCH_BYTES);
        switch (type) {
          case DOUBLE -> doubles(scale, source, from + done, address + done, batch / Double.BYTES);
          case FLOAT -> floats(scale, source, from + done, address + done, batch / Float.BYTES);
          case LONG -> longs(scale, source, from + done, address + done, batch / Long.BYTES);
          default -> ints(scale, source, from + done, address + done, batch / Integer.BYTES);
        }
      }
    } finally {
      Reference.reachabilityFence(target);
    }
  }

  private void doubles(Scale scale, MemorySegment source, long from, long address, int count) {
    double[] values = doubles;
    MemorySegment.copy(source, JAVA_DOUBLE_UNALIGNED, from, values, 0, count);
    double real = scale.real;
    if (scale.complex) {
      for (int n = 0; n < count; n += 2) {
        addDouble(address, n, real * values[n] - scale.imaginary * values[n + 1]);
        addDouble(address, n + 1, real * values[n + 1] + scale.imaginary * values[n]);
      }
    } else {
      for (int n = 0; n < count; n++) {
        addDouble(address, n, real * values[n]);
      }
    }
  }

  private void floats(Scale scale, MemorySegment source, long from, long address, int count) {
    float[] values = floats;
    MemorySegment.copy(source, JAVA_FLOAT_UNALIGNED, from, values, 0, count);
    float real = (float) scale.real;
    float imaginary = (float) scale.imaginary;
    if (scale.complex) {
      for (int n = 0; n < count; n += 2) {
        addFloat(address, n, real * values[n] - imaginary * values[n + 1]);
        addFloat(address, n + 1, real * values[n + 1] + imaginary * values[n]);
      }
    } else {
      for (int n = 0; n < count; n++) {
        addFloat(address, n, real * values[n]);
      }
    }
  }

  private void longs(Scale scale, MemorySegment source, long from, long address, int count) {
    long[] values = longs;
    MemorySegment.copy(source, JAVA_LONG_UNALIGNED, from, values, 0, count);
    long factor = scale.whole;
    for (int n = 0; n < count; n++) {
      long at = address + (long) n * Long.BYTES;
      MEMORY.set(JAVA_LONG_UNALIGNED, at, MEMORY.get(JAVA_LONG_UNALIGNED, at) + factor * values[n]);
    }
  }

  private void ints(Scale scale, MemorySegment source, long from, long address, int count) {
    int[] values = ints;
    MemorySegment.copy(source, JAVA_INT_UNALIGNED, from, values, 0, count);
    int factor = (int) scale.whole;
    for (int n = 0; n < count; n++) {
      long at = address + (long) n * Integer.BYTES;
      MEMORY.set(JAVA_INT_UNALIGNED, at, MEMORY.get(JAVA_INT_UNALIGNED, at) + factor * values[n]);
    }
  }

  private static void addDouble(long address, int index, double value) {
    long at = address + (long) index * Double.BYTES;
    MEMORY.set(JAVA_DOUBLE_UNALIGNED, at, MEMORY.get(JAVA_DOUBLE_UNALIGNED, at) + value);
  }

  private static void addFloat(long address, int index, float value) {
    long at = address + (long) index * Float.BYTES;
    MEMORY.set(JAVA_FLOAT_UNALIGNED, at, MEMORY.get(JAVA_FLOAT_UNALIGNED, at) + value);
  }
}
