package gcl.programs.md;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.particle.ParticleAttribute;
import gcl.particle.Particles;
import gcl.programs.PhaseClock;

/**
 * Moves one rank's atoms by velocity Verlet, on the CPU or on a device. A new one has dealt the
 * atoms to their owners and computed their forces, so it has the totals of step 0.
 */
abstract sealed class Stepper implements AutoCloseable permits HostStepper, DeviceStepper {
  /** What the time of a step is divided among. */
  enum MdPhase {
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

  /**
   * What one rank's owned atoms add up to.
   *
   * @param potential in eV, with half of each pair that another rank or a periodic image shares
   * @param kinetic in eV
   */
  record LocalSums(double potential, double kinetic, long atoms) {}

  final Communicator comm;
  final MdSetup setup;
  final PhaseClock<MdPhase> clock = new PhaseClock<>(MdPhase.class);
  final double mass;
  final Particles atoms;
  final ParticleAttribute<double[]> momenta;

  Stepper(Communicator comm, MdSetup setup) {
    this.comm = comm;
    this.setup = setup;
    mass = setup.potential().element().mass();
    atoms = Atoms.box(setup, comm);
    momenta = atoms.doubles("momentum", 3);
  }

  /**
   * Takes steps, of which only the last has to compute energies. Collective.
   *
   * @throws BlowUp on all ranks together
   */
  abstract void advance(int steps);

  /** Returns this rank's totals after the latest step. Local. */
  final LocalSums totals() {
    double potential = potentialEnergy();
    clock.charge(MdPhase.FORCES);
    double kinetic = Atoms.kineticEnergy(momenta.array(), atoms.owned(), mass);
    return new LocalSums(potential, kinetic, atoms.owned());
  }

  abstract double potentialEnergy();

  /** Returns the root of the greatest of the ranks' squares; infinity if one is NaN. Collective. */
  final double rootOfGreatest(double square) {
    // MPI's maximum may drop a NaN.
    double all =
        comm.allReduce(Double.isNaN(square) ? Double.POSITIVE_INFINITY : square, Reduction.MAX);
    clock.charge(MdPhase.REDUCTIONS);
    return Math.sqrt(all);
  }

  @Override
  public void close() {
    atoms.close();
  }
}
