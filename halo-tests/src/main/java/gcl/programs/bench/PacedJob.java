package gcl.programs.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.comm.Communicator;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.launch.flags.Flag;
import gcl.launch.start.ChildProcesses;
import gcl.launch.start.ShellCommand;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * A job, ours or C's, which sets up once and then times a round whenever it is told to. In between
 * it sleeps. Rounds of two jobs thus lie a moment apart, and a machine whose speed drifts treats
 * both alike.
 */
public final class PacedJob implements AutoCloseable {
  /** Has a job time a round for each line of its input, and print the times alone. */
  public static final Flag PACED = Flag.internal("paced");

  private static final String READY = "ready";

  /** Long, since a rank that polled would take time from the job that is being timed. */
  private static final Duration POLL_INTERVAL = Duration.ofMillis(10);

  /** A job that keeps us waiting for longer is ended. */
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private final Process process;

  /** Starts a job, and waits until it has set itself up. */
  public PacedJob(ShellCommand command) throws IOException {
    // In an allocation of Slurm's, a step would wait for the cores of those that sleep.
    process = command.with(Map.of("SLURM_OVERLAP", "1")).startPiped();
    times();
  }

  /** Returns the microseconds of each variant in one more round. */
  public Map<String, Double> round() throws IOException {
    try {
      process.getOutputStream().write('\n');
      process.getOutputStream().flush();
    } finally {
      ChildProcesses.stopIfExiting();
    }
    return times();
  }

  /** Has rank 0 ask for a round while the others sleep. Only it gets the figures. Collective. */
  public Map<String, Double> round(Communicator comm) {
    if (comm.rank() != 0) {
      awaitRoot(comm);
      return Map.of();
    }
    try {
      Map<String, Double> times = round();
      wakeOthers(comm, true);
      return times;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot time a round", e);
    }
  }

  @Override
  public void close() {
    Future<?> watchdog = watchdog();
    try {
      process.getOutputStream().close();
    } catch (IOException _) {
      process.destroy(); // it has stopped reading, and cannot be told
    }
    process.onExit().join();
    watchdog.cancel(false);
  }

  /** Is the job's side: runs rounds until the input ends. Collective. */
  public static void serve(Communicator comm, Supplier<Map<String, Double>> round) {
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    while (comm.rank() == 0 ? readAndForward(comm, input) : awaitRoot(comm)) {
      Map<String, Double> times = round.get();
      if (comm.rank() == 0) {
        times.forEach((name, micros) -> System.out.println(name + "\t" + micros));
      }
    }
  }

  private static boolean readAndForward(Communicator comm, BufferedReader input) {
    System.out.println(READY);
    try {
      boolean more = input.readLine() != null;
      wakeOthers(comm, more);
      return more;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void wakeOthers(Communicator comm, boolean more) {
    for (int rank = 1; rank < comm.size(); rank++) {
      comm.send(rank, 0, Span.of(new int[] {more ? 1 : 0}));
    }
  }

  private static boolean awaitRoot(Communicator comm) {
    int[] more = {0};
    Request request = comm.startReceive(0, 0, Span.of(more));
    while (!request.test()) {
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
    }
    request.await();
    return more[0] == 1;
  }

  /** Ends the job at the limit, unless the result is cancelled before. */
  private Future<?> watchdog() {
    return ForkJoinPool.commonPool()
        .schedule(() -> ChildProcesses.end(process), LIMIT.toSeconds(), TimeUnit.SECONDS);
  }

  private Map<String, Double> times() throws IOException {
    Future<?> watchdog = watchdog();
    try {
      return readTimes();
    } finally {
      ChildProcesses.stopIfExiting(); // a job that Ctrl-C has ended has not failed
      watchdog.cancel(false);
    }
  }

  private Map<String, Double> readTimes() throws IOException {
    Map<String, Double> times = new LinkedHashMap<>();
    BufferedReader output = process.inputReader(UTF_8);
    for (String line = output.readLine(); !READY.equals(line); line = output.readLine()) {
      if (line == null) {
        throw new IOException(
            "a timed job ended with status " + process.onExit().join().exitValue());
      }
      String[] parts = line.split("\t", -1);
      if (parts.length == 2) {
        times.put(parts[0], Double.parseDouble(parts[1]));
      }
    }
    return times;
  }
}
