package gcl.programs.md;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.particle.ParticleAttribute;
import gcl.particle.ParticleExchange;
import gcl.particle.Particles;
import gcl.programs.PhaseClock;
import gcl.programs.md.Forces.LennardJonesForces;
import gcl.programs.md.Potential.Eam;
import gcl.programs.md.Potential.LennardJones;
import gcl.programs.md.Stepper.Phase;

/** Steps on the CPU. Atoms change owners only when the neighbour lists are built again. */
final class HostStepper implements Stepper {
  private final Communicator comm;
  private final MdSetup setup;
  private final PhaseClock<Phase> clock;
  private final double mass;
  private final Particles atoms;
  private final ParticleAttribute<double[]> momenta;
  private final ParticleExchange halo;
  private final Neighbours neighbours;
  private final Forces forces;
  private double[] positionsAtBuild = {};
  private int step;

  HostStepper(Communicator comm, MdSetup setup, PhaseClock<Phase> clock) {
    this.comm = comm;
    this.setup = setup;
    this.clock = clock;

    mass = setup.potential().element().mass();
    atoms = Atoms.box(setup, comm);
    momenta = atoms.doubles("momentum", 3);
    halo = ParticleExchange.plan(atoms.positions());
    neighbours = new Neighbours(atoms, setup.potential().cutoff(), setup.crystal().density());
    forces =
        switch (setup.potential()) {
          case LennardJones potential -> new LennardJonesForces(potential, neighbours);
          case Eam potential -> new EamForces(potential, neighbours, atoms, clock);
        };
    Atoms.fill(atoms, momenta, setup);
    rebuild();
    computeForces();
  }

  @Override
  public void advance(int steps) {
    for (int n = 0; n < steps; n++) {
      step++;
      forces.kick(momenta.array(), setup.dt() / 2);
      double moved = drift();
      clock.charge(Phase.INTEGRATION);
      double farthest = comm.allReduce(moved, Reduction.MAX);
      clock.charge(Phase.REDUCTIONS);
      BlowUp.checkMove(step, farthest, setup.potential());
      if (farthest > Neighbours.SKIN / 2) {
        rebuild();
      } else {
        halo.exchange();
        clock.charge(Phase.HALO);
      }
      computeForces();
      forces.kick(momenta.array(), setup.dt() / 2);
      clock.charge(Phase.INTEGRATION);
    }
  }

  @Override
  public LocalSums totals() {
    double potential = forces.energy();
    clock.charge(Phase.FORCES);
    double kinetic = Atoms.kineticEnergy(momenta.array(), atoms.owned(), mass);
    return new LocalSums(potential, kinetic, atoms.owned());
  }

  @Override
  public void close() {
    atoms.close();
  }

  private void rebuild() {
    atoms.migrate();
    atoms.findGhosts(neighbours.reach(), atoms.positions());
    clock.charge(Phase.HALO);
    neighbours.build(atoms);
    positionsAtBuild = Forces.zeroed(positionsAtBuild, 3 * atoms.owned());
    System.arraycopy(atoms.positions().array(), 0, positionsAtBuild, 0, 3 * atoms.owned());
    clock.charge(Phase.NEIGHBOURS);
  }

  private void computeForces() {
    neighbours.update(atoms.positions().array());
    forces.compute();
    clock.charge(Phase.FORCES);
  }

  /** Moves the atoms on, and returns the farthest that one has come since the lists were built. */
  private double drift() {
    double[] positions = atoms.positions().array();
    double[] p = momenta.array();
    double factor = setup.dt() / mass;
    double farthest = 0;
    for (int atom = 0, owned = atoms.owned(); atom < owned; atom++) {
      farthest = Math.max(farthest, drift(atom, positions, p, factor));
    }
    // MPI's maximum may drop a NaN.
    return Double.isNaN(farthest) ? Double.POSITIVE_INFINITY : Math.sqrt(farthest);
  }

  private double drift(int atom, double[] positions, double[] p, double factor) {
    double x = positions[3 * atom] += factor * p[3 * atom];
    double y = positions[3 * atom + 1] += factor * p[3 * atom + 1];
    double z = positions[3 * atom + 2] += factor * p[3 * atom + 2];
    return Neighbours.square(x, y, z, positionsAtBuild, atom);
  }
}
