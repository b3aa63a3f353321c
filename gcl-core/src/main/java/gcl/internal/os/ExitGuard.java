package gcl.internal.os;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Makes a job fail if {@code System.exit} is called while it runs. The ranks are cut off wherever
 * they are, so the job must not end with the given status, which may be 0.
 */
public final class ExitGuard {
  /** Time for the program's own shutdown hooks, and for a launcher to forward the message. */
  private static final Duration GRACE = Duration.ofMillis(500);

  private record Guarded(int rank, BooleanSupplier jobHasFailed, Runnable endOthers) {}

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
   * @param jobHasFailed whether the caller of the job has been told so, and may exit as it likes
   * @param endOthers ends the ranks in other processes
   */
  public static void run(
      int rank, BooleanSupplier jobHasFailed, Runnable endOthers, Runnable program) {
    ranks.put(Thread.currentThread(), new Guarded(rank, jobHasFailed, endOthers));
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
          if (isExiting(thread.getStackTrace())) {
            fail(guarded, "rank %d has called System.exit inside its job; return or throw instead");
          }
        });
    ranks.values().stream()
        .filter(guarded -> !guarded.jobHasFailed.getAsBoolean())
        .findAny()
        .filter(_ -> Thread.getAllStackTraces().values().stream().anyMatch(ExitGuard::isExiting))
        .ifPresent(
            guarded ->
                fail(
                    guarded,
                    "a thread has called System.exit while rank %d was inside its job; exit after the job"));
  }

  private static boolean isExiting(StackTraceElement[] stack) {
    return Stream.of(stack).anyMatch(ExitGuard::isExit);
  }

  private static boolean isExit(StackTraceElement frame) {
    return frame.getClassName().equals("java.lang.Runtime") && frame.getMethodName().equals("exit");
  }

  private static void fail(Guarded guarded, String cause) {
    new Failure(Failure.WHILE_RUNNING, cause.formatted(guarded.rank)).print();
    LockSupport.parkNanos(GRACE.toNanos());
    try {
      guarded.endOthers.run();
    } finally {
      Runtime.getRuntime().halt(Failure.WHILE_RUNNING);
    }
  }
}
