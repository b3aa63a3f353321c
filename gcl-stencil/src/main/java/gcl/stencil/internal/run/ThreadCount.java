package gcl.stencil.internal.run;

import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.stencil.internal.cpu.Thresholds;

/** Says among how many threads a version's work is shared. */
final class ThreadCount {
  private final int cores;
  private final long cellsPerThread;

  ThreadCount(Version version) {
    Thresholds thresholds = version.source.thresholds();
    boolean confined = version.footprint.fields().stream().anyMatch(ThreadCount::isConfined);
    cores =
        confined
            ? 1
            : thresholds.cores().orElseGet(() -> GridResources.of(version.domain.grid()).cores);
    cellsPerThread = Math.max(1, thresholds.workPerThread() / Math.max(1, version.operations));
  }

  int forCells(long cells) {
    return Math.clamp(cells / cellsPerThread, 1, cores);
  }

  /** Returns the fewest cells that keep all threads busy. */
  long cellsForAll() {
    return cellsPerThread * cores;
  }

  /** The user's native memory may be in a confined arena, or come to be by a swap. */
  private static boolean isConfined(GridField field) {
    return !GridAccess.storage(field).reachableByThreads();
  }
}
