package gcl.programs.sweep;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import gcl.launch.command.ExitStatus;
import gcl.launch.output.Json;
import gcl.launch.start.ShellCommand;
import gcl.programs.ChildRun;
import gcl.programs.sweep.Study.SweepRun;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Does a run in a process of its own, and appends it to the log.
 *
 * @param limit how long a run may take
 */
record RunLauncher(Program program, Path log, Optional<Duration> limit) {
  Outcome run(SweepRun run) throws IOException {
    Files.deleteIfExists(run.results());
    var words = new ArrayList<>(List.of("gcl"));
    words.addAll(run.words());
    append("=== %s, start %s\n%s\n".formatted(run, now(), new ShellCommand(Map.of(), words)));
    Outcome outcome = outcome(run, ChildRun.of(run.words(), run.output(), limit));
    try (OutputStream out = Files.newOutputStream(log, APPEND)) {
      Files.copy(run.output(), out);
    }
    append("=== %s, end %s: %s\n\n".formatted(run, now(), outcome));
    return outcome;
  }

  private Outcome outcome(SweepRun run, ChildRun child) {
    Json results = Json.read(run.results()).orElseGet(Json::new);
    String grid = program.grid(run.ranks(), results).map(Object::toString).orElse("");
    double time =
        child.status() == ExitStatus.SUCCESS
            ? program.time(results, child.seconds()).orElse(Double.NaN)
            : Double.NaN;
    return new Outcome(run, child.status(), grid, time, child.seconds(), child.reason());
  }

  private void append(String text) throws IOException {
    Files.writeString(log, text, CREATE, APPEND);
  }

  private static String now() {
    return OffsetDateTime.now(ZoneId.systemDefault())
        .truncatedTo(ChronoUnit.SECONDS)
        .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME);
  }

  /**
   * How a run ended.
   *
   * @param grid its process grid, or empty if that is not known
   * @param time in the program's own measure, or NaN
   * @param reason why it has no time, or empty
   */
  record Outcome(
      SweepRun run,
      ExitStatus status,
      String grid,
      double time,
      double wallSeconds,
      String reason) {
    boolean succeeded() {
      return status == ExitStatus.SUCCESS;
    }

    String result() {
      return ChildRun.result(status);
    }

    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%s after %.1f s", result(), wallSeconds);
    }
  }
}
