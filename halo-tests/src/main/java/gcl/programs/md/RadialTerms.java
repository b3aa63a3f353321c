package gcl.programs.md;

/**
 * What a step needs of rho(r) and phi(r), up to the cutoff. This is the tuned twin of {@link
 * Table}: each interval's polynomials are multiplied out in r, and lie side by side.
 */
final class RadialTerms {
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
