package gcl.global;

import gcl.internal.exchange.Inspector;
import gcl.internal.field.FieldStorage;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.Plan;
import gcl.internal.runtime.CallChecks;
import gcl.internal.runtime.Replies;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The checking mode of a redistribution: each run tells its peers which call it is. */
final class CallOrder implements Inspector {
  private final CallChecks notes;
  private final Plan plan;
  private final long plannedAt;
  private final Replies replies = new Replies();

  CallOrder(CallChecks notes, Plan plan) {
    this.notes = notes;
    this.plan = plan;
    this.plannedAt = notes.calls();
  }

  @Override
  public void begin(boolean split, List<FieldStorage> bound) {
    String call =
        notes.count(
            "run() from \"%s\" to \"%s\" (planned in call %d)"
                .formatted(bound.getFirst().name(), bound.getLast().name(), plannedAt));
    for (PeerCopies traffic : plan.remote()) {
      replies.add(notes.send(traffic.peer(), call, MemorySegment.NULL));
    }
  }

  @Override
  public boolean done() {
    return replies.test();
  }

  @Override
  public List<Integer> laggards() {
    return replies.laggards();
  }

  @Override
  public void end() {
    replies.clear();
  }
}
