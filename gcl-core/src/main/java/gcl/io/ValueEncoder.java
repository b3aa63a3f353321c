package gcl.io;

import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Turns a field's values into stored ones, so that {@link ValueDecoder} and other readers get them
 * back. Whole numbers count as packed already, and change only their type.
 */
final class ValueEncoder {
  /**
   * The attributes whose values stand for a missing value. NaN is stored as the first that there
   * is.
   */
  static final List<String> MARKERS = List.of("_FillValue", "missing_value");

  private final String name;
  private final ValueType held;
  private final ValueType stored;
  private final Packing packing;

  /** The stored values that readers take for missing values. */
  private final long[] markers;

  /** The numbers besides NaN that stand for a missing value in the field. */
  private final double[] missingValues;

  /** Leaves the bits of a variable's values as they are. */
  static ValueEncoder verbatim(Variable variable) {
    return new ValueEncoder(variable.withAttributes(List.of()), variable.type(), Metadata.NONE);
  }

  /**
   * Follows the attributes of a variable whose markers have its type.
   *
   * @param given the user's own attributes, whose markers a solver may put in its field
   */
  ValueEncoder(Variable variable, ValueType held, Metadata given) {
    this.name = variable.name();
    this.held = held;
    this.stored = variable.type();
    this.packing = held.isFloating() ? Packing.of(variable) : Packing.NONE;
    boolean isRounded = held.isFloating() && !stored.isFloating();
    this.markers =
        LongStream.concat(
                MARKERS.stream()
                    .flatMap(each -> variable.attribute(each).stream())
                    .flatMapToLong(each -> Arrays.stream(each.values())),
                isRounded ? variable.impliedFill() : LongStream.empty())
            .toArray();
    this.missingValues =
        MARKERS.stream()
            .filter(given::contains)
            .flatMapToDouble(each -> Arrays.stream(given.getDoubles(each)))
            .map(mark -> held == ValueType.FLOAT ? (float) mark : mark)
            .toArray();
    if (packing.scale() == 0 || !Double.isFinite(packing.scale() + packing.offset())) {
      throw new IllegalArgumentException(
          "\"%s\" has the scale_factor %s and the add_offset %s; give finite ones, and a factor that is not 0"
              .formatted(name, packing.scale(), packing.offset()));
    }
  }

  ValueType stored() {
    return stored;
  }

  /** Returns whether all values keep their bits. */
  boolean isVerbatim() {
    boolean keepsNan =
        !held.isFloating() || markers.length == 0 || Double.isNaN(stored.toDouble(markers[0]));
    return held == stored && !packing.changesValues() && keepsNan;
  }

  /** Returns a field's value as it is stored, or throws if it cannot be. */
  long encode(long value) {
    if (held.isFloating()) {
      return encode(held.toDouble(value));
    }
    if (!stored.holds(held.toDouble(value))) {
      throw refusal(held.print(value), beyondType());
    }
    return stored.convert(held, value);
  }

  private long encode(double number) {
    double packed = packing.changesValues() ? packing.pack(number) : number;
    double rounded = stored.isFloating() ? packed : Math.rint(packed);
    if (markers.length > 0 && (Double.isNaN(number) || isMissing(number, rounded))) {
      return markers[0];
    }
    if (!stored.holds(rounded)) {
      throw refusal(
          number,
          Double.isFinite(number)
              ? beyondType()
              : "which no %s can stand for; store it as floats, or use NaN with a _FillValue"
                  .formatted(stored));
    }
    long encoded = stored.convert(rounded);
    for (long marker : markers) {
      if (encoded == marker) {
        throw refusal(
            number,
            "which would be stored as %s, the mark of a missing value; give a _FillValue that no stored value comes to"
                .formatted(stored.print(marker)));
      }
    }
    return encoded;
  }

  /** The marker of packed integers could also be an ordinary value of the field. */
  private boolean isMissing(double number, double packed) {
    for (double missing : missingValues) {
      if (number == missing) {
        if (packing.changesValues() && !stored.isFloating() && stored.holds(packed)) {
          throw refusal(
              number,
              "which could be a value or the mark of a missing value; use NaN for missing values, and a _FillValue that no value equals");
        }
        return true;
      }
    }
    return false;
  }

  private String beyondType() {
    return packing.changesValues()
        ? "which is beyond the range that it is packed over; pack it over a wider one"
        : "which the type %s cannot hold; store it in a wider one".formatted(stored);
  }

  private IllegalArgumentException refusal(Object value, String why) {
    return new IllegalArgumentException("\"%s\" holds %s, %s".formatted(name, value, why));
  }
}
