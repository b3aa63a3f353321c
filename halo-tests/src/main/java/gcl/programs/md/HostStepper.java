package gcl.programs.md;

import gcl.comm.Communicator;
import gcl.particle.ParticleExchange;
import gcl.programs.md.Forces.LennardJonesForces;
import gcl.programs.md.Potential.Eam;
import gcl.programs.md.Potential.LennardJones;

/** Steps on the CPU. Atoms change owners only when the neighbour lists are built again. */
final class HostStepper extends Stepper {

  private final ParticleExchange halo;
  private final Neighbours neighbours;
  private final Forces forces;
  private double[] positionsAtBuild = {};

  HostStepper(Communicator comm, MdSetup setup) {
    super(comm, setup);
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
  void advance(int steps) {
    for (int n = 0; n < steps; n++) {
      step++;
      forces.kick(momenta.array(), setup.dt() / 2);
      double square = drift();
      clock.charge(MdPhase.INTEGRATION);
      double farthest = rootOfGreatest(square);
      BlowUp.checkMove(step, farthest, setup.potential());
      if (farthest > Neighbours.SKIN / 2) {
        rebuild();
      } else {
        halo.exchange();
        clock.charge(MdPhase.HALO);
      }
      computeForces();
      forces.kick(momenta.array(), setup.dt() / 2);
      clock.charge(MdPhase.INTEGRATION);
    }
  }

  @Override
  double potentialEnergy() {
    return forces.energy();
  }

  private void rebuild() {
    atoms.migrate();
    atoms.findGhosts(neighbours.reach(), atoms.positions());
    clock.charge(MdPhase.HALO);
    neighbours.build(atoms);
    positionsAtBuild = Forces.zeroed(positionsAtBuild, 3 * atoms.owned());
    System.arraycopy(atoms.positions().array(), 0, positionsAtBuild, 0, 3 * atoms.owned());
    clock.charge(MdPhase.NEIGHBOURS);
  }

  private void computeForces() {
    neighbours.update(atoms.positions().array());
    forces.compute();
    clock.charge(MdPhase.FORCES);
  }

  /** Moves the atoms on, and returns the square of the farthest move since the lists' build. */
  private double drift() {
    double[] positions = atoms.positions().array();
    double[] p = momenta.array();
    double factor = setup.dt() / mass;
    double farthest = 0;
    for (int atom = 0, owned = atoms.owned(); atom < owned; atom++) {
      farthest = Math.max(farthest, drift(atom, positions, p, factor));
    }
    return farthest;
  }

  private double drift(int atom, double[] positions, double[] p, double factor) {
    double x = positions[3 * atom] += factor * p[3 * atom];
    double y = positions[3 * atom + 1] += factor * p[3 * atom + 1];
    double z = positions[3 * atom + 2] += factor * p[3 * atom + 2];
    return Neighbours.square(x, y, z, positionsAtBuild, atom);
  }
}
