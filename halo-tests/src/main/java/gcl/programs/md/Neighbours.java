package gcl.programs.md;

import gcl.particle.Particles;
import java.util.Arrays;

/**
 * Verlet lists: the pairs of atoms, at least one of them owned, that are within the cutoff. They
 * are picked at each step from candidates that were within the cutoff and a skin at the last build.
 * Atoms go by their slots in {@link LinkCells}, which keeps neighbours close in memory, and a pair
 * is in the list of its earlier slot alone.
 *
 * <p>Here and in the forces, a small method does one atom's work. It is called so often that the
 * JIT compiles it within the first step.
 */
final class Neighbours {
  /** In Å. The lists hold until some atom has moved half of this. */
  static final double SKIN = 1;

  private static final int ROOTS_AT_ONCE = 1024;

  private final LinkCells cells;
  private final double cutoff;
  private final double density;
  private final int[] runs = new int[LinkCells.MOST_RUN_BOUNDS];

  private int size;
  private int[] atomInSlot = {};
  private byte[] owned = {};
  private double[] positions = {};
  private int[] candidateStarts = {};
  private int[] candidates = {};
  private int[] starts = {};
  private int[] partners = {};
  private double[] distances = {};

  Neighbours(Particles atoms, double cutoff, double density) {
    this.cutoff = cutoff;
    this.cells = new LinkCells(atoms, reach(), density);
    this.density = density;
  }

  /** Returns about how many pairs within a distance a rank lists; {@code held} counts ghosts. */
  static double pairs(double distance, double density, double owned, double held) {
    double half = 2 * Math.PI / 3 * Math.pow(distance, 3) * density;
    return half * Math.min(2 * owned, (2 * owned + held) / 3);
  }

  /** Returns the distance up to which ghosts are needed. */
  double reach() {
    return cutoff + SKIN;
  }

  /** Lists the candidates among the atoms and their ghosts. */
  void build(Particles atoms) {
    size = atoms.size();
    if (size >= atomInSlot.length) {
      allocate(atoms.owned());
    }
    cells.sort(atoms.positions().array(), size, atomInSlot);
    gatherPositions(atoms.positions().array());
    int ownedAtoms = atoms.owned();
    for (int slot = 0; slot < size; slot++) {
      owned[slot] = (byte) (atomInSlot[slot] < ownedAtoms ? 1 : 0);
    }
    for (int slot = 0; slot < size; slot++) {
      listCandidates(slot);
    }
  }

  /** Takes the atoms' new positions, and picks the pairs that are now within the cutoff. */
  void update(double[] atomPositions) {
    gatherPositions(atomPositions);
    for (int slot = 0; slot < size; slot++) {
      int needed = starts[slot] + candidateStarts[slot + 1] - candidateStarts[slot];
      if (needed > partners.length) {
        growPartners(needed);
      }
      pickPartners(slot);
    }
    for (int from = 0; from < starts[size]; from += ROOTS_AT_ONCE) {
      takeRoots(distances, from, Math.min(from + ROOTS_AT_ONCE, starts[size]));
    }
  }

  /** Returns the number of slots. */
  int size() {
    return size;
  }

  /** Returns the index among the particles of the atom in a slot. */
  int atom(int slot) {
    return atomInSlot[slot];
  }

  /** Returns 1 for an owned atom and 0 for a ghost. */
  int owned(int slot) {
    return owned[slot];
  }

  /** Returns x, y and z of one slot after another. */
  double[] positions() {
    return positions;
  }

  /** Returns the slots of all partners: a slot's lie from its {@link #start} to the next slot's. */
  int[] partners() {
    return partners;
  }

  /** Returns how far away each of the {@link #partners} is. */
  double[] distances() {
    return distances;
  }

  int start(int slot) {
    return starts[slot];
  }

  /** Returns the squared distance from a point to the atom in a slot. */
  static double square(double x, double y, double z, double[] positions, int slot) {
    double dx = x - positions[3 * slot];
    double dy = y - positions[3 * slot + 1];
    double dz = z - positions[3 * slot + 2];
    return dx * dx + dy * dy + dz * dz;
  }

  private void allocate(int ownedAtoms) {
    int room = size + size / 16 + 1;
    atomInSlot = new int[room];
    owned = new byte[room];
    positions = new double[3 * room];
    candidateStarts = new int[room];
    starts = new int[room];
    if (candidates.length == 0) {
      candidates = new int[(int) pairs(reach(), density, ownedAtoms, size)];
      growPartners((int) pairs(cutoff, density, ownedAtoms, size));
    }
  }

  private void growPartners(int needed) {
    partners = Arrays.copyOf(partners, needed + needed / 16);
    distances = Arrays.copyOf(distances, partners.length);
  }

  private void gatherPositions(double[] atomPositions) {
    for (int slot = 0; slot < size; slot++) {
      System.arraycopy(atomPositions, 3 * atomInSlot[slot], positions, 3 * slot, 3);
    }
  }

  private void listCandidates(int slot) {
    int end = candidateStarts[slot];
    int count = cells.runsAfter(slot, positions, runs);
    for (int n = 0; n < count; n += 2) {
      int needed = end + runs[n + 1] - runs[n];
      if (needed > candidates.length) {
        candidates = Arrays.copyOf(candidates, needed + needed / 8);
      }
      end = listRun(slot, runs[n], runs[n + 1], end);
    }
    candidateStarts[slot + 1] = end;
  }

  private int listRun(int slot, int from, int to, int end) {
    double x = positions[3 * slot];
    double y = positions[3 * slot + 1];
    double z = positions[3 * slot + 2];
    double limit = reach() * reach();
    int own = owned[slot];
    for (int other = from; other < to; other++) {
      candidates[end] = other;
      end += within(square(x, y, z, positions, other), limit) & (own | owned[other]);
    }
    return end;
  }

  private void pickPartners(int slot) {
    double x = positions[3 * slot];
    double y = positions[3 * slot + 1];
    double z = positions[3 * slot + 2];
    double limit = cutoff * cutoff;
    int end = starts[slot];
    for (int n = candidateStarts[slot], last = candidateStarts[slot + 1]; n < last; n++) {
      int other = candidates[n];
      double square = square(x, y, z, positions, other);
      partners[end] = other;
      distances[end] = square;
      end += within(square, limit);
    }
    starts[slot + 1] = end;
  }

  /** Turns squares into distances, in a loop of its own that the JIT vectorises. */
  private static void takeRoots(double[] squares, int from, int to) {
    for (int n = from; n < to; n++) {
      squares[n] = Math.sqrt(squares[n]);
    }
  }

  /** Returns 1 up to the limit and 0 beyond, from a sign bit, as a branch would be mispredicted. */
  private static int within(double square, double limit) {
    return (int) (~Double.doubleToRawLongBits(limit - square) >>> 63);
  }
}
