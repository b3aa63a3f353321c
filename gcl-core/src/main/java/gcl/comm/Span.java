package gcl.comm;

import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;

/** Values of one type that lie side by side in an array or a segment. It is a view, not a copy. */
public final class Span {
  private final MemorySegment segment;
  private final ScalarType type;

  private Span(MemorySegment segment, ScalarType type) {
    this.segment = segment;
    this.type = type;
  }

  /** Returns the whole segment, which needs no alignment. */
  public static Span of(MemorySegment segment, ScalarType type) {
    if (segment.byteSize() % type.bytes() != 0) {
      throw new IllegalArgumentException(
          "a segment of %d bytes holds no whole number of %ss; slice it to a multiple of %d"
              .formatted(segment.byteSize(), type, type.bytes()));
    }
    return new Span(segment, type);
  }

  /** Returns the whole array. */
  public static Span of(double[] array) {
    return new Span(MemorySegment.ofArray(array), ScalarType.DOUBLE);
  }

  /** Returns {@code count} values of the array, from {@code offset} on. */
  public static Span of(double[] array, int offset, int count) {
    return of(array).slice(offset, count);
  }

  /** Returns the whole array. */
  public static Span of(float[] array) {
    return new Span(MemorySegment.ofArray(array), ScalarType.FLOAT);
  }

  /** Returns {@code count} values of the array, from {@code offset} on. */
  public static Span of(float[] array, int offset, int count) {
    return of(array).slice(offset, count);
  }

  /** Returns the whole array. */
  public static Span of(long[] array) {
    return new Span(MemorySegment.ofArray(array), ScalarType.LONG);
  }

  /** Returns {@code count} values of the array, from {@code offset} on. */
  public static Span of(long[] array, int offset, int count) {
    return of(array).slice(offset, count);
  }

  /** Returns the whole array. */
  public static Span of(int[] array) {
    return new Span(MemorySegment.ofArray(array), ScalarType.INT);
  }

  /** Returns {@code count} values of the array, from {@code offset} on. */
  public static Span of(int[] array, int offset, int count) {
    return of(array).slice(offset, count);
  }

  /** Returns the whole array. */
  public static Span of(short[] array) {
    return new Span(MemorySegment.ofArray(array), ScalarType.SHORT);
  }

  /** Returns {@code count} values of the array, from {@code offset} on. */
  public static Span of(short[] array, int offset, int count) {
    return of(array).slice(offset, count);
  }

  /** Returns the whole array. */
  public static Span of(byte[] array) {
    return new Span(MemorySegment.ofArray(array), ScalarType.BYTE);
  }

  /** Returns {@code count} values of the array, from {@code offset} on. */
  public static Span of(byte[] array, int offset, int count) {
    return of(array).slice(offset, count);
  }

  /** Returns {@code count} of these values, from {@code offset} on. */
  public Span slice(long offset, long count) {
    if (offset < 0 || count < 0 || count > count() - offset) {
      throw new IllegalArgumentException(
          "%d values from offset %d do not lie within %s".formatted(count, offset, this));
    }
    return new Span(segment.asSlice(offset * type.bytes(), count * type.bytes()), type);
  }

  /** Returns the values' memory. */
  public MemorySegment segment() {
    return segment;
  }

  /** Returns the values' type. */
  public ScalarType type() {
    return type;
  }

  /** Returns the number of values. */
  public long count() {
    return segment.byteSize() / type.bytes();
  }

  /** Returns a text such as {@code 12 doubles}. */
  @Override
  public String toString() {
    return count() + " " + type + (count() == 1 ? "" : "s");
  }
}
