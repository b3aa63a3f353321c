package gcl.internal.trace;

import gcl.internal.spi.Phase;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Throttle;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** One step of an exchange on one rank. Touch this class only once {@link Jfr#isStarted}. */
@Name("gcl.Exchange")
@Label("Exchange")
@Description("One step of an exchange, from its beginning to its end")
@Category("GCL4J")
@StackTrace(false)
@Throttle("2000/s") // a small exchange takes a microsecond, and would flood the recording
public final class StepEvent extends Event {
  private static final EventType TYPE = EventType.getEventType(StepEvent.class);

  @Label("Rank")
  int rank;

  @Label("Exchange")
  String exchange = "";

  @Label("Step")
  long step;

  @Label("Pack")
  @Timespan
  long pack;

  @Label("Send")
  @Timespan
  long send;

  @Label("Wait")
  @Timespan
  long waiting;

  @Label("Unpack")
  @Timespan
  long unpack;

  private StepEvent() {}

  /** Returns an event that begins now, or null if no recording wants it. */
  public static @Nullable StepEvent started(int rank, String exchange, long step) {
    if (!TYPE.isEnabled()) {
      return null;
    }
    var event = new StepEvent();
    event.rank = rank;
    event.exchange = exchange;
    event.step = step;
    event.begin();
    return event;
  }

  /** Charges time within the step. */
  public void add(Phase phase, long nanos) {
    switch (phase) {
      case PACK -> pack += nanos;
      case SEND -> send += nanos;
      case WAIT -> waiting += nanos;
      case UNPACK -> unpack += nanos;
      case STEP -> {} // which is the event's own duration
    }
  }
}
