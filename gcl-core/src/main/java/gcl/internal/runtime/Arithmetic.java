package gcl.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.comm.Reduction;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A reduction on values of one type. */
public record Arithmetic(ScalarType type, Reduction reduction) implements Combiner {
  private static final Arithmetic[][] ALL =
      Arrays.stream(ScalarType.values())
          .map(
              type ->
                  Arrays.stream(Reduction.values())
                      .map(reduction -> new Arithmetic(type, reduction))
                      .toArray(Arithmetic[]::new))
          .toArray(Arithmetic[][]::new);

  @SuppressWarnings("EnumOrdinal") // the table is built from the same order
  public static Arithmetic of(ScalarType type, Reduction reduction) {
    return ALL[type.ordinal()][reduction.ordinal()];
  }

  @Override
  public void combine(MemorySegment lower, MemorySegment higher, MemorySegment into, long bytes) {
    if (type == ScalarType.DOUBLE) {
      doubles(lower, higher, into, bytes / Double.BYTES);
    } else if (type == ScalarType.FLOAT) {
      floats(lower, higher, into, bytes / Float.BYTES);
    } else {
      for (long n = 0, count = bytes / type.bytes(); n < count; n++) {
        setInteger(into, n, apply(integer(lower, n), integer(higher, n)));
      }
    }
  }

  /** Fills {@code values} with the one that changes nothing. */
  public void fillWithIdentity(MemorySegment values) {
    long least = type.isUnsigned() ? 0 : Long.MIN_VALUE >> (Long.SIZE - Byte.SIZE * type.bytes());
    long greatest = type.wrap(~least);
    double real =
        switch (reduction) {
          case SUM -> 0;
          case PRODUCT -> 1;
          case MIN -> Double.POSITIVE_INFINITY;
          case MAX -> Double.NEGATIVE_INFINITY;
        };
    for (long n = 0, count = values.byteSize() / type.bytes(); n < count; n++) {
      switch (type) {
        case DOUBLE -> values.setAtIndex(JAVA_DOUBLE_UNALIGNED, n, real);
        case FLOAT -> values.setAtIndex(JAVA_FLOAT_UNALIGNED, n, (float) real);
        default -> setInteger(values, n, Math.clamp((long) real, least, greatest));
      }
    }
  }

  /** Returns whether the nth values are the same, as two NaNs are. */
  boolean same(MemorySegment these, MemorySegment those, long n) {
    return switch (type) {
      case DOUBLE ->
          Double.compare(
                  these.getAtIndex(JAVA_DOUBLE_UNALIGNED, n),
                  those.getAtIndex(JAVA_DOUBLE_UNALIGNED, n))
              == 0;
      case FLOAT ->
          Float.compare(
                  these.getAtIndex(JAVA_FLOAT_UNALIGNED, n),
                  those.getAtIndex(JAVA_FLOAT_UNALIGNED, n))
              == 0;
      default -> integer(these, n) == integer(those, n);
    };
  }

  private void doubles(MemorySegment lower, MemorySegment higher, MemorySegment into, long count) {
    for (long n = 0; n < count; n++) {
      double left = lower.getAtIndex(JAVA_DOUBLE_UNALIGNED, n);
      double right = higher.getAtIndex(JAVA_DOUBLE_UNALIGNED, n);
      into.setAtIndex(JAVA_DOUBLE_UNALIGNED, n, apply(left, right));
    }
  }

  /** A double is so much wider that rounding twice gives what float arithmetic would. */
  private void floats(MemorySegment lower, MemorySegment higher, MemorySegment into, long count) {
    for (long n = 0; n < count; n++) {
      double left = lower.getAtIndex(JAVA_FLOAT_UNALIGNED, n);
      double right = higher.getAtIndex(JAVA_FLOAT_UNALIGNED, n);
      into.setAtIndex(JAVA_FLOAT_UNALIGNED, n, (float) apply(left, right));
    }
  }

  private double apply(double left, double right) {
    return switch (reduction) {
      case SUM -> left + right;
      case PRODUCT -> left * right;
      case MIN -> Math.min(left, right);
      case MAX -> Math.max(left, right);
    };
  }

  private long apply(long left, long right) {
    return switch (reduction) {
      case SUM -> left + right;
      case PRODUCT -> left * right;
      case MIN -> Math.min(left, right);
      case MAX -> Math.max(left, right);
    };
  }

  private long integer(MemorySegment values, long n) {
    return switch (type) {
      case LONG -> values.getAtIndex(JAVA_LONG_UNALIGNED, n);
      case INT -> values.getAtIndex(JAVA_INT_UNALIGNED, n);
      case SHORT, UNSIGNED_SHORT -> type.wrap(values.getAtIndex(JAVA_SHORT_UNALIGNED, n));
      default -> type.wrap(values.getAtIndex(JAVA_BYTE, n));
    };
  }

  private void setInteger(MemorySegment values, long n, long value) {
    switch (type) {
      case LONG -> values.setAtIndex(JAVA_LONG_UNALIGNED, n, value);
      case INT -> values.setAtIndex(JAVA_INT_UNALIGNED, n, (int) value);
      case SHORT, UNSIGNED_SHORT -> values.setAtIndex(JAVA_SHORT_UNALIGNED, n, (short) value);
      default -> values.setAtIndex(JAVA_BYTE, n, (byte) value);
    }
  }
}
