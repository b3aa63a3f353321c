package gcl.internal.trace;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Threshold;
import org.jspecify.annotations.Nullable;

/** A long wait in a collective. Touch this class only once {@link Jfr#isStarted}. */
@Name("gcl.Wait")
@Label("Wait in a Collective")
@Description("A rank waited for others in a collective call")
@Category("GCL4J")
@Threshold("1 ms")
final class WaitEvent extends Event {
  private static final EventType TYPE = EventType.getEventType(WaitEvent.class);

  @Label("Rank")
  int rank;

  @Label("Collective")
  String collective = "";

  /** Returns an event that begins now, or null if no recording wants it. */
  static @Nullable WaitEvent started() {
    if (!TYPE.isEnabled()) {
      return null;
    }
    var event = new WaitEvent();
    event.begin();
    return event;
  }

  void finish(int rank, String collective) {
    this.rank = rank;
    this.collective = collective;
    commit();
  }
}
