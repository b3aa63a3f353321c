package gcl.route;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import gcl.os.Block;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Races on a {@link Pipe}, for jcstress. An outcome that is not listed fails. */
public final class PipeStress {
  private static final long[] ONE_SLOT = {Long.BYTES};

  private PipeStress() {}

  private static Pipe pipe() {
    return new Pipe(Block.allocate(Pipe.bytes(ONE_SLOT)).segment(), ONE_SLOT);
  }

  @JCStressTest
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "nothing yet")
  @Outcome(id = "0, 7", expect = ACCEPTABLE, desc = "filled after the count was read")
  @Outcome(id = "1, 7", expect = ACCEPTABLE, desc = "the count brings the slot with it")
  @State
  public static class Filling {
    private final Pipe pipe = pipe();

    @Actor
    public void writer() {
      pipe.slot(0).set(JAVA_LONG, 0, 7);
      pipe.publishWritten(1);
    }

    @Actor
    public void reader(JJ_Result seen) {
      seen.r1 = pipe.written();
      seen.r2 = pipe.slot(0).get(JAVA_LONG, 0);
    }
  }

  @JCStressTest
  @Outcome(id = "0, 7", expect = ACCEPTABLE, desc = "no room yet")
  @Outcome(id = "1, 7", expect = ACCEPTABLE, desc = "filled again, after it was emptied")
  @State
  public static class Refilling {
    private final Pipe pipe = pipe();

    public Refilling() {
      pipe.slot(0).set(JAVA_LONG, 0, 7);
    }

    @Actor
    public void writer(JJ_Result seen) {
      seen.r1 = pipe.read();
      if (seen.r1 == 1) {
        pipe.slot(1).set(JAVA_LONG, 0, 8);
      }
    }

    @Actor
    public void reader(JJ_Result seen) {
      seen.r2 = pipe.slot(0).get(JAVA_LONG, 0);
      pipe.publishRead(1);
    }
  }
}
