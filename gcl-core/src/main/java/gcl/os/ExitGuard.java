package gcl.os;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Makes a job fail if a rank calls {@code System.exit} inside it. The other ranks are cut off
 * wherever they are, so the job must not end with that rank's status, which may be 0.
 */
public final class ExitGuard {
  /** Time for the program's own shutdown hooks, and for a launcher to forward the message. */
  private static final Duration GRACE = Duration.ofMillis(500);

  private record Guarded(int rank, Runnable endOthers) {}

  private static final Map<Thread, Guarded> ranks = new ConcurrentHashMap<>();

  static {
    try {
      Runtime.getRuntime().addShutdownHook(Thread.ofPlatform().unstarted(ExitGuard::check));
    } catch (IllegalStateException _) {
      // The job runs in a shutdown hook, where an exit can change nothing.
    }
  }

  private ExitGuard() {}

  /**
   * Runs a rank's program on this thread.
   *
   * @param endOthers ends the ranks in other processes
   */
  public static void run(int rank, Runnable endOthers, Runnable program) {
    ranks.put(Thread.currentThread(), new Guarded(rank, endOthers));
    try {
      program.run();
    } finally {
      ranks.remove(Thread.currentThread());
    }
  }

  /** A signal runs the hooks too, but not through {@code Runtime.exit}. */
  private static void check() {
    ranks.forEach(
        (thread, guarded) -> {
          if (Stream.of(thread.getStackTrace()).anyMatch(ExitGuard::isExit)) {
            fail(guarded);
          }
        });
  }

  private static boolean isExit(StackTraceElement frame) {
    return frame.getClassName().equals("java.lang.Runtime") && frame.getMethodName().equals("exit");
  }

  private static void fail(Guarded guarded) {
    String cause =
        "rank %d has called System.exit inside its job; return or throw instead"
            .formatted(guarded.rank);
    new Failure(Failure.WHILE_RUNNING, cause).print();
    LockSupport.parkNanos(GRACE.toNanos());
    try {
      guarded.endOthers.run();
    } finally {
      Runtime.getRuntime().halt(Failure.WHILE_RUNNING);
    }
  }
}
