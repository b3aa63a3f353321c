package gcl.programs.commtest;

import gcl.grid.DoubleField;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.grid.GridField;

/** A field of either precision, read and written as doubles. */
sealed interface Tracer {
  static Tracer allocate(Grid grid, String name, Precision precision) {
    return switch (precision) {
      case SINGLE -> new OfFloats(grid.floats(name));
      case DOUBLE -> new OfDoubles(grid.doubles(name));
    };
  }

  GridField field();

  double get(int i, int j, int k);

  void set(int i, int j, int k, double value);

  record OfDoubles(DoubleField field) implements Tracer {
    @Override
    public double get(int i, int j, int k) {
      return field.get(i, j, k);
    }

    @Override
    public void set(int i, int j, int k, double value) {
      field.set(i, j, k, value);
    }
  }

  record OfFloats(FloatField field) implements Tracer {
    @Override
    public double get(int i, int j, int k) {
      return field.get(i, j, k);
    }

    @Override
    public void set(int i, int j, int k, double value) {
      field.set(i, j, k, (float) value);
    }
  }
}
