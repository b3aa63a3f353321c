package gcl.particle;

import gcl.comm.Span;
import gcl.grid.FieldSpec;
import gcl.grid.GridField;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * An array with a row of adjacent values for each particle.
 *
 * @param <A> the array's type
 */
final class Column<A> {
  /** How arrays of one type are made, and viewed as memory. */
  record Kind<A>(ScalarType type, IntFunction<A> create, Function<A, MemorySegment> view) {}

  static final Kind<double[]> DOUBLES =
      new Kind<>(ScalarType.DOUBLE, double[]::new, MemorySegment::ofArray);
  static final Kind<float[]> FLOATS =
      new Kind<>(ScalarType.FLOAT, float[]::new, MemorySegment::ofArray);
  static final Kind<long[]> LONGS =
      new Kind<>(ScalarType.LONG, long[]::new, MemorySegment::ofArray);
  static final Kind<int[]> INTS = new Kind<>(ScalarType.INT, int[]::new, MemorySegment::ofArray);
  static final Kind<short[]> SHORTS =
      new Kind<>(ScalarType.SHORT, short[]::new, MemorySegment::ofArray);
  static final Kind<byte[]> BYTES =
      new Kind<>(ScalarType.BYTE, byte[]::new, MemorySegment::ofArray);

  private final Kind<A> kind;
  private final int width;
  private A array;

  Column(Kind<A> kind, int width, int rows) {
    this.kind = kind;
    this.width = width;
    this.array = kind.create.apply(rows * width);
  }

  A array() {
    return array;
  }

  ScalarType type() {
    return kind.type;
  }

  int width() {
    return width;
  }

  MemorySegment segment() {
    return kind.view.apply(array);
  }

  /** Returns a view of some rows. */
  Span rows(int first, int count) {
    return Span.of(segment(), kind.type).slice((long) first * width, (long) count * width);
  }

  /** Creates a field that lies in the present array. */
  GridField field(FieldSpec spec) {
    return spec.in(segment()).of(kind.type);
  }

  /** Moves to an array of so many rows, of which the first are kept. */
  void resize(int rows, int kept) {
    A larger = kind.create.apply(rows * width);
    System.arraycopy(array, 0, larger, 0, kept * width);
    if (rows > 0) { // the results may be read after closing
      poison();
    }
    array = larger;
  }

  /** Makes a solver that goes on with the old array read no plausible value. */
  private void poison() {
    switch (array) {
      case double[] old -> Arrays.fill(old, Double.NaN);
      case float[] old -> Arrays.fill(old, Float.NaN);
      case long[] old -> Arrays.fill(old, Long.MIN_VALUE);
      case int[] old -> Arrays.fill(old, Integer.MIN_VALUE);
      case short[] old -> Arrays.fill(old, Short.MIN_VALUE);
      default -> segment().fill(Byte.MIN_VALUE);
    }
  }

  /** Returns a copy of these rows, in this order. */
  Column<A> pick(int[] rows) {
    var picked = new Column<>(kind, width, rows.length);
    if (array instanceof double[] from && picked.array instanceof double[] to) {
      // For the commonest type, a loop is several times faster than a call for each short row.
      for (int n = 0; n < rows.length; n++) {
        for (int c = 0; c < width; c++) {
          to[n * width + c] = from[rows[n] * width + c];
        }
      }
    } else {
      for (int n = 0; n < rows.length; n++) {
        System.arraycopy(array, rows[n] * width, picked.array, n * width, width);
      }
    }
    return picked;
  }

  /** Puts row {@code order[n]} at {@code n}. */
  void reorder(int[] order) {
    System.arraycopy(pick(order).array, 0, array, 0, order.length * width);
  }

  /** Closes the gaps that some of the first {@code count} rows leave, given in rising order. */
  void drop(int[] rows, int count) {
    for (int n = 0; n < rows.length; n++) {
      int from = rows[n] + 1;
      int to = n + 1 < rows.length ? rows[n + 1] : count;
      System.arraycopy(array, from * width, array, (from - n - 1) * width, (to - from) * width);
    }
  }

  /** Sets some rows to zero. */
  void clear(int first, int count) {
    rows(first, count).segment().fill((byte) 0);
  }
}
