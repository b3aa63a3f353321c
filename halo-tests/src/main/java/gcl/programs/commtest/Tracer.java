package gcl.programs.commtest;

import gcl.comm.Span;
import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.grid.FloatField;
import gcl.grid.GridField;
import gcl.programs.Precision;

/**
 * A field of either precision. Each precision has its own loops: behind a shared accessor for one
 * cell the JIT may leave a virtual call in the loop, which makes the reference four times slower.
 */
sealed interface Tracer {
  static Tracer of(GridField field) {
    return field instanceof FloatField floats
        ? new OfFloats(floats)
        : new OfDoubles((DoubleField) field);
  }

  GridField field();

  /** Reads the cells from (i, j, k) on along x. */
  void readRow(int i, int j, int k, double[] row);

  void writeRow(int i, int j, int k, double[] row);

  void increment(int from, int to, int j, int k);

  void pack(HaloStrip strip);

  void unpack(HaloStrip strip);

  /** Fills a box from the cells that lie {@code di} and {@code dj} away. */
  void copyInto(Box box, int di, int dj);

  record OfDoubles(DoubleField field) implements Tracer {
    @Override
    public void readRow(int i, int j, int k, double[] row) {
      for (int n = 0; n < row.length; n++) {
        row[n] = field.get(i + n, j, k);
      }
    }

    @Override
    public void writeRow(int i, int j, int k, double[] row) {
      for (int n = 0; n < row.length; n++) {
        field.set(i + n, j, k, row[n]);
      }
    }

    @Override
    public void increment(int from, int to, int j, int k) {
      for (int i = from; i < to; i++) {
        field.set(i, j, k, field.get(i, j, k) + 1);
      }
    }

    @Override
    public void pack(HaloStrip strip) {
      Box box = strip.box;
      int n = 0;
      for (int k = box.z0(); k < box.z1(); k++) {
        for (int j = box.y0(); j < box.y1(); j++) {
          for (int i = box.x0(); i < box.x1(); i++) {
            strip.doubles[n++] = field.get(i, j, k);
          }
        }
      }
    }

    @Override
    public void unpack(HaloStrip strip) {
      Box box = strip.box;
      int n = 0;
      for (int k = box.z0(); k < box.z1(); k++) {
        for (int j = box.y0(); j < box.y1(); j++) {
          for (int i = box.x0(); i < box.x1(); i++) {
            field.set(i, j, k, strip.doubles[n++]);
          }
        }
      }
    }

    @Override
    public void copyInto(Box box, int di, int dj) {
      for (int k = box.z0(); k < box.z1(); k++) {
        for (int j = box.y0(); j < box.y1(); j++) {
          for (int i = box.x0(); i < box.x1(); i++) {
            field.set(i, j, k, field.get(i + di, j + dj, k));
          }
        }
      }
    }
  }

  record OfFloats(FloatField field) implements Tracer {
    @Override
    public void readRow(int i, int j, int k, double[] row) {
      for (int n = 0; n < row.length; n++) {
        row[n] = field.get(i + n, j, k);
      }
    }

    @Override
    public void writeRow(int i, int j, int k, double[] row) {
      for (int n = 0; n < row.length; n++) {
        field.set(i + n, j, k, (float) row[n]);
      }
    }

    @Override
    public void increment(int from, int to, int j, int k) {
      for (int i = from; i < to; i++) {
        field.set(i, j, k, field.get(i, j, k) + 1);
      }
    }

    @Override
    public void pack(HaloStrip strip) {
      Box box = strip.box;
      int n = 0;
      for (int k = box.z0(); k < box.z1(); k++) {
        for (int j = box.y0(); j < box.y1(); j++) {
          for (int i = box.x0(); i < box.x1(); i++) {
            strip.floats[n++] = field.get(i, j, k);
          }
        }
      }
    }

    @Override
    public void unpack(HaloStrip strip) {
      Box box = strip.box;
      int n = 0;
      for (int k = box.z0(); k < box.z1(); k++) {
        for (int j = box.y0(); j < box.y1(); j++) {
          for (int i = box.x0(); i < box.x1(); i++) {
            field.set(i, j, k, strip.floats[n++]);
          }
        }
      }
    }

    @Override
    public void copyInto(Box box, int di, int dj) {
      for (int k = box.z0(); k < box.z1(); k++) {
        for (int j = box.y0(); j < box.y1(); j++) {
          for (int i = box.x0(); i < box.x1(); i++) {
            field.set(i, j, k, field.get(i + di, j + dj, k));
          }
        }
      }
    }
  }

  /** A box of cells that the reference exchange sends or receives, with its buffer. */
  final class HaloStrip {
    final Box box;
    // The array of the other precision is empty.
    final double[] doubles;
    final float[] floats;
    final Span buffer;

    HaloStrip(Box box, Precision precision) {
      int cells = Math.toIntExact(box.cells());
      boolean single = precision == Precision.SINGLE;
      this.box = box;
      this.doubles = new double[single ? 0 : cells];
      this.floats = new float[single ? cells : 0];
      this.buffer = single ? Span.of(floats) : Span.of(doubles);
    }
  }
}
