package gcl.launch.start;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The processes that this JVM has started. They end when it does, as at Ctrl-C. */
final class Children {
  /** How long a program has to end by itself after Ctrl-C, which the terminal sends it too. */
  private static final Duration GRACE = Duration.ofMillis(500);

  private static final List<Process> STARTED = new ArrayList<>();
  private static volatile boolean exiting;

  // The hook is there before the first child: a signal between the two would leave it behind.
  static {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(Children::endAll));
    } catch (IllegalStateException _) {
      exiting = true;
    }
  }

  private Children() {}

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
  static void stopIfExiting() {
    if (exiting) {
      throw awaitExit();
    }
  }

  /** A launcher that is asked to end ends its ranks; one that is killed would leave them behind. */
  static void end(Process process) {
    if (!process.isAlive()) {
      return;
    }
    // Listed first, since a launcher that ends by itself leaves its ranks to another parent.
    var ranks = new ArrayList<>(process.descendants().toList());
    try {
      if (!process.waitFor(GRACE)) {
        ranks.addAll(process.descendants().toList());
        process.destroy();
        process.waitFor(GRACE.multipliedBy(10));
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    ranks.forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  private static void endAll() {
    synchronized (STARTED) {
      exiting = true;
      STARTED.forEach(Children::end);
    }
  }

  private static Error awaitExit() {
    while (true) {
      LockSupport.park();
    }
  }
}
