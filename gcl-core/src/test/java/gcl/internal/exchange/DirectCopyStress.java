package gcl.internal.exchange;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Races on an {@link DirectCopyState}, for jcstress. An outcome that is not listed fails. */
public final class DirectCopyStress {
  private DirectCopyStress() {}

  @JCStressTest
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "not begun")
  @Outcome(id = "1, 7", expect = ACCEPTABLE, desc = "this step's field, with its cells")
  @State
  public static class Beginning {
    private final MemorySegment[] fields = {MemorySegment.ofArray(new long[] {6})};
    private final MemorySegment next = MemorySegment.ofArray(new long[1]);
    private final DirectCopyState state = new DirectCopyState();

    @Actor
    public void owner() {
      next.set(JAVA_LONG, 0, 7);
      fields[0] = next;
      state.publishBegun(1);
    }

    @Actor
    public void neighbour(JJ_Result seen) {
      seen.r1 = state.begun();
      seen.r2 = seen.r1 == 1 ? fields[0].get(JAVA_LONG, 0) : 0;
    }
  }

  /** Each chunk adds to its own cell, so one that is copied twice shows. */
  @JCStressTest
  @Outcome(id = "-1, 11", expect = ACCEPTABLE, desc = "the owner would wait on")
  @Outcome(id = "11, 11", expect = ACCEPTABLE, desc = "the count brings both ranks' copies")
  @State
  public static class Claiming {
    private final DirectCopyState state = new DirectCopyState();
    private final int[] ghosts = new int[2];

    @Actor
    public void owner(II_Result seen) {
      copyAll();
      seen.r1 = state.copied() == ghosts.length ? 10 * ghosts[0] + ghosts[1] : -1;
    }

    @Actor
    public void neighbour() {
      copyAll();
    }

    @Arbiter
    public void afterwards(II_Result seen) {
      seen.r2 = state.copied() == ghosts.length ? 10 * ghosts[0] + ghosts[1] : -1;
    }

    private void copyAll() {
      for (long n = state.claim(ghosts.length); n >= 0; n = state.claim(ghosts.length)) {
        ghosts[(int) n]++;
        state.publishCopied();
      }
    }
  }
}
