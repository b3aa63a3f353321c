package gcl.programs;

import gcl.comm.Communicator;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Tells when this JVM's compilers have next to nothing left to do. */
public final class JitWatch {
  private static final long RESTING_MILLIS = 5;

  private final @Nullable CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
  private final long windowNanos;
  private long windowBegan = System.nanoTime();
  private long compiledMillis = compiledMillis();
  private boolean rested;

  /** Watches for a moment's rest, which keeps a short run short. */
  public JitWatch() {
    this(Duration.ofMillis(200));
  }

  private JitWatch(Duration window) {
    windowNanos = window.toNanos();
  }

  /** Outwaits a compilation on a rank's own core, which takes long and counts only when over. */
  public static JitWatch patient() {
    return new JitWatch(Duration.ofMillis(600));
  }

  /** Returns whether a whole window has passed with hardly any compiling. Call it often. */
  public boolean hasRested() {
    if (!rested && System.nanoTime() - windowBegan >= windowNanos) {
      long before = compiledMillis;
      windowBegan = System.nanoTime();
      compiledMillis = compiledMillis();
      rested = compiledMillis - before <= RESTING_MILLIS;
    }
    return rested;
  }

  /** Runs {@code work} until every rank's JIT has rested, at most so often. Collective. */
  public void outwait(Communicator comm, int most, IntConsumer work) {
    for (int n = 0; n < most && !comm.all(hasRested()); n++) {
      work.accept(n);
    }
  }

  private long compiledMillis() {
    return jit != null && jit.isCompilationTimeMonitoringSupported()
        ? jit.getTotalCompilationTime()
        : 0;
  }
}
