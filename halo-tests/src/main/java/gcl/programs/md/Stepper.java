package gcl.programs.md;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.particle.ParticleAttribute;
import gcl.particle.Particles;
import gcl.programs.PhaseClock;
import gcl.programs.RunLocation;
import gcl.programs.Statistics;
import gcl.programs.md.MdResults.OutputRow;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.function.Consumer;

/**
 * Moves one rank's atoms by velocity Verlet, on the CPU or on a device. A new one has moved the
 * atoms to their owners and computed their forces, so it has the energies of step 0.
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

  final Communicator comm;
  final MdSetup setup;
  final PhaseClock<MdPhase> clock = new PhaseClock<>(MdPhase.class);
  final double mass;
  final Particles atoms;
  final ParticleAttribute<double[]> momenta;

  /** The steps taken so far. */
  int step;

  Stepper(Communicator comm, MdSetup setup) {
    this.comm = comm;
    this.setup = setup;
    mass = setup.potential().element().mass();
    atoms = Atoms.box(setup, comm);
    momenta = atoms.doubles("momentum", 3);
  }

  /**
   * Takes all steps, and tells {@code listener} of each row as it is known. Collective.
   *
   * @throws BlowUp on all ranks together
   */
  final MdResults run(RunLocation location, Consumer<OutputRow> listener) {
    OutputRow first = rowAfter(0);
    BlowUp.checkEnergy(first, first);
    listener.accept(first);
    var rows = new ArrayList<>(List.of(first));
    comm.barrier();
    clock.restart();
    double start = comm.time();
    while (step < setup.steps()) {
      OutputRow row = rowAfter(Math.min(setup.printRate(), setup.steps() - step));
      BlowUp.checkEnergy(first, row);
      listener.accept(row);
      rows.add(row);
    }
    double seconds = comm.allReduce(comm.time() - start, Reduction.MAX);
    var phases = new EnumMap<MdPhase, Statistics>(MdPhase.class);
    for (MdPhase phase : MdPhase.values()) {
      phases.put(phase, Statistics.of(comm.allGather(clock.seconds(phase))));
    }
    return new MdResults(setup, location, List.copyOf(rows), seconds, phases);
  }

  private OutputRow rowAfter(int steps) {
    double start = comm.time();
    advance(steps);
    double potential = potentialEnergy();
    clock.charge(MdPhase.FORCES);
    double kinetic = Atoms.kineticEnergy(momenta.array(), atoms.owned(), mass);
    double[] sums = {potential, kinetic, atoms.owned()};
    comm.allReduce(Span.of(sums), Reduction.SUM);
    clock.charge(MdPhase.REDUCTIONS);
    long count = (long) sums[2];
    double microseconds = MdResults.microseconds(comm.time() - start, steps, count);
    return new OutputRow(
        step, step * setup.dt(), sums[0] / sums[2], sums[1] / sums[2], microseconds, count);
  }

  /**
   * Takes steps, of which only the last has to compute energies. Collective.
   *
   * @throws BlowUp on all ranks together
   */
  abstract void advance(int steps);

  /**
   * Returns this rank's eV, with half of each pair that another rank or a periodic image shares.
   */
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
