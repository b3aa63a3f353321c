package gcl.stencil;

import static org.assertj.core.api.Assertions.fail;

import gcl.geometry.Box;
import gcl.grid.ByteField;
import gcl.grid.DoubleField;
import gcl.grid.FloatField;
import gcl.grid.GridField;
import gcl.grid.IntField;
import gcl.grid.LongField;
import gcl.grid.ShortField;
import gcl.grid.UnsignedByteField;
import gcl.grid.UnsignedShortField;

/** Sets and compares the cells of a field of any type, through its own accessors. */
public final class Cells {
  private Cells() {}

  /** Returns a value that tells a cell from all others, and whose sums must be rounded. */
  public static double code(int i, int j, int k) {
    return Math.sin(1 + i + 131 * j + 17_161 * k);
  }

  /** Gives the owned cells their codes, and poisons the ghosts. */
  public static DoubleField coded(DoubleField field) {
    field.allocated().forEach((i, j, k) -> field.set(i, j, k, Double.NaN));
    field.owned().forEach((i, j, k) -> field.set(i, j, k, code(i, j, k)));
    return field;
  }

  /** Returns one value, boxed. Two of them are equal if their bits are, or if both are NaN. */
  public static Number get(GridField field, int i, int j, int k, int c) {
    return switch (field.type()) {
      case DOUBLE -> Double.valueOf(((DoubleField) field).get(i, j, k, c));
      case FLOAT -> Float.valueOf(((FloatField) field).get(i, j, k, c));
      case LONG -> Long.valueOf(((LongField) field).get(i, j, k, c));
      case INT -> Integer.valueOf(((IntField) field).get(i, j, k, c));
      case SHORT -> Short.valueOf(((ShortField) field).get(i, j, k, c));
      case BYTE -> Byte.valueOf(((ByteField) field).get(i, j, k, c));
      case UNSIGNED_SHORT -> Integer.valueOf(((UnsignedShortField) field).get(i, j, k, c));
      case UNSIGNED_BYTE -> Integer.valueOf(((UnsignedByteField) field).get(i, j, k, c));
    };
  }

  /** Sets one value, cast to the field's type. */
  public static void set(GridField field, int i, int j, int k, int c, Number value) {
    switch (field.type()) {
      case DOUBLE -> ((DoubleField) field).set(i, j, k, c, value.doubleValue());
      case FLOAT -> ((FloatField) field).set(i, j, k, c, value.floatValue());
      case LONG -> ((LongField) field).set(i, j, k, c, value.longValue());
      case INT -> ((IntField) field).set(i, j, k, c, value.intValue());
      case SHORT -> ((ShortField) field).set(i, j, k, c, value.shortValue());
      case BYTE -> ((ByteField) field).set(i, j, k, c, value.byteValue());
      case UNSIGNED_SHORT -> ((UnsignedShortField) field).set(i, j, k, c, value.intValue());
      case UNSIGNED_BYTE -> ((UnsignedByteField) field).set(i, j, k, c, value.intValue());
    }
  }

  /** Fails unless two fields have the same bits in a box. */
  public static void assertSame(GridField actual, GridField expected, Box box) {
    int components = actual.layout().components();
    box.forEach(
        (i, j, k) -> {
          for (int c = 0; c < components; c++) {
            check(actual, i, j, k, c, get(expected, i, j, k, c));
          }
        });
  }

  /** Fails unless each owned cell has the bits that a formula gives. */
  public static void assertOwned(DoubleField actual, Stencil.Expression expected) {
    assertHolds(actual, actual.owned(), expected);
  }

  /** Fails unless each cell of a box has the bits that a formula gives. */
  public static void assertHolds(DoubleField actual, Box box, Stencil.Expression expected) {
    box.forEach((i, j, k) -> check(actual, i, j, k, 0, expected.at(i, j, k)));
  }

  private static void check(GridField field, int i, int j, int k, int c, Object expected) {
    Object actual = get(field, i, j, k, c);
    if (!actual.equals(expected)) {
      fail(
          "rank %d, which owns %s: component %d of \"%s\" at (%d, %d, %d) is %s and not %s",
          field.grid().communicator().rank(),
          field.owned(),
          c,
          field.name(),
          i,
          j,
          k,
          actual,
          expected);
    }
  }
}
