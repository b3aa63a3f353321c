package gcl.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import gcl.plan.Fill;
import gcl.plan.Rule;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;

/** Makes a {@link Fill} in host memory, a row at a time. */
public final class FillKernel {
  private final int field;
  private final ScalarType type;
  private final int bytes;
  private final boolean checked;
  private final Rule rule;
  private final Rule.Kind kind;
  private final long operand;
  private final Box at;
  private final Axis along;
  private final Axis across;
  private final int length;
  private final long from;
  private final long to;
  private final long step;
  private final long rowStep;

  /** Compiles a fill, and proves that it stays in a field of this layout. */
  public FillKernel(Fill fill, ScalarType type, Layout layout, Access access) {
    Box box = fill.to();
    List<Axis> order = fill.order(layout.axes());
    this.field = fill.field();
    this.type = type;
    this.bytes = type.bytes();
    this.checked = access.checked();
    this.rule = fill.rule();
    this.kind = rule.kind();
    this.operand = bits(rule.operand());
    this.at = fill.at();
    this.along = order.get(0);
    this.across = order.get(1);
    this.length = box.size(along);
    this.from = start(fill.from(), fill.component(), layout) * bytes;
    this.to = start(box, fill.component(), layout) * bytes;
    this.step = layout.stride(along) * bytes;
    this.rowStep = layout.stride(across) * bytes;
  }

  /** Returns the field's place in the exchange. */
  public int field() {
    return field;
  }

  public int rows() {
    return at.size(across);
  }

  /** Sets one row in a field's memory. */
  public void row(MemorySegment memory, int row) {
    long base = (checked ? 0 : memory.address()) + row * rowStep;
    long source = base + from;
    long target = base + to;
    try {
      for (int n = 0; n < length; n++, source += step, target += step) {
        long value =
            switch (kind) {
              case FIXED -> operand;
              case EVEN -> load(memory, source);
              case GRADIENT -> sum(operand, load(memory, source));
              case ODD -> difference(operand, load(memory, source));
              case FORMULA -> call(row, n, load(memory, source));
            };
        store(memory, target, value);
      }
    } finally {
      Reference.reachabilityFence(memory);
    }
  }

  private long sum(long a, long b) {
    return isReal() ? bits(real(a) + real(b)) : a + b;
  }

  private long difference(long a, long b) {
    return isReal() ? bits(real(a) - real(b)) : a - b;
  }

  private long call(int row, int n, long source) {
    return bits(
        rule.call(
            index(Axis.X, row, n), index(Axis.Y, row, n), index(Axis.Z, row, n), real(source)));
  }

  private int index(Axis axis, int row, int n) {
    return at.begin(axis) + (axis == along ? n : axis == across ? row : 0);
  }

  private boolean isReal() {
    return type == ScalarType.DOUBLE || type == ScalarType.FLOAT;
  }

  private long bits(double value) {
    return switch (type) {
      case DOUBLE -> Double.doubleToRawLongBits(value);
      case FLOAT -> Float.floatToRawIntBits((float) value);
      default -> (long) value;
    };
  }

  /** Adding two floats as doubles and rounding the sum gives the bits of adding them as floats. */
  private double real(long bits) {
    return switch (type) {
      case DOUBLE -> Double.longBitsToDouble(bits);
      case FLOAT -> Float.intBitsToFloat((int) bits);
      default -> (double) bits;
    };
  }

  /** Doubles in the grid's memory get a call of their own, where the JIT knows the segment. */
  private long load(MemorySegment memory, long offset) {
    if (!checked && bytes == Long.BYTES) {
      return Raw.MEMORY.get(JAVA_LONG_UNALIGNED, offset);
    }
    MemorySegment segment = checked ? memory : Raw.MEMORY;
    return switch (bytes) {
      case Long.BYTES -> segment.get(JAVA_LONG_UNALIGNED, offset);
      case Integer.BYTES -> segment.get(JAVA_INT_UNALIGNED, offset);
      case Short.BYTES -> segment.get(JAVA_SHORT_UNALIGNED, offset);
      default -> segment.get(JAVA_BYTE, offset);
    };
  }

  private void store(MemorySegment memory, long offset, long bits) {
    if (!checked && bytes == Long.BYTES) {
      Raw.MEMORY.set(JAVA_LONG_UNALIGNED, offset, bits);
      return;
    }
    MemorySegment segment = checked ? memory : Raw.MEMORY;
    switch (bytes) {
      case Long.BYTES -> segment.set(JAVA_LONG_UNALIGNED, offset, bits);
      case Integer.BYTES -> segment.set(JAVA_INT_UNALIGNED, offset, (int) bits);
      case Short.BYTES -> segment.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
      default -> segment.set(JAVA_BYTE, offset, (byte) bits);
    }
  }

  /** Returns the offset of a box's first value, or throws unless its last is in the field too. */
  private static long start(Box box, int component, Layout layout) {
    long _ = layout.index(box.x1() - 1, box.y1() - 1, box.z1() - 1);
    return layout.index(box.x0(), box.y0(), box.z0())
        + Objects.checkIndex(component, layout.components());
  }
}
