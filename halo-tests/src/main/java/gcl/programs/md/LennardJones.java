package gcl.programs.md;

/** The 12-6 pair potential. Its energy is shifted to zero at the cutoff; its force is not. */
record LennardJones(double sigma, double epsilon) implements Potential {
  static final LennardJones COPPER = new LennardJones(2.315, 0.167);

  @Override
  public String name() {
    return "Lennard-Jones, sigma " + sigma + " A, epsilon " + epsilon + " eV";
  }

  @Override
  public Element element() {
    return Element.COPPER;
  }

  @Override
  public double cutoff() {
    return 2.5 * sigma;
  }

  /** Returns a pair's energy, given its squared distance. */
  double energy(double square) {
    return unshifted(square) - unshifted(cutoff() * cutoff());
  }

  /** Returns the slope of a pair's energy divided by its distance, given the squared distance. */
  double slopeOverDistance(double square) {
    double inverse = 1 / square;
    double second = sigma * sigma * inverse;
    double sixth = second * second * second;
    return 24 * epsilon * inverse * sixth * (1 - 2 * sixth);
  }

  private double unshifted(double square) {
    double second = sigma * sigma / square;
    double sixth = second * second * second;
    return 4 * epsilon * sixth * (sixth - 1);
  }
}
