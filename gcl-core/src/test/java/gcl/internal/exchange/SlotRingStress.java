package gcl.internal.exchange;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import gcl.internal.os.NativeBuffer;
import java.lang.foreign.MemorySegment;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Races on a {@link SlotRing}, for jcstress. An outcome that is not listed fails. */
public final class SlotRingStress {
  private static final long[] ONE_SLOT = {Long.BYTES};

  private SlotRingStress() {}

  private record Ends(SlotRing first, SlotRing second) {
    static Ends connect() {
      MemorySegment one = NativeBuffer.allocate(SlotRing.halfBytes(ONE_SLOT)).segment();
      MemorySegment two = NativeBuffer.allocate(SlotRing.halfBytes(ONE_SLOT)).segment();
      return new Ends(new SlotRing(one, two, ONE_SLOT), new SlotRing(two, one, ONE_SLOT));
    }
  }

  @JCStressTest
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "nothing yet")
  @Outcome(id = "0, 7", expect = ACCEPTABLE, desc = "filled after the count was read")
  @Outcome(id = "1, 7", expect = ACCEPTABLE, desc = "the count brings the slot with it")
  @State
  public static class Filling {
    private final Ends ends = Ends.connect();

    @Actor
    public void first() {
      ends.first.outgoing(0).set(JAVA_LONG, 0, 7);
      ends.first.publishSent(1);
    }

    @Actor
    public void second(JJ_Result seen) {
      seen.r1 = ends.second.arrived();
      seen.r2 = ends.second.incoming(0).get(JAVA_LONG, 0);
    }
  }

  @JCStressTest
  @Outcome(id = "0, 7", expect = ACCEPTABLE, desc = "the slot has not come back yet")
  @Outcome(id = "8, 7", expect = ACCEPTABLE, desc = "it came back refilled, after it was emptied")
  @State
  public static class Returning {
    private final Ends ends = Ends.connect();

    public Returning() {
      ends.first.outgoing(0).set(JAVA_LONG, 0, 7);
    }

    @Actor
    public void first(JJ_Result seen) {
      if (ends.first.arrived() == 2) {
        seen.r1 = ends.first.incoming(1).get(JAVA_LONG, 0);
        ends.first.outgoing(2).set(JAVA_LONG, 0, 9);
      }
    }

    @Actor
    public void second(JJ_Result seen) {
      seen.r2 = ends.second.incoming(0).get(JAVA_LONG, 0);
      ends.second.outgoing(1).set(JAVA_LONG, 0, 8);
      ends.second.publishSent(2);
    }
  }
}
