package gcl.io;

import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.LongStream;

/**
 * Turns stored values into a field's, by the conventions for signs, missing values, valid ranges,
 * scale and offset.
 */
final class ValueDecoder {
  /** What becomes of a value outside its variable's valid range. */
  enum Invalid {
    REFUSED,
    MISSING,
    KEPT
  }

  /**
   * What the user has chosen.
   *
   * @param missing stands for a missing value
   */
  record Choices(OptionalDouble missing, Invalid invalid) {
    static final Choices NONE = new Choices(OptionalDouble.empty(), Invalid.REFUSED);

    @Override
    public String toString() {
      return "missing values as %s and invalid ones %s"
          .formatted(missing.orElse(Double.NaN), invalid.name().toLowerCase(Locale.ROOT));
    }
  }

  private final String name;
  private final ValueType declared;
  private final ValueType stored;
  private final ValueType wanted;

  /** The stored values that stand for a missing value, sorted. */
  private final long[] markers;

  private final long leastMarker;
  private final long greatestMarker;
  private final boolean nanIsMarker;
  private final OptionalDouble substitute;
  private final Packing packing;
  private final Invalid invalid;
  private final boolean rangeIsUnpacked;
  private final double least;
  private final double most;

  /** Leaves the bits of a variable of numbers as they are. */
  static ValueDecoder verbatim(Variable variable) {
    return new ValueDecoder(
        variable.withAttributes(List.of()),
        variable.type(),
        Choices.NONE,
        /* defaultFillIsMissing= */ false);
  }

  /**
   * Follows the variable's attributes.
   *
   * @param defaultFillIsMissing whether NetCDF's default fill may stand for a value that was never
   *     written
   */
  ValueDecoder(Variable variable, ValueType wanted, Choices choices, boolean defaultFillIsMissing) {
    if (variable.type() == ValueType.CHAR) {
      throw new IllegalArgumentException(
          variable + " holds text; call texts(), or name a variable of numbers");
    }

    this.name = variable.name();
    this.declared = variable.type();
    this.stored = withSign(variable);
    this.wanted = wanted;
    this.substitute =
        choices.missing.isEmpty() && wanted.isFloating()
            ? OptionalDouble.of(Double.NaN)
            : choices.missing;
    this.packing = Packing.of(variable);
    // With its sign changed, the default fill lies within the range, and is an ordinary number.
    boolean implied = stored == declared && defaultFillIsMissing;
    this.markers =
        LongStream.concat(
                implied ? variable.impliedFill() : LongStream.empty(),
                variable.attributes().stream()
                    .filter(each -> ValueEncoder.MARKERS.contains(each.name()))
                    .flatMapToLong(this::markers))
            .sorted()
            .toArray();
    this.leastMarker = Arrays.stream(markers).min().orElse(0);
    this.greatestMarker = Arrays.stream(markers).max().orElse(0);
    // A NaN that stays a NaN keeps its bits.
    this.nanIsMarker = choices.missing.isPresent() || !wanted.isFloating();
    // The conventions want the range of the packed values, but some give that of the real ones.
    this.rangeIsUnpacked =
        packing.changesValues()
            && !stored.isFloating()
            && variable.attributes().stream()
                .anyMatch(a -> a.name().matches("valid_(range|min|max)") && a.type().isFloating());
    double[] range = bounds(variable, "valid_range", 2).orElse(new double[0]);
    this.least =
        range.length > 0 ? range[0] : bound(variable, "valid_min", Double.NEGATIVE_INFINITY);
    this.most =
        range.length > 0 ? range[1] : bound(variable, "valid_max", Double.POSITIVE_INFINITY);
    boolean bounded = least > Double.NEGATIVE_INFINITY || most < Double.POSITIVE_INFINITY;
    this.invalid = bounded ? choices.invalid : Invalid.KEPT;
  }

  ValueType stored() {
    return stored;
  }

  /** Returns whether all values keep their bits. */
  boolean isVerbatim() {
    return changesOnlyMissing() && markers.length == 0 && !(nanIsMarker && stored.isFloating());
  }

  /**
   * Returns whether all values keep their bits but those that are {@linkplain #isMarker markers}.
   */
  boolean changesOnlyMissing() {
    return stored == wanted && !packing.changesValues() && invalid == Invalid.KEPT;
  }

