package gcl.programs.md;

import gcl.particle.ParticleAttribute;
import gcl.particle.ParticleExchange;
import gcl.particle.Particles;
import gcl.programs.PhaseClock;
import gcl.programs.md.Potential.Eam;
import gcl.programs.md.Stepper.MdPhase;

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
  private final PhaseClock<MdPhase> clock;
  private double[] densityBySlot = {};
  private double[] derivativeBySlot = {};

  EamForces(Eam potential, Neighbours neighbours, Particles atoms, PhaseClock<MdPhase> clock) {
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
    clock.charge(MdPhase.FORCES);
    halo.exchange();
    clock.charge(MdPhase.HALO);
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

  /**
   * What a step needs of rho(r) and phi(r), up to the cutoff. This is the tuned twin of {@link
   * Table}: each interval's polynomials are multiplied out in r, and lie side by side.
   */
  static final class RadialTerms {
    private final double perSpacing;

    /** For each interval, rho's coefficients of 1, r and r². */
    private final double[] densities;

    /** For each interval, the coefficients of 1 and r in phi' and then in rho'. */
    private final double[] slopes;

    RadialTerms(Eam eam) {
      perSpacing = 1 / eam.density().spacing();
      int intervals = (int) (eam.cutoff() * perSpacing) + 2;
      densities = new double[3 * intervals];
      slopes = new double[4 * intervals];
      double[] pair = eam.pair().padded();
      double[] density = eam.density().padded();
      for (int i = 0; i < intervals; i++) {
        int point = Math.min(i, eam.density().size());
        addValue(density, point, 3 * i);
        addSlope(pair, point, 4 * i);
        addSlope(density, point, 4 * i + 2);
      }
    }

    /** Returns rho(r). */
    double density(double r) {
      int at = 3 * (int) (r * perSpacing);
      return densities[at] + r * (densities[at + 1] + r * densities[at + 2]);
    }

    /** Returns (phi'(r) + weight rho'(r)) / r. */
    double slopeOverDistance(double r, double weight) {
      int at = 4 * (int) (r * perSpacing);
      double constant = slopes[at] + weight * slopes[at + 2];
      return constant * (1 / r) + (slopes[at + 1] + weight * slopes[at + 3]);
    }

    private void addValue(double[] padded, int i, int at) {
      double linear = 0.5 * (padded[i + 2] - padded[i]);
      double quadratic = 0.5 * (padded[i + 2] + padded[i] - 2 * padded[i + 1]);
      densities[at] = padded[i + 1] + i * (i * quadratic - linear);
      densities[at + 1] = (linear - 2.0 * i * quadratic) * perSpacing;
      densities[at + 2] = quadratic * perSpacing * perSpacing;
    }

    private void addSlope(double[] padded, int i, int at) {
      double here = 0.5 * perSpacing * (padded[i + 2] - padded[i]);
      double rise = 0.5 * perSpacing * (padded[i + 3] - padded[i + 1]) - here;
      slopes[at] = here - i * rise;
      slopes[at + 1] = rise * perSpacing;
    }
  }
}
