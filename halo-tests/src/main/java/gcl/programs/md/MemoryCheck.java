package gcl.programs.md;

import gcl.geometry.Axis;
import gcl.internal.os.Bytes;
import gcl.internal.os.FreeMemory;

/** The memory that a run needs. Sizes are doubles here, since a user's can overflow a long. */
final class MemoryCheck {
  /** Positions, momenta, forces and indices, with their copies by slot and their room to grow. */
  private static final double BYTES_PER_ATOM = 220;

  /** A pair within the cutoff has its partner's index and its distance. */
  private static final double BYTES_PER_PAIR = Integer.BYTES + Double.BYTES;

  /** For the collector, and for an array that is copied as it grows. */
  private static final double SLACK = 1.25;

  /** The lists are Java arrays, and need room to grow. */
  private static final double MOST_PAIRS = 1.5e9;

  private static final double MOST_ATOMS = 1e8;

  private MemoryCheck() {}

  /** Refuses a run that does not fit into this process, which holds {@code ranks} of the ranks. */
  static void requireRoom(MdSetup setup, int ranks) {
    Crystal crystal = setup.crystal();
    double cutoff = setup.potential().cutoff();
    double owned = (double) crystal.atoms() / setup.grid().ranks();
    double held = owned;
    for (Axis axis : Axis.values()) {
      held *= 1 + 2 * (cutoff + Neighbours.SKIN) * setup.grid().size(axis) / crystal.length(axis);
    }
    double pairs = Neighbours.pairs(cutoff + Neighbours.SKIN, crystal.density(), owned, held);
    double near = Neighbours.pairs(cutoff, crystal.density(), owned, held);
    if (pairs > MOST_PAIRS || held > MOST_ATOMS) {
      throw new IllegalArgumentException(
          "a rank would hold %.2g atoms and %.2g pairs, over the limits of %.2g and %.2g; use more ranks or fewer cells, and check -l"
              .formatted(held, pairs, MOST_ATOMS, MOST_PAIRS));
    }
    long needed =
        (long)
            (SLACK
                * ranks
                * (held * BYTES_PER_ATOM + pairs * Integer.BYTES + near * BYTES_PER_PAIR));
    long heap = Runtime.getRuntime().maxMemory();
    if (needed > heap) {
      throw new IllegalArgumentException(
          "the atoms need %s but Java's heap holds %s; raise it with GCL_JAVA_FLAGS=-Xmx%dm, lower -x, -y or -z, or use more hosts"
              .formatted(Bytes.format(needed), Bytes.format(heap), (needed + needed / 8) >> 20));
    }
    long free = FreeMemory.bytes();
    if (needed > free) {
      throw new IllegalArgumentException(
          "the atoms need %s but this host has %s free; lower -x, -y or -z, or use more hosts"
              .formatted(Bytes.format(needed), Bytes.format(free)));
    }
  }
}
