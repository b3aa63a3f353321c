package gcl.programs.md;

/**
 * What a potential says of its atoms.
 *
 * @param amu the mass in atomic units
 * @param lattice the lattice constant in Å
 * @param structure such as {@code FCC}
 */
record Element(double amu, double lattice, String structure) {
  static final Element COPPER = new Element(63.55, 3.615, "FCC");

  /** Returns the mass in eV fs²/Å². */
  double mass() {
    return amu * Units.AMU;
  }
}
