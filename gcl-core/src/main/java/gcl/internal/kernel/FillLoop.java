package gcl.internal.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.internal.plan.BoundaryRule.Kind;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;

/**
 * The loop of a {@link FillKernel}, on the bits of values. This class is a {@link Template}: each
 * copy compiles to one loop with no test of rule, type or kind of memory in it.
 */
final class FillLoop implements FillKernel.Loop {
  private static final FillKernel.Case CASE =
      Template.constants(MethodHandles.lookup(), FillKernel.Case.class);
  private static final Kind KIND = CASE.kind();
  private static final boolean DOUBLE = CASE.type() == ScalarType.DOUBLE;
  private static final boolean FLOAT = CASE.type() == ScalarType.FLOAT;
  private static final boolean UNSIGNED = CASE.type().isUnsigned();
  private static final int BYTES = CASE.type().bytes();
  private static final Access ACCESS = CASE.access();
  private static final boolean DENSE = CASE.dense();

  @Override
  public void run(FillKernel kernel, MemorySegment field, int row) {
    long base = (ACCESS.checked() ? 0 : field.address()) + row * kernel.rowStep;
    long from = base + kernel.from;
    long to = base + kernel.to;
    long step = DENSE ? BYTES : kernel.step;
    long operand = bits(kernel.operand);
    try {
      if (DENSE && KIND == Kind.EVEN) {
        MemorySegment.copy(memory(field), from, memory(field), to, kernel.length * step);
        return;
      }
      for (int n = 0, length = kernel.length; n < length; n++) {
        long value = KIND == Kind.FIXED ? operand : load(field, offset(from, n, step));
        if (KIND == Kind.GRADIENT) {
          value = DOUBLE || FLOAT ? bits(real(operand) + real(value)) : operand + value;
        } else if (KIND == Kind.ODD) {
          value = DOUBLE || FLOAT ? bits(real(operand) - real(value)) : operand - value;
        } else if (KIND == Kind.FORMULA) {
          value = bits(kernel.call(row, n, real(value)));
        }
        store(field, offset(to, n, step), value);
      }
    } finally {
      Reference.reachabilityFence(field);
    }
  }

  private static MemorySegment memory(MemorySegment field) {
    return ACCESS.checked() ? ACCESS.type().cast(field) : Raw.MEMORY;
  }

  /** The JIT takes the bounds check out of a dense loop, and is told that no other needs one. */
  private static long offset(long start, int n, long step) {
    return ACCESS.checked() || DENSE ? start + n * step : Raw.inBounds(start + n * step);
  }

  private static long bits(double value) {
    if (DOUBLE) {
      return Double.doubleToRawLongBits(value);
    }
    return FLOAT ? Float.floatToRawIntBits((float) value) : (long) value;
  }

  /** A double is so much wider that rounding twice gives what float arithmetic would. */
  private static double real(long bits) {
    if (DOUBLE) {
      return Double.longBitsToDouble(bits);
    }
    return FLOAT
        ? Float.intBitsToFloat((int) bits)
        : (double) (UNSIGNED ? CASE.type().wrap(bits) : bits);
  }

  private static long load(MemorySegment field, long at) {
    MemorySegment memory = memory(field);
    return switch (BYTES) {
      case 8 -> memory.get(JAVA_LONG_UNALIGNED, at);
      case 4 -> memory.get(JAVA_INT_UNALIGNED, at);
      case 2 -> memory.get(JAVA_SHORT_UNALIGNED, at);
      default -> memory.get(JAVA_BYTE, at);
    };
  }

  private static void store(MemorySegment field, long at, long value) {
    MemorySegment memory = memory(field);
    switch (BYTES) {
      case 8 -> memory.set(JAVA_LONG_UNALIGNED, at, value);
      case 4 -> memory.set(JAVA_INT_UNALIGNED, at, (int) value);
      case 2 -> memory.set(JAVA_SHORT_UNALIGNED, at, (short) value);
      default -> memory.set(JAVA_BYTE, at, (byte) value);
    }
  }
}
