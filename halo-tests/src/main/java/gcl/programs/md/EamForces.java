package gcl.programs.md;

import gcl.particle.ParticleAttribute;
import gcl.particle.ParticleExchange;
import gcl.particle.Particles;
import gcl.programs.PhaseClock;
import gcl.programs.md.Stepper.Phase;

/**
 * Embedded-atom forces. A pair's force depends on F'(rho) of both its atoms, so that is computed
 * first, and crosses to the ghosts in the middle of the step.
 */
final class EamForces extends Forces {
  private final Table pair;
  private final RadialTerms terms;
  private final Table embedding;
  private final ParticleAttribute<double[]> derivative;
  private final ParticleExchange halo;
  private final PhaseClock<Phase> clock;
  private double[] densityBySlot = {};
  private double[] derivativeBySlot = {};

  EamForces(Eam potential, Neighbours neighbours, Particles atoms, PhaseClock<Phase> clock) {
    super(neighbours);
    this.pair = potential.pair();
    this.terms = new RadialTerms(potential);
    this.embedding = potential.embedding();
    this.derivative = atoms.doubles("embedding derivative", 1);
    this.halo = ParticleExchange.plan(derivative);
    this.clock = clock;
  }

  @Override
  void prepare() {
    int size = neighbours.size();
    densityBySlot = zeroed(densityBySlot, size);
    derivativeBySlot = zeroed(derivativeBySlot, size);
    embed(size, derivative.array());
    clock.charge(Phase.FORCES);
    halo.exchange();
    clock.charge(Phase.HALO);
    gather(size, derivative.array());
  }

  @Override
  double slopeOverDistance(int slot, int other, double distance) {
    return terms.slopeOverDistance(distance, derivativeBySlot[slot] + derivativeBySlot[other]);
  }

  @Override
  double pairEnergy(double distance) {
    return pair.value(distance);
  }

  @Override
  double ownEnergy(int slot) {
    return embedding.value(densityBySlot[slot]);
  }

  private void embed(int size, double[] derivatives) {
    for (int slot = 0; slot < size; slot++) {
      derivatives[neighbours.atom(slot)] = embed(slot);
    }
  }

  /** Returns F'(rho). The earlier slots have added their part of rho, so this completes it. */
  private double embed(int slot) {
    int[] partners = neighbours.partners();
    double[] densities = densityBySlot;
    double[] distances = neighbours.distances();
    double sum = densities[slot];
    for (int n = neighbours.start(slot), end = neighbours.start(slot + 1); n < end; n++) {
      double part = terms.density(distances[n]);
      sum += part;
      densities[partners[n]] += part;
    }
    densities[slot] = Math.max(0, sum);
    return embedding.slope(densities[slot]);
  }

  private void gather(int size, double[] derivatives) {
    for (int slot = 0; slot < size; slot++) {
      derivativeBySlot[slot] = derivatives[neighbours.atom(slot)];
    }
  }
}
