package gcl.programs;

import gcl.comm.Communicator;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Tells when this JVM's compilers have next to nothing left to do. */
public final class JitWatch {
  private static final long IDLE_MILLIS = 5;

  private final @Nullable CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
  private final long windowNanos;
  private long windowBegan = System.nanoTime();
  private long compiledMillis = compiledMillis();
  private boolean idle;

  /** Watches a short window, which keeps a short run short. */
  public JitWatch() {
    this(Duration.ofMillis(200));
  }

  private JitWatch(Duration window) {
    windowNanos = window.toNanos();
  }

  /**
   * Watches a long window: on a rank's own core a compilation is slow, and counts only when over.
   */
  public static JitWatch forBoundRanks() {
    return new JitWatch(Duration.ofMillis(600));
  }

  /** Returns whether a whole window has passed with hardly any compiling. Call it often. */
  public boolean isIdle() {
    if (!idle && System.nanoTime() - windowBegan >= windowNanos) {
      long before = compiledMillis;
      windowBegan = System.nanoTime();
      compiledMillis = compiledMillis();
      idle = compiledMillis - before <= IDLE_MILLIS;
    }
    return idle;
  }

  /** Runs {@code work} until every rank's JIT is idle, at most so often. Collective. */
  public void runUntilIdle(Communicator comm, int most, IntConsumer work) {
    for (int n = 0; n < most && !comm.all(isIdle()); n++) {
      work.accept(n);
    }
  }

  private long compiledMillis() {
    return jit != null && jit.isCompilationTimeMonitoringSupported()
        ? jit.getTotalCompilationTime()
        : 0;
  }
}
