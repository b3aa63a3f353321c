package gcl.launch.start;

import gcl.internal.os.SignalHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** The processes that this JVM has started. They end when it does, as at Ctrl-C. */
public final class ChildProcesses {
  /** How long a program has to end by itself after Ctrl-C, which the terminal sends it too. */
  private static final Duration GRACE = Duration.ofMillis(500);

  private static final List<Process> STARTED = new ArrayList<>();
  private static volatile boolean exiting;

  // The hook is there before the first child: a signal between the two would leave it behind.
  static {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(ChildProcesses::endAll));
    } catch (IllegalStateException _) {
      exiting = true;
    }
    SignalHandler.USER_SIGNALS.forEach(
        name -> {
          var _ = new SignalHandler(name, () -> passOn(name));
        });
  }

  private ChildProcesses() {}

  /** Starts a process. The hook either finds it, or keeps it from starting. */
  static Process start(ProcessBuilder builder) throws IOException {
    synchronized (STARTED) {
      if (!exiting) {
        STARTED.removeIf(process -> !process.isAlive());
        STARTED.add(builder.start());
        return STARTED.getLast();
      }
    }
    throw awaitExit();
  }

  /** Never returns if the JVM is exiting, so that the caller does not go on to more work. */
  public static void stopIfExiting() {
    if (exiting) {
      throw awaitExit();
    }
  }

  /** Ends a process and all that it has started, by force if need be. */
  public static void end(Process process) {
    end(List.of(process));
  }

  /** A launcher that is asked to end ends its ranks; one that is killed would leave them behind. */
  private static void end(List<Process> launchers) {
    // Listed at each stage, since a launcher that ends by itself leaves its ranks to another
    // parent.
    var ranks = new ArrayList<>(descendants(launchers));
    await(launchers, GRACE);
    ranks.addAll(descendants(launchers));
    launchers.forEach(Process::destroy);
    await(launchers, GRACE.multipliedBy(10));
    ranks.addAll(descendants(launchers));
    ranks.forEach(ProcessHandle::destroyForcibly);
    launchers.forEach(Process::destroyForcibly);
  }

  /**
   * A scheduler's notice is meant for the ranks, and one of them tells the others. Open MPI 4.1's
   * launcher does not always pass it on, so it goes straight to any ranks on this host.
   */
  private static void passOn(String signal) {
    synchronized (STARTED) {
      Optional<String> java = ProcessHandle.current().info().command();
      List<ProcessHandle> launchers = STARTED.stream().map(Process::toHandle).toList();
      List<ProcessHandle> ranks =
          descendants(STARTED).stream().filter(each -> each.info().command().equals(java)).toList();
      String pids =
          (ranks.isEmpty() ? launchers : ranks)
              .stream()
                  .filter(ProcessHandle::isAlive)
                  .map(each -> " " + each.pid())
                  .collect(Collectors.joining());
      try {
        new ProcessBuilder("sh", "-c", "kill -" + signal + pids).start();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static void endAll() {
    synchronized (STARTED) {
      exiting = true;
      end(STARTED);
    }
  }

  private static List<ProcessHandle> descendants(List<Process> processes) {
    return processes.stream().filter(Process::isAlive).flatMap(Process::descendants).toList();
  }

  private static void await(List<Process> processes, Duration limit) {
    long start = System.nanoTime();
    try {
      for (Process process : processes) {
        process.waitFor(limit.minusNanos(System.nanoTime() - start));
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static Error awaitExit() {
    while (true) {
      LockSupport.park();
    }
  }
}
