package gcl.programs.md;

/** Forces that come from pairs alone. */
final class LennardJonesForces extends Forces {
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
