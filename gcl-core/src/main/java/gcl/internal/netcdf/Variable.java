package gcl.internal.netcdf;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * A named array.
 *
 * @param dimensions slowest first
 * @param begin where in the file its first value lies
 */
public record Variable(
    String name,
    ValueType type,
    List<Dimension> dimensions,
    List<Attribute> attributes,
    long begin) {
  /** Describes a variable that {@link Header#layOut} has yet to place. */
  public Variable(
      String name, ValueType type, List<Dimension> dimensions, List<Attribute> attributes) {
    this(name, type, dimensions, attributes, 0);
  }

  /** Returns whether it has a slice in each record. */
  public boolean isRecord() {
    return !dimensions.isEmpty() && dimensions.getFirst().isRecord();
  }

  /** Returns the size of its values, or of those in one record. */
  public long bytes() {
    long bytes = type.bytes();
    for (Dimension dimension : dimensions) {
      bytes = Math.multiplyExact(bytes, Math.max(dimension.length(), 1));
    }
    return bytes;
  }

  /** Returns where its values end, or those in the first record. */
  public long end() {
    return begin + bytes();
  }

  public Optional<Attribute> attribute(String wanted) {
    return Attribute.find(attributes, wanted);
  }

  /** Returns the value that stands where none was written. */
  public long fill() {
    return attribute("_FillValue")
        .filter(given -> given.count() == 1 && given.type() == type)
        .map(given -> given.values()[0])
        .orElse(type.defaultFill());
  }

  public Variable withAttributes(List<Attribute> others) {
    return new Variable(name, type, dimensions, others, begin);
  }

  long paddedBytes() {
    return Header.padded(bytes());
  }

  /** Returns a text such as {@code double u(time, y=5, x=7)}. */
  @Override
  public String toString() {
    return dimensions.stream()
        .map(Dimension::toString)
        .collect(Collectors.joining(", ", type + " " + name + "(", ")"));
  }

  /**
   * Returns NetCDF's default fill, if readers take it for a missing value. They do so unless there
   * is a {@code _FillValue}, or the values are bytes, in which it is an ordinary number.
   */
  public LongStream impliedFill() {
    return type.bytes() > 1 && attribute("_FillValue").isEmpty()
        ? LongStream.of(type.defaultFill())
        : LongStream.empty();
  }
}
