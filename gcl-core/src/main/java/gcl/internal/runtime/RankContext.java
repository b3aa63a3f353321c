package gcl.internal.runtime;

import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.trace.Recorder;
import gcl.internal.transport.Progress;
import gcl.internal.transport.RankLock;
import gcl.internal.transport.Transport;

/** What all the communicators and exchanges of one rank have in common. */
public record RankContext(
    Transport transport,
    Settings settings,
    Progress progress,
    Tags tags,
    OpenExchanges openExchanges,
    LeakTracker leakTracker,
    Recorder recorder) {
  /** Sets up a rank that has just joined its job. */
  public static RankContext of(Transport transport, Settings settings) {
    return new RankContext(
        transport,
        settings,
        new Progress(transport, settings),
        new Tags(),
        new OpenExchanges(),
        new LeakTracker(transport.wire().rank(), settings.get(Setting.CHECKING)),
        new Recorder(transport.wire().rank()));
  }

  /** Takes the rank's {@link RankLock}. */
  public RankLock enter() {
    return progress.enter();
  }
}
