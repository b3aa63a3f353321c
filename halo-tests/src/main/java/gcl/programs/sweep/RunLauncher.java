package gcl.programs.sweep;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import gcl.launch.command.ExitStatus;
import gcl.launch.output.Json;
import gcl.launch.start.JavaProcess;
import gcl.launch.start.ShellCommand;
import gcl.programs.StepTimer;
import gcl.programs.sweep.Study.SweepRun;
import java.io.IOException;
import java.io.InputStream;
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
import java.util.OptionalInt;

/**
 * Does a run in a process of its own, and appends it to the log.
 *
 * @param limit how long a run may take
 */
record RunLauncher(Program program, Path log, Optional<Duration> limit) {
  private static final String ERROR_PREFIX = "gcl: ";

  /** A run that fails says why at its end. */
  private static final int TAIL_BYTES = 1 << 16;

  Outcome run(SweepRun run) throws IOException {
    Files.deleteIfExists(run.results());
    var words = new ArrayList<>(List.of("gcl"));
    words.addAll(run.words());
    append("=== %s, start %s\n%s\n".formatted(run, now(), new ShellCommand(Map.of(), words)));
    long start = System.nanoTime();
    OptionalInt code = JavaProcess.likeThis(run.words()).command().runInto(run.output(), limit);
    Outcome outcome = outcome(run, code, StepTimer.secondsSince(start));
    try (OutputStream out = Files.newOutputStream(log, APPEND)) {
      Files.copy(run.output(), out);
    }
    append("=== %s, end %s: %s\n\n".formatted(run, now(), outcome));
    return outcome;
  }

  private Outcome outcome(SweepRun run, OptionalInt code, double wallSeconds) throws IOException {
    ExitStatus status = code.isEmpty() ? ExitStatus.FAILURE : ExitStatus.of(code.getAsInt());
    Json results = Json.read(run.results()).orElseGet(Json::new);
    String grid = program.grid(run.ranks(), results).map(Object::toString).orElse("");
    if (status == ExitStatus.SUCCESS) {
      double time = program.time(results, wallSeconds).orElse(Double.NaN);
      return new Outcome(run, status, grid, time, wallSeconds, "");
    }
    String reason =
        code.isEmpty()
            ? "it was ended at the limit of " + limit.orElseThrow().toSeconds() + " s"
            : lastError(run.output()).orElse("it ended with status " + code.getAsInt());
    return new Outcome(run, status, grid, Double.NaN, wallSeconds, reason);
  }

  /** Returns the last thing that {@code gcl} said, which a launcher's own words may follow. */
  private static Optional<String> lastError(Path output) throws IOException {
    try (InputStream in = Files.newInputStream(output)) {
      in.skipNBytes(Math.max(0, Files.size(output) - TAIL_BYTES));
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(ERROR_PREFIX))
          .reduce((_, later) -> later)
          .map(line -> line.substring(ERROR_PREFIX.length()).replaceAll("\\p{Cntrl}", " "));
    }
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
}
