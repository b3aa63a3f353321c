package gcl.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.memory.ScalarType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;

/**
 * Turns values into bytes and back. It reads exactly what it wrote, so codecs can be combined.
 *
 * @param <T> the type of the values, which are never null
 */
public interface Codec<T> {
  /** Arrays of bytes. */
  Codec<byte[]> BYTES = Formats.array(ScalarType.BYTE, byte[]::new, MemorySegment::ofArray);

  /** Text of any length, as UTF-8. */
  Codec<String> STRING = BYTES.map(bytes -> new String(bytes, UTF_8), text -> text.getBytes(UTF_8));

  /** One {@code int}. */
  Codec<Integer> INT = of((value, out) -> out.writeInt(value), DataInput::readInt);

  /** One {@code long}. */
  Codec<Long> LONG = of((value, out) -> out.writeLong(value), DataInput::readLong);

  /** One {@code double}, bit for bit. */
  Codec<Double> DOUBLE = LONG.map(Double::longBitsToDouble, Double::doubleToRawLongBits);

  /** Arrays of {@code short}. */
  Codec<short[]> SHORTS = Formats.array(ScalarType.SHORT, short[]::new, MemorySegment::ofArray);

  /** Arrays of {@code int}. */
  Codec<int[]> INTS = Formats.array(ScalarType.INT, int[]::new, MemorySegment::ofArray);

  /** Arrays of {@code long}. */
  Codec<long[]> LONGS = Formats.array(ScalarType.LONG, long[]::new, MemorySegment::ofArray);

  /** Arrays of {@code float}. */
  Codec<float[]> FLOATS = Formats.array(ScalarType.FLOAT, float[]::new, MemorySegment::ofArray);

  /** Arrays of {@code double}. */
  Codec<double[]> DOUBLES = Formats.array(ScalarType.DOUBLE, double[]::new, MemorySegment::ofArray);

  /** Writes one value. */
  void write(T value, DataOutput out) throws IOException;

  /** Reads one value. If {@code in} is a stream, it has all that is left {@code available()}. */
  T read(DataInput in) throws IOException;

  /** Returns a codec for values that convert to this one's and back. */
  default <U> Codec<U> map(Function<T, U> afterReading, Function<U, T> beforeWriting) {
    return of(
        (value, out) -> write(beforeWriting.apply(value), out), in -> afterReading.apply(read(in)));
  }

  /** Returns a codec for lists of this one's values. */
  default Codec<List<T>> list() {
    return Formats.list(this);
  }

  /**
   * Returns a codec for a record whose components are primitives, strings, enums, arrays of
   * numbers, other such records, or lists of any of these. A named module must open the record's
   * package to {@code gcl.core}.
   */
  static <R extends Record> Codec<R> ofRecord(Class<R> type) {
    return RecordFormat.of(type, List.of());
  }

  /** Returns the codec that these two halves make. */
  static <T> Codec<T> of(Encoder<T> encoder, Decoder<T> decoder) {
    return new Codec<>() {
      @Override
      public void write(T value, DataOutput out) throws IOException {
        encoder.write(value, out);
      }

      @Override
      public T read(DataInput in) throws IOException {
        return decoder.read(in);
      }
    };
  }

  /**
   * The half of a codec that writes.
   *
   * @param <T> the type of the values
   */
  @FunctionalInterface
  interface Encoder<T> {
    /** Writes one value. */
    void write(T value, DataOutput out) throws IOException;
  }

  /**
   * The half of a codec that reads.
   *
   * @param <T> the type of the values
   */
  @FunctionalInterface
  interface Decoder<T> {
    /** Reads one value. */
    T read(DataInput in) throws IOException;
  }
}
