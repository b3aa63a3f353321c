package gcl.io;

import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.ValueType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The numbers that each record of an output has beside its fields. Rank 0 writes them. */
final class Series {
  private final Map<String, ValueEncoder> encoders = new LinkedHashMap<>();

  Series(Header header, Map<String, Metadata> attributes) {
    attributes.forEach(
        (name, given) ->
            encoders.put(name, new ValueEncoder(header.require(name), ValueType.DOUBLE, given)));
  }

  boolean isEmpty() {
    return encoders.isEmpty();
  }

  /** Returns the bytes of each variable in one record, or throws if the values do not fit. */
  Map<String, MemorySegment> encode(double time, Metadata values) {
    if (!encoders.keySet().equals(Set.copyOf(values.names()))) {
      throw new IllegalArgumentException(
          "a record has the series %s, but append() got %s; give one value for each series() and timeBounds()"
              .formatted(encoders.keySet(), values.names()));
    }
    Map<String, MemorySegment> encoded = new LinkedHashMap<>();
    encoders.forEach(
        (name, encoder) -> {
          double[] numbers =
              name.equals(OutputContents.TIME_BOUNDS)
                  ? bounds(time, values.getDoubles(name))
                  : new double[] {values.getDouble(name)};
          var bytes = MemorySegment.ofArray(new byte[numbers.length * Double.BYTES]);
          for (int n = 0; n < numbers.length; n++) {
            ValueType.DOUBLE.set(
                bytes,
                (long) n * Double.BYTES,
                encoder.encode(Double.doubleToLongBits(numbers[n])));
          }
          encoded.put(name, bytes);
        });
    return encoded;
  }

  private static double[] bounds(double time, double[] ends) {
    if (ends.length != 2 || !(ends[0] <= time && time <= ends[1])) {
      throw new IllegalArgumentException(
          "the time %s cannot have the bounds %s; give a start and an end, with the time between them"
              .formatted(time, Arrays.toString(ends)));
    }
    return ends;
  }
}
