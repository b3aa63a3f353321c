package gcl.programs.sweep;

import gcl.launch.command.ExitStatus;
import java.util.Locale;

/**
 * How a run ended.
 *
 * @param grid its process grid, or empty if that is not known
 * @param time in the program's own measure, or NaN
 * @param reason why it has no time, or empty
 */
record Outcome(
    Run run, ExitStatus status, String grid, double time, double wallSeconds, String reason) {
  boolean succeeded() {
    return status == ExitStatus.SUCCESS;
  }

  /** Returns one word. A run is refused if it says that it cannot be done as it was asked for. */
  String result() {
    return switch (status) {
      case SUCCESS -> "ok";
      case WRONG_RESULT -> "wrong";
      case BAD_INPUT -> "refused";
      case FAILURE -> "failed";
    };
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%s after %.1f s", result(), wallSeconds);
  }
}
