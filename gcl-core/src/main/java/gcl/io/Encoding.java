package gcl.io;

import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Turns a field's values into stored ones, so that {@link Decoding} and other readers get them
 * back. Whole numbers count as packed already, and change only their type.
 */
final class Encoding {
  private final String name;
  private final ValueType held;
  private final ValueType stored;
  private final double scale;
  private final double offset;

  /** What NaN is stored as. */
  private final OptionalLong marker;

  /** Leaves the bits of a variable's values as they are. */
  static Encoding verbatim(Variable variable) {
    return new Encoding(variable.withAttributes(List.of()), variable.type());
  }

  /** Follows the attributes of a variable whose markers have its type. */
  Encoding(Variable variable, ValueType held) {
    var attributes = new Metadata(held.isFloating() ? variable.attributes() : List.of());
    this.name = variable.name();
    this.held = held;
    this.stored = variable.type();
    this.scale = attributes.contains("scale_factor") ? attributes.getDouble("scale_factor") : 1;
    this.offset = attributes.contains("add_offset") ? attributes.getDouble("add_offset") : 0;
    this.marker =
        Stream.of("_FillValue", "missing_value")
            .flatMap(each -> Attribute.find(attributes.attributes, each).stream())
            .flatMapToLong(each -> Arrays.stream(each.values()))
            .limit(1)
            .filter(value -> !Double.isNaN(stored.toDouble(value)))
            .findFirst();
    if (scale == 0 || !Double.isFinite(scale) || !Double.isFinite(offset)) {
      throw new IllegalArgumentException(
          "\"%s\" has the scale_factor %s and the add_offset %s; give finite ones, and a factor that is not 0"
              .formatted(name, scale, offset));
    }
  }

  ValueType stored() {
    return stored;
  }

  /** Returns whether all values keep their bits. */
  boolean isVerbatim() {
    return held == stored && !isPacked() && marker.isEmpty();
  }

  /** Returns a field's value as it is stored, or throws if it cannot be. */
  long encode(long value) {
    try {
      return held.isFloating() ? encode(held.toDouble(value)) : stored.convert(held, value);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "\"%s\" holds %s, and %s; store it in a wider type, or pack it over a wider range"
              .formatted(name, held.print(value), e.getMessage()),
          e);
    }
  }

  private long encode(double number) {
    if (marker.isPresent() && (Double.isNaN(number) || isMarker(number))) {
      return marker.getAsLong();
    }
    double packed = isPacked() ? (number - offset) / scale : number;
    long encoded = stored.convert(stored.isFloating() ? packed : Math.rint(packed));
    if (marker.isPresent() && encoded == marker.getAsLong()) {
      throw new IllegalArgumentException("that would be stored as the mark of a gap");
    }
    return encoded;
  }

  /**
   * A solver may put the marker in its field. But that of packed integers is an ordinary number
   * there.
   */
  private boolean isMarker(double number) {
    double rounded = stored == ValueType.FLOAT ? (float) number : number;
    return rounded == stored.toDouble(marker.getAsLong()) && (stored.isFloating() || !isPacked());
  }

  private boolean isPacked() {
    return scale != 1 || offset != 0;
  }
}
