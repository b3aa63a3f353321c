package gcl.programs;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** Tells when this JVM's compilers have next to nothing left to do. */
public final class JitWatch {
  private static final long WINDOW_NANOS = 200_000_000;
  private static final long RESTING_MILLIS = 5;

  private final @Nullable CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
  private long windowBegan = System.nanoTime();
  private long compiledMillis = compiledMillis();
  private boolean rested;

  /** Returns whether a whole window has passed with hardly any compiling. Call it often. */
  public boolean hasRested() {
    if (!rested && System.nanoTime() - windowBegan >= WINDOW_NANOS) {
      long before = compiledMillis;
      windowBegan = System.nanoTime();
      compiledMillis = compiledMillis();
      rested = compiledMillis - before <= RESTING_MILLIS;
    }
    return rested;
  }

  private long compiledMillis() {
    return jit != null && jit.isCompilationTimeMonitoringSupported()
        ? jit.getTotalCompilationTime()
        : 0;
  }
}
