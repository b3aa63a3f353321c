package gcl.programs.gpucheck;

import gcl.launch.command.ExitStatus;
import gcl.launch.output.Json;
import gcl.programs.ChildRun;
import java.util.Locale;

/**
 * How a part has ended.
 *
 * @param results what it has written for {@code --json}, which is empty if it did not get so far
 */
record PartResult(CheckPart part, ChildRun run, Json results, String output) {
  static final String HEADING =
      String.format(Locale.ROOT, "%-24s %-8s %7s%n", "part", "result", "seconds");

  /** The CPU sums the forces in another order. */
  private static final double ENERGY_TOLERANCE = 1e-9;

  /** Returns how it counts for the whole check. */
  ExitStatus status() {
    return isSkipped() ? ExitStatus.SUCCESS : run.status();
  }

  /** Returns it as a wrong result, if two runs of md have ended with different energies. */
  PartResult comparedWith(PartResult onCpu) {
    if (run.status() != ExitStatus.SUCCESS
        || onCpu.status() != ExitStatus.SUCCESS
        || Math.abs(energy() / onCpu.energy() - 1) <= ENERGY_TOLERANCE) {
      return this;
    }
    String reason = "its energy is %s, and the CPU's %s".formatted(energy(), onCpu.energy());
    return new PartResult(
        part, new ChildRun(ExitStatus.WRONG_RESULT, run.seconds(), reason), results, output);
  }

  String row() {
    String remark =
        run.status() == ExitStatus.SUCCESS ? part.summary().apply(results) : run.reason();
    return String.format(
                Locale.ROOT, "%-24s %-8s %7.1f  %s", part.name(), result(), run.seconds(), remark)
            .strip()
        + "\n";
  }

  Json json() {
    return new Json()
        .put("name", part.name())
        .put("result", result())
        .put("seconds", run.seconds())
        .put("reason", run.reason())
        .put("results", results)
        .put("output", output);
  }

  private String result() {
    return isSkipped() ? "skipped" : ChildRun.result(run.status());
  }

  private boolean isSkipped() {
    return run.status() == ExitStatus.BAD_INPUT
        && part.skipReasons().stream().anyMatch(run.reason()::contains);
  }

  private double energy() {
    return results.number("last_row", "potential").orElse(Double.NaN);
  }
}
