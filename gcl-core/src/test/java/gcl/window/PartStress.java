package gcl.window;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import gcl.internal.os.NativeBuffer;
import gcl.internal.transport.mpi.binding.MpiWindow.Atomic;
import gcl.memory.ScalarType;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJJ_Result;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Races on a window's {@link WindowPart}, for jcstress. An outcome that is not listed fails. */
public final class PartStress {
  private static final long CELL = 0;
  private static final long FLAG = 128;

  private PartStress() {}

  private static WindowPart part() {
    return new WindowPart(NativeBuffer.allocate(WindowPart.HEADER_BYTES + FLAG + Long.BYTES));
  }

  private static long add(WindowPart part, long offset) {
    int lock = WindowPart.lockOf(offset);
    while (!part.tryLock(lock)) {
      Thread.onSpinWait();
    }
    long old = part.update(Atomic.ADD, ScalarType.LONG, offset, 1, 0);
    part.unlock(lock);
    return old;
  }

  @JCStressTest
  @Outcome(
      id = {"0, 1, 2", "1, 0, 2"},
      expect = ACCEPTABLE,
      desc = "one after the other")
  @State
  public static class Locking {
    private final WindowPart part = part();

    @Actor
    public void one(JJJ_Result seen) {
      seen.r1 = add(part, CELL);
    }

    @Actor
    public void other(JJJ_Result seen) {
      seen.r2 = add(part, CELL);
    }

    @Arbiter
    public void afterwards(JJJ_Result seen) {
      seen.r3 = part.data.get(JAVA_LONG, CELL);
    }
  }

  @JCStressTest
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "nothing yet")
  @Outcome(id = "0, 7", expect = ACCEPTABLE, desc = "put after the flag was read")
  @Outcome(id = "1, 7", expect = ACCEPTABLE, desc = "the flag brings the data with it")
  @State
  public static class Raising {
    private final WindowPart part = part();

    @Actor
    public void origin() {
      part.data.set(JAVA_LONG, CELL, 7);
      add(part, FLAG);
    }

    @Actor
    public void target(JJ_Result seen) {
      seen.r1 = part.flag(FLAG);
      seen.r2 = part.data.get(JAVA_LONG, CELL);
    }
  }
}
