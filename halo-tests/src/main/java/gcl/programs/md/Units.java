package gcl.programs.md;

/** CoMD's constants, in fs, Å and eV. Newer values would change the energies' last digits. */
final class Units {
  static final double BOLTZMANN = 8.6173324e-5;
  static final double AMU = 103.64269190268675;
  static final double HARTREE = 27.21138505;
  static final double BOHR = 0.52917721092;

  private Units() {}
}
