package gcl.io;

import gcl.io.cdf.Attribute;
import gcl.io.cdf.ValueType;
import gcl.io.cdf.Variable;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.stream.LongStream;

/** Turns stored values into a field's, by the conventions for signs, gaps, scale and offset. */
final class Decoding {
  private final String name;
  private final ValueType stored;
  private final ValueType wanted;

  /** The stored values that stand for a gap, sorted. */
  private final long[] markers;

  private final boolean nanIsMarker;
  private final OptionalDouble substitute;
  private final double scale;
  private final double offset;

  /** Leaves the bits as they are. */
  Decoding(Variable variable) {
    name = variable.name();
    stored = variable.type();
    wanted = stored;
    markers = new long[0];
    nanIsMarker = false;
    substitute = OptionalDouble.empty();
    scale = 1;
    offset = 0;
  }

  /** Follows the variable's attributes, and puts {@code missing} or else NaN in its gaps. */
  Decoding(Variable variable, ValueType wanted, OptionalDouble missing) {
    if (variable.type() == ValueType.CHAR) {
      throw new IllegalArgumentException(variable + " holds text; name a variable of numbers");
    }
    var attributes = new Metadata(variable.attributes());
    boolean unsigned =
        variable.attribute("_Unsigned").filter(a -> a.text().equalsIgnoreCase("true")).isPresent();
    this.name = variable.name();
    this.stored = unsigned ? variable.type().unsigned() : variable.type();
    this.wanted = wanted;
    this.substitute =
        missing.isEmpty() && wanted.isFloating() ? OptionalDouble.of(Double.NaN) : missing;
    this.scale = attributes.contains("scale_factor") ? attributes.getDouble("scale_factor") : 1;
    this.offset = attributes.contains("add_offset") ? attributes.getDouble("add_offset") : 0;
    // The library's own fill is an ordinary number in a byte, and in a field that has no NaN.
    boolean implied =
        !attributes.contains("_FillValue") && stored.bytes() > 1 && substitute.isPresent();
    this.markers =
        LongStream.concat(
                implied ? LongStream.of(variable.type().defaultFill()) : LongStream.empty(),
                variable.attributes().stream()
                    .filter(each -> each.name().matches("_FillValue|missing_value"))
                    .flatMapToLong(each -> markers(each, variable.type())))
            .map(bits -> asStored(variable.type(), bits))
            .sorted()
            .toArray();
    this.nanIsMarker = Arrays.stream(markers).anyMatch(this::isNaN);
  }

  ValueType stored() {
    return stored;
  }

  boolean isVerbatim() {
    return stored == wanted && markers.length == 0 && scale == 1 && offset == 0;
  }

  /** Returns a stored value in the wanted type, or throws if that cannot hold it. */
  long decode(long value) {
    boolean missing = isMissing(value);
    if (missing && substitute.isEmpty()) {
      throw new IllegalArgumentException(
          "\"%s\" has missing values, and integers have no NaN; say what to use with missingAs()"
              .formatted(name));
    }
    try {
      if (missing) {
        return wanted.convert(substitute.getAsDouble());
      }
      return scale == 1 && offset == 0
          ? wanted.convert(stored, value)
          : wanted.convert(stored.toDouble(value) * scale + offset);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "in \"%s\", %s; read it into a field of doubles".formatted(name, e.getMessage()), e);
    }
  }

  private boolean isMissing(long value) {
    return Arrays.binarySearch(markers, value) >= 0 || (nanIsMarker && isNaN(value));
  }

  private boolean isNaN(long value) {
    return stored.isFloating() && Double.isNaN(stored.toDouble(value));
  }

  /** Programs often give a marker another type. One that no value can equal marks nothing. */
  private LongStream markers(Attribute attribute, ValueType declared) {
    if (attribute.type() == ValueType.CHAR) {
      return LongStream.empty();
    }
    if (attribute.type() == declared) {
      return Arrays.stream(attribute.values());
    }
    return Arrays.stream(attribute.values())
        .mapMulti(
            (value, markers) -> {
              try {
                markers.accept(stored.convert(attribute.type(), value));
              } catch (IllegalArgumentException _) {
                // out of the variable's range
              }
            });
  }

  private long asStored(ValueType declared, long bits) {
    return stored == declared ? bits : Attribute.of(name, stored, bits).values()[0];
  }
}
