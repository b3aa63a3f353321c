package gcl.transport;

import gcl.settings.Setting;
import gcl.settings.Settings;
import gcl.trace.Recorder;

/** What all the communicators and exchanges of one rank have in common. */
public record Rank(
    Transport transport,
    Settings settings,
    Progress progress,
    Tags tags,
    OpenExchanges openExchanges,
    Ledger ledger,
    Recorder recorder) {
  /** Sets up a rank that has just joined its job. */
  public static Rank of(Transport transport, Settings settings) {
    return new Rank(
        transport,
        settings,
        new Progress(transport, settings),
        new Tags(),
        new OpenExchanges(),
        new Ledger(transport.wire().rank(), settings.get(Setting.CHECKING)),
        new Recorder(transport.wire().rank()));
  }

  /** Takes the rank's {@link Turn}. */
  public Turn enter() {
    return progress.enter();
  }
}
