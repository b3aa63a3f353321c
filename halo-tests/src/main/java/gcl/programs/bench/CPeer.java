package gcl.programs.bench;

import gcl.comm.Communicator;
import gcl.internal.os.LaunchedJob;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * A C program that times some of a benchmark's operations with {@code stopwatch.h}.
 *
 * @param owner the class beside which {@code peer.c} lies
 * @param operations the names of what it times, in its order
 */
public record CPeer(Class<?> owner, List<String> operations) {
  public static final Flag NO_PEERS = Flag.of("no-peers", "leave the C program out");
  public static final Flag C_TIMES =
      Flag.of("c-times", "US,US...", "C's times from an earlier run, for jobs that cannot start C");

  /** Times C, and then runs {@code body} on each rank with C's microseconds for each operation. */
  public ExitStatus onRanks(
      Invocation invocation,
      int ranks,
      double seconds,
      BiFunction<Communicator, Map<String, Double>, ExitStatus> body) {
    Map<String, Double> times = times(invocation.arguments(), ranks, seconds);
    // Ranks that a launcher starts cannot start one themselves, so they are told C's times.
    String text =
        times.values().stream()
            .map(time -> String.format(Locale.ROOT, "%.5f", time))
            .collect(Collectors.joining(","));
    Invocation told = times.isEmpty() ? invocation : invocation.with(C_TIMES, text);
    return told.onRanks(
        ranks,
        comm -> {
          comm.spreadOverCores(); // as a launcher binds C's ranks
          return body.apply(comm, times);
        });
  }

  /** Returns the program. */
  public Path build(CBuilder builder) throws IOException {
    builder.unpack(CPeer.class, "stopwatch.h");
    builder.unpack(CPeer.class, "paced.h");
    return builder.build(builder.unpack(owner, "peer.c"), List.of("-O2"));
  }

  /** Returns nothing if C is not to be run, or cannot be. */
  private Map<String, Double> times(Arguments arguments, int ranks, double seconds) {
    Optional<String> given = arguments.text(C_TIMES);
    if (given.isPresent()) {
      return parse(given.get())
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "%s is \"%s\"; set it to %d times in microseconds, with commas between: %s"
                          .formatted(C_TIMES, given.get(), operations.size(), operations)));
    }
    boolean wanted = !arguments.has(NO_PEERS) && !arguments.has(CommonFlags.DRY_RUN);
    // More polling C ranks than cores would time the scheduler.
    boolean fits = ranks <= Runtime.getRuntime().availableProcessors();
    return wanted && fits && LaunchedJob.detect().isEmpty() ? measure(ranks, seconds) : Map.of();
  }

  private Map<String, Double> measure(int ranks, double seconds) {
    try (var builder = new CBuilder()) {
      Path program = build(builder);
      String output =
          builder.launch(
              ranks, program, List.of(Integer.toString(ranks), Double.toString(seconds)));
      return output
          .lines()
          .flatMap(line -> parse(line).stream())
          .findFirst()
          .orElseThrow(() -> new IOException("it printed no times: " + output));
    } catch (IOException e) {
      System.err.println("gcl: the C peer is left out: " + e.getMessage());
      return Map.of();
    }
  }

  private Optional<Map<String, Double>> parse(String text) {
    List<String> numbers = List.of(text.strip().split(",", -1));
    if (numbers.size() != operations.size()
        || !numbers.stream().allMatch(number -> number.matches("[0-9]{1,9}(\\.[0-9]+)?"))) {
      return Optional.empty();
    }
    Map<String, Double> times = new LinkedHashMap<>();
    for (int n = 0; n < numbers.size(); n++) {
      times.put(operations.get(n), Double.parseDouble(numbers.get(n)));
    }
    return times.containsValue(0.0) ? Optional.empty() : Optional.of(times);
  }
}
