package gcl.programs.md;

import java.util.EnumMap;
import java.util.Map;

/** Divides one rank's wall time among the phases of a step. */
final class Clock {
  enum Phase {
    /** Densities, embedding and forces. */
    FORCES,
    /** Building the neighbour lists. */
    NEIGHBOURS,
    /** Moving momenta and positions on. */
    INTEGRATION,
    /** Migration, ghosts and their refreshes, with the wait for the neighbours. */
    HALO,
    /** Sums and maxima over all ranks, with the wait for the slowest. */
    REDUCTIONS
  }

  private final Map<Phase, Long> nanos = new EnumMap<>(Phase.class);
  private long last = System.nanoTime();

  /** Charges the time since the call before to the phase that has just ended. */
  void charge(Phase phase) {
    long now = System.nanoTime();
    nanos.put(phase, nanos.getOrDefault(phase, 0L) + now - last);
    last = now;
  }

  /** Forgets all time so far. */
  void restart() {
    nanos.clear();
    last = System.nanoTime();
  }

  double seconds(Phase phase) {
    return 1e-9 * (double) nanos.getOrDefault(phase, 0L);
  }
}
