package gcl.programs.md;

/**
 * Copper in the second-moment tight-binding model, with the constants of F. Cleri and V. Rosato,
 * Phys. Rev. B 48, 22 (1993). They fitted them with five shells of neighbours, so here both
 * exponentials fade out between the fifth shell and the sixth.
 */
final class BuiltInCopper {
  static final String NAME = "EAM, built-in analytic copper of Cleri and Rosato (1993)";

  private static final double A = 0.0855;
  private static final double XI = 1.224;
  private static final double P = 10.960;
  private static final double Q = 2.278;
  private static final double NEAREST = 2.556;

  private static final double FIFTH_SHELL = Math.sqrt(5) * NEAREST;
  private static final double CUTOFF = Math.sqrt(6) * NEAREST;

  /** Five times the density of the perfect crystal. */
  private static final double DENSEST = 115;

  private static final int POINTS = 5000;

  private BuiltInCopper() {}

  static Eam potential() {
    return new Eam(
        NAME,
        Element.COPPER,
        CUTOFF,
        Table.of(r -> 2 * A * decay(P, r), POINTS, CUTOFF),
        Table.of(r -> XI * XI * decay(2 * Q, r), POINTS, CUTOFF),
        Table.of(rho -> -Math.sqrt(rho), POINTS, DENSEST).extrapolated());
  }

  private static double decay(double rate, double r) {
    double t = Math.clamp((r - FIFTH_SHELL) / (CUTOFF - FIFTH_SHELL), 0, 1);
    double fade = 1 - t * t * t * (10 - 15 * t + 6 * t * t);
    return fade * Math.exp(-rate * (r / NEAREST - 1));
  }
}