  /** Returns whether a stored value stands for a missing value. */
  boolean isMarker(long value) {
    return (value >= leastMarker
            && value <= greatestMarker
            && Arrays.binarySearch(markers, value) >= 0)
        || (nanIsMarker && stored.isFloating() && Double.isNaN(stored.toDouble(value)));
  }

  /** Returns whether {@link #decode} might throw for some value. */
  boolean canFail() {
    boolean floatsFit =
        wanted == ValueType.FLOAT
            && stored != ValueType.DOUBLE
            && !packing.changesValues()
            && !(Math.abs(substitute.orElseThrow()) > Float.MAX_VALUE);
    return invalid == Invalid.REFUSED || !(isVerbatim() || wanted == ValueType.DOUBLE || floatsFit);
  }

  /** Returns a stored value in the wanted type, or throws if it is invalid or does not fit that. */
  long decode(long value) {
    boolean missing = isMarker(value) || isInvalid(value);
    if (missing && substitute.isEmpty()) {
      throw new IllegalArgumentException(
          "\"%s\" has missing values, and integers have no NaN; say what to use with missingAs()"
              .formatted(name));
    }
    try {
      if (missing) {
        return wanted.convert(substitute.getAsDouble());
      }
      return packing.changesValues()
          ? wanted.convert(unpacked(value))
          : wanted.convert(stored, value);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          missing
              ? "%s; give missingAs() a value of the field's type".formatted(e.getMessage())
              : "in \"%s\" of %ss, %s; read it into a field of doubles"
                  .formatted(name, stored, e.getMessage()),
          e);
    }
  }

  private double unpacked(long value) {
    return packing.unpack(stored.toDouble(value));
  }

  private boolean isInvalid(long value) {
    if (invalid == Invalid.KEPT) {
      return false;
    }
    double number = rangeIsUnpacked ? unpacked(value) : stored.toDouble(value);
    boolean outside = number < least || number > most;
    if (outside && invalid == Invalid.REFUSED) {
      throw new IllegalArgumentException(
          ("\"%s\" holds %s, outside its valid range from %s to %s; call invalidAsMissing() if such"
                  + " values mark missing values, or ignoreValidRange() if the range is wrong")
              .formatted(name, number, least, most));
    }
    return outside;
  }

  private static ValueType withSign(Variable variable) {
    String unsigned = variable.attribute("_Unsigned").map(Attribute::text).orElse("");
    return switch (unsigned.toLowerCase(Locale.ROOT)) {
      case "true" -> variable.type().unsigned();
      case "false" -> variable.type().signed();
      default -> variable.type();
    };
  }

  /** Programs often give a marker another type. One that no value can equal marks nothing. */
  private LongStream markers(Attribute given) {
    Attribute attribute = given.asNumbers();
    return Arrays.stream(attribute.values())
        .flatMap(
            value ->
                converted(stored, attribute.type(), value)
                    .or(() -> converted(declared, attribute.type(), value).map(this::asStored))
                    .stream()
                    .mapToLong(Long::longValue));
  }

  private static Optional<Long> converted(ValueType to, ValueType from, long value) {
    try {
      return Optional.of(to.convert(from, value));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private double bound(Variable variable, String attribute, double otherwise) {
    return bounds(variable, attribute, 1).map(bounds -> bounds[0]).orElse(otherwise);
  }

  private Optional<double[]> bounds(Variable variable, String attribute, int count) {
    return variable
        .attribute(attribute)
        .map(Attribute::asNumbers)
        .filter(given -> given.count() == count)
        .map(
            given ->
                Arrays.stream(given.values()).mapToDouble(v -> bound(given.type(), v)).toArray());
  }

  /** A bound is rounded as the values were, so that a value at the bound is valid. */
  private double bound(ValueType type, long value) {
    double bound = type == declared ? stored.toDouble(asStored(value)) : type.toDouble(value);
    return stored == ValueType.FLOAT ? (float) bound : bound;
  }

  /** Reads the bits of a value of the declared type with the sign that the variable has. */
  private long asStored(long value) {
    return Attribute.of(name, stored, value).values()[0];
  }
}
