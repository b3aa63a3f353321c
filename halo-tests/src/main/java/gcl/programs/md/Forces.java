package gcl.programs.md;

import gcl.programs.md.Potential.LennardJones;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Forces on the CPU. A pair with a ghost is computed by both of its ranks, so nothing has to be
 * summed back, and what adds up on a ghost is never read.
 */
abstract sealed class Forces permits Forces.LennardJonesForces, EamForces {
  final Neighbours neighbours;
  private double[] bySlot = {};

  Forces(Neighbours neighbours) {
    this.neighbours = neighbours;
  }

  /** Computes the forces from the lists as they are. Collective. */
  final void compute() {
    int size = neighbours.size();
    prepare();
    bySlot = zeroed(bySlot, 3 * size);
    for (int slot = 0; slot < size; slot++) {
      addPairs(slot);
    }
  }

  /** Adds the forces, times {@code time}, to the momenta of the owned atoms. */
  final void kick(double[] momenta, double time) {
    for (int slot = 0; slot < neighbours.size(); slot++) {
      kick(slot, momenta, time);
    }
  }

  /** Returns this rank's share of the potential energy, as of the last {@link #compute}. */
  final double energy() {
    // A stream compensates its sum. A plain one would lose printed digits over millions of atoms.
    return IntStream.range(0, neighbours.size()).mapToDouble(this::energy).sum();
  }

  /** Does what has to be done for all atoms before any force is known. Collective. */
  abstract void prepare();

  /** Returns the energy's slope along a pair's distance, divided by that distance. */
  abstract double slopeOverDistance(int slot, int other, double distance);

  abstract double pairEnergy(double distance);

  /** Returns what an owned atom has besides the energy of its pairs. */
  abstract double ownEnergy(int slot);

  /** Returns an array that starts with {@code length} zeros: the one given, if it has room. */
  static double[] zeroed(double[] array, int length) {
    if (array.length < length) {
      return new double[length + length / 16];
    }
    Arrays.fill(array, 0, length, 0);
    return array;
  }

  private void addPairs(int slot) {
    double[] positions = neighbours.positions();
    int[] partners = neighbours.partners();
    double[] distances = neighbours.distances();
    double[] forces = bySlot;
    double x = positions[3 * slot];
    double y = positions[3 * slot + 1];
    double z = positions[3 * slot + 2];
    double fx = 0;
    double fy = 0;
    double fz = 0;
    for (int n = neighbours.start(slot), end = neighbours.start(slot + 1); n < end; n++) {
      int other = partners[n];
      double dx = x - positions[3 * other];
      double dy = y - positions[3 * other + 1];
      double dz = z - positions[3 * other + 2];
      double pull = slopeOverDistance(slot, other, distances[n]);
      fx -= pull * dx;
      fy -= pull * dy;
      fz -= pull * dz;
      forces[3 * other] += pull * dx;
      forces[3 * other + 1] += pull * dy;
      forces[3 * other + 2] += pull * dz;
    }
    forces[3 * slot] += fx;
    forces[3 * slot + 1] += fy;
    forces[3 * slot + 2] += fz;
  }

  private void kick(int slot, double[] momenta, double time) {
    if (neighbours.owned(slot) == 1) {
      int atom = neighbours.atom(slot);
      momenta[3 * atom] += time * bySlot[3 * slot];
      momenta[3 * atom + 1] += time * bySlot[3 * slot + 1];
      momenta[3 * atom + 2] += time * bySlot[3 * slot + 2];
    }
  }

  private double energy(int slot) {
    int[] partners = neighbours.partners();
    double[] distances = neighbours.distances();
    int own = neighbours.owned(slot);
    double sum = own == 1 ? ownEnergy(slot) : 0;
    for (int n = neighbours.start(slot), end = neighbours.start(slot + 1); n < end; n++) {
      double share = 0.5 * (own + neighbours.owned(partners[n]));
      sum += share * pairEnergy(distances[n]);
    }
    return sum;
  }

  /** Forces that come from pairs alone. */
  static final class LennardJonesForces extends Forces {
    private final LennardJones potential;

    LennardJonesForces(LennardJones potential, Neighbours neighbours) {
      super(neighbours);
      this.potential = potential;
    }

    @Override
    void prepare() {}

    @Override
    double slopeOverDistance(int slot, int other, double distance) {
      return potential.slopeOverDistance(distance * distance);
    }

    @Override
    double pairEnergy(double distance) {
      return potential.energy(distance * distance);
    }

    @Override
    double ownEnergy(int slot) {
      return 0;
    }
  }
}
