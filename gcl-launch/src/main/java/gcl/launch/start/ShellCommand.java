package gcl.launch.start;

import gcl.internal.os.Exec;
import gcl.internal.os.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A program with its arguments, to run or to print.
 *
 * @param environment variables that it gets besides this process's own
 */
public record ShellCommand(Map<String, String> environment, List<String> words) {
  static ShellCommand of(String... words) {
    return new ShellCommand(Map.of(), List.of(words));
  }

  ShellCommand followedBy(List<String> more) {
    return new ShellCommand(environment, Stream.concat(words.stream(), more.stream()).toList());
  }

  /** Returns this command with more variables. */
  public ShellCommand with(Map<String, String> variables) {
    var all = new HashMap<>(environment);
    all.putAll(variables);
    return new ShellCommand(Map.copyOf(all), words);
  }

  /**
   * Turns this process into the command, which keeps the socket through which a launcher talks to a
   * rank; a child would lose it. Returns only if that fails, so that a caller can write {@code
   * throw}.
   */
  public RuntimeException replaceThisProcess() {
    return Exec.replaceThisProcess(environment, words);
  }

  /** Runs it on this process's standard streams, and returns its exit code. No shell reads it. */
  public int run() {
    return run(new ProcessBuilder().inheritIO(), Optional.empty()).orElseThrow();
  }

  /**
   * Runs it with no input and all its output in a file. Returns its exit code, or nothing if it had
   * to be ended at the limit.
   */
  public OptionalInt runInto(Path output, Optional<Duration> limit) {
    var builder = new ProcessBuilder().redirectErrorStream(true);
    return run(builder.redirectOutput(output.toFile()), limit);
  }

  /** Starts it with pipes for its input and output. It ends with this JVM at the latest. */
  public Process startPiped() throws IOException {
    return start(new ProcessBuilder().redirectError(ProcessBuilder.Redirect.INHERIT));
  }

  /** Looks for a program on the {@code PATH} that this command has. */
  Optional<Path> find(String program) {
    return SearchPath.find(program, environment.getOrDefault("PATH", SearchPath.inherited()));
  }

  private OptionalInt run(ProcessBuilder builder, Optional<Duration> limit) {
    try {
      Process process = start(builder);
      process.getOutputStream().close();
      return await(process, limit);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot start " + words.getFirst(), e);
    }
  }

  private Process start(ProcessBuilder builder) throws IOException {
    builder.environment().putAll(environment);
    var command = new ArrayList<>(words);
    if (environment.containsKey("PATH")) { // Java would search this process's own
      find(words.getFirst()).ifPresent(file -> command.set(0, file.toString()));
    }
    return ChildProcesses.start(builder.command(command));
  }

  private static OptionalInt await(Process process, Optional<Duration> limit) {
    try {
      boolean inTime = process.waitFor(limit.orElse(ChronoUnit.FOREVER.getDuration()));
      ChildProcesses.stopIfExiting();
      return inTime ? OptionalInt.of(process.exitValue()) : OptionalInt.empty();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return OptionalInt.of(Failure.WHILE_RUNNING);
    } finally {
      ChildProcesses.end(process);
    }
  }

  /** Returns one line that a POSIX shell runs as this very command. */
  @Override
  public String toString() {
    var line = new StringJoiner(" ");
    new TreeMap<>(environment).forEach((name, value) -> line.add(name + "=" + quote(value)));
    words.forEach(word -> line.add(quote(word)));
    return line.toString();
  }

  /** Returns a word as a POSIX shell reads it back. */
  public static String quote(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
