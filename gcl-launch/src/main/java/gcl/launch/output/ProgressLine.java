package gcl.launch.output;

import java.io.Console;
import java.io.PrintStream;
import java.time.Duration;

/** One line on a terminal that says how far a long run is, and is wiped when it is closed. */
public final class ProgressLine implements AutoCloseable {
  private static final Duration SHORT_RUN = Duration.ofSeconds(2);
  private static final Duration BETWEEN_UPDATES = Duration.ofMillis(200);
  private static final String WIPE = "\r\033[K";

  private final PrintStream terminal;
  private final boolean enabled;
  private long due;
  private boolean showing;

  ProgressLine(PrintStream terminal, boolean enabled, Duration delay) {
    this.terminal = terminal;
    this.enabled = enabled;
    this.due = System.nanoTime() + delay.toNanos();
  }

  /** Returns a rank's line. Only rank 0's shows, on a terminal, once the run has proved long. */
  public static ProgressLine of(int rank) {
    return new ProgressLine(System.err, rank == 0 && onTerminal(), SHORT_RUN);
  }

  @SuppressWarnings("SystemConsoleNull") // the default console of JDK 25 is null off a terminal
  private static boolean onTerminal() {
    Console console = System.console();
    return console != null && console.isTerminal() && !"dumb".equals(System.getenv("TERM"));
  }

  /** Says that {@code done} of the {@code total} parts of an activity are over. This is cheap. */
  public void show(String activity, long done, long total) {
    if (enabled && System.nanoTime() - due >= 0) {
      terminal.print(WIPE + activity + ": " + 100 * done / Math.max(1, total) + " %");
      terminal.flush();
      showing = true;
      due = System.nanoTime() + BETWEEN_UPDATES.toNanos();
    }
  }

  /** Wipes the line, so that other output may follow. */
  public void wipe() {
    if (showing) {
      terminal.print(WIPE);
      terminal.flush();
      showing = false;
    }
  }

  @Override
  public void close() {
    wipe();
  }
}
