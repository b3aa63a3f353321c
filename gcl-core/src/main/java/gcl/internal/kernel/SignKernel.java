package gcl.internal.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;

/**
 * The kernel for a move whose rows are single values, each of which is negated or left out. This
 * class is a {@link Template}. Its arithmetic is that of {@code Signs}, which a device applies.
 */
final class SignKernel extends Kernel {
  private static final SignCase CASE = Template.constants(MethodHandles.lookup(), SignCase.class);
  private static final boolean DOUBLE = CASE.type() == ScalarType.DOUBLE;
  private static final boolean FLOAT = CASE.type() == ScalarType.FLOAT;
  private static final int BYTES = CASE.type().bytes();
  private static final boolean NEGATES = CASE.factor() < 0;
  private static final Access SOURCE = CASE.source();
  private static final Access TARGET = CASE.target();

  @Override
  public boolean copiesBits() {
    return false;
  }

  @Override
  void loop(Move move, MemorySegment source, MemorySegment target) {
    Walk from = move.from();
    Walk to = move.to();
    long readStep = from.row();
    long writeStep = to.row();
    try {
      for (int plane = 0; plane < move.planes(); plane++) {
        long read = from.start() + plane * from.plane() + (SOURCE.checked() ? 0 : source.address());
        long write = to.start() + plane * to.plane() + (TARGET.checked() ? 0 : target.address());
        for (int left = move.rows(); left > 0; left--) {
          copy(
              source,
              SOURCE.checked() ? read : Raw.inBounds(read),
              target,
              TARGET.checked() ? write : Raw.inBounds(write));
          read += readStep;
          write += writeStep;
        }
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  private static void copy(MemorySegment source, long read, MemorySegment target, long write) {
    MemorySegment in = SOURCE.checked() ? SOURCE.type().cast(source) : Raw.MEMORY;
    MemorySegment out = TARGET.checked() ? TARGET.type().cast(target) : Raw.MEMORY;
    if (DOUBLE) {
      out.set(
          JAVA_DOUBLE_UNALIGNED,
          write,
          NEGATES ? -0.0 - in.get(JAVA_DOUBLE_UNALIGNED, read) : -0.0);
    } else if (FLOAT) {
      out.set(
          JAVA_FLOAT_UNALIGNED, write, NEGATES ? -0f - in.get(JAVA_FLOAT_UNALIGNED, read) : -0f);
    } else if (BYTES == Long.BYTES) {
      out.set(JAVA_LONG_UNALIGNED, write, NEGATES ? -in.get(JAVA_LONG_UNALIGNED, read) : 0);
    } else if (BYTES == Integer.BYTES) {
      out.set(JAVA_INT_UNALIGNED, write, NEGATES ? -in.get(JAVA_INT_UNALIGNED, read) : 0);
    } else if (BYTES == Short.BYTES) {
      out.set(
          JAVA_SHORT_UNALIGNED, write, (short) (NEGATES ? -in.get(JAVA_SHORT_UNALIGNED, read) : 0));
    } else {
      out.set(JAVA_BYTE, write, (byte) (NEGATES ? -in.get(JAVA_BYTE, read) : 0));
    }
  }
}
