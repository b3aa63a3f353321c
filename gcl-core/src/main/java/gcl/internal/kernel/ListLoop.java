package gcl.internal.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.internal.plan.Copy.Operator;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;

/**
 * The loop of a {@link ListKernel}. This class is a {@link Template}: each copy compiles to one
 * loop with no test of type, operator, width or kind in it.
 */
final class ListLoop implements ListKernel.Loop {
  private static final ListKernel.Case CASE =
      Template.constants(MethodHandles.lookup(), ListKernel.Case.class);
  private static final Operator OPERATOR = CASE.operator();
  private static final ScalarType WORD = CASE.word();
  private static final int WORD_BYTES = WORD.bytes();
  private static final long VALUE_BITS = WORD.wrap(-1);
  private static final int ROW_BYTES = CASE.rowBytes();
  private static final Access SOURCE = CASE.source();
  private static final Access TARGET = CASE.target();
  private static final boolean GATHERS = CASE.gathers();
  private static final boolean SCATTERS = CASE.scatters();

  @Override
  public void run(Move move, MemorySegment source, Rows from, MemorySegment target, Rows to) {
    long read = move.from().start() + (SOURCE.checked() ? 0 : source.address());
    long write = move.to().start() + (TARGET.checked() ? 0 : target.address());
    try {
      for (int plane = move.planes(); plane > 0; plane--) {
        plane(move, source, read, from, target, write, to);
        read += move.from().plane();
        write += move.to().plane();
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  private static void plane(
      Move move,
      MemorySegment source,
      long read,
      Rows from,
      MemorySegment target,
      long write,
      Rows to) {
    long readStep = move.from().row();
    long writeStep = move.to().row();
    int[] reads = from.indices();
    int[] writes = to.indices();
    int firstRead = from.first();
    int firstWrite = to.first();
    long rowBytes = move.rowBytes();
    for (int n = 0, rows = move.rows(); n < rows; n++) {
      long readAt = read + (GATHERS ? reads[firstRead + n] : n) * readStep;
      long writeAt = write + (SCATTERS ? writes[firstWrite + n] : n) * writeStep;
      row(source, base(SOURCE, readAt), target, base(TARGET, writeAt), rowBytes);
    }
  }

  private static long base(Access access, long offset) {
    return access.checked() ? offset : Raw.inBounds(offset);
  }

  private static void row(
      MemorySegment source, long read, MemorySegment target, long write, long rowBytes) {
    MemorySegment in = SOURCE.checked() ? SOURCE.type().cast(source) : Raw.MEMORY;
    MemorySegment out = TARGET.checked() ? TARGET.type().cast(target) : Raw.MEMORY;
    if (ROW_BYTES > 0) {
      for (int at = 0; at < ROW_BYTES; at += WORD_BYTES) {
        word(in, read + at, out, write + at);
      }
    } else if (OPERATOR == Operator.REPLACE) {
      MemorySegment.copy(in, read, out, write, rowBytes);
    } else {
      for (long n = 0, words = rowBytes / WORD_BYTES; n < words; n++) {
        word(in, read + n * WORD_BYTES, out, write + n * WORD_BYTES);
      }
    }
  }

  private static void word(MemorySegment in, long read, MemorySegment out, long write) {
    if (OPERATOR == Operator.REPLACE) {
      store(out, write, load(in, read));
    } else if (WORD == ScalarType.DOUBLE) {
      double old = out.get(JAVA_DOUBLE_UNALIGNED, write);
      out.set(JAVA_DOUBLE_UNALIGNED, write, combine(old, in.get(JAVA_DOUBLE_UNALIGNED, read)));
    } else if (WORD == ScalarType.FLOAT) {
      // A double is so much wider that rounding twice gives what float arithmetic would.
      double old = out.get(JAVA_FLOAT_UNALIGNED, write);
      out.set(
          JAVA_FLOAT_UNALIGNED, write, (float) combine(old, in.get(JAVA_FLOAT_UNALIGNED, read)));
    } else {
      store(out, write, combine(load(out, write) & VALUE_BITS, load(in, read) & VALUE_BITS));
    }
  }

  private static double combine(double old, double value) {
    if (OPERATOR == Operator.SUM) {
      return old + value;
    }
    if (OPERATOR == Operator.PRODUCT) {
      return old * value;
    }
    return OPERATOR == Operator.MIN ? Math.min(old, value) : Math.max(old, value);
  }

  private static long combine(long old, long value) {
    if (OPERATOR == Operator.SUM) {
      return old + value;
    }
    if (OPERATOR == Operator.PRODUCT) {
      return old * value;
    }
    return OPERATOR == Operator.MIN ? Math.min(old, value) : Math.max(old, value);
  }

  private static long load(MemorySegment memory, long at) {
    return switch (WORD_BYTES) {
      case 8 -> memory.get(JAVA_LONG_UNALIGNED, at);
      case 4 -> memory.get(JAVA_INT_UNALIGNED, at);
      case 2 -> memory.get(JAVA_SHORT_UNALIGNED, at);
      default -> memory.get(JAVA_BYTE, at);
    };
  }

  private static void store(MemorySegment memory, long at, long value) {
    switch (WORD_BYTES) {
      case 8 -> memory.set(JAVA_LONG_UNALIGNED, at, value);
      case 4 -> memory.set(JAVA_INT_UNALIGNED, at, (int) value);
      case 2 -> memory.set(JAVA_SHORT_UNALIGNED, at, (short) value);
      default -> memory.set(JAVA_BYTE, at, (byte) value);
    }
  }
}
