package gcl.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.launch.command.ExitStatus;
import gcl.launch.start.JavaProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How a command of {@code gcl} has ended in a process of its own.
 *
 * @param reason why it did not succeed, or empty
 */
public record ChildRun(ExitStatus status, double seconds, String reason) {
  private static final String ERROR_PREFIX = "gcl: ";

  /** A run that fails says why at its end. */
  private static final int TAIL_BYTES = 1 << 16;

  /**
   * Runs the words that follow {@code gcl}, with all output in a file, and ends it at the limit.
   */
  public static ChildRun of(List<String> words, Path output, Optional<Duration> limit)
      throws IOException {
    long start = System.nanoTime();
    OptionalInt code = JavaProcess.likeThis(words).command().runInto(output, limit);
    double seconds = StepTimer.secondsSince(start);
    if (code.isEmpty()) {
      return new ChildRun(
          ExitStatus.FAILURE,
          seconds,
          "it was ended at the limit of " + limit.orElseThrow().toSeconds() + " s");
    }
    ExitStatus status = ExitStatus.of(code.getAsInt());
    return new ChildRun(
        status,
        seconds,
        status == ExitStatus.SUCCESS
            ? ""
            : lastError(output).orElse("it ended with status " + code.getAsInt()));
  }

  /** Returns one word. A run is refused if it says that it cannot be done as it was asked for. */
  public static String result(ExitStatus status) {
    return switch (status) {
      case SUCCESS -> "ok";
      case WRONG_RESULT -> "wrong";
      case BAD_INPUT -> "refused";
      case FAILURE -> "failed";
    };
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
}
