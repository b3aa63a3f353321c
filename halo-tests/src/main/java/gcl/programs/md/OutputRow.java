package gcl.programs.md;

/**
 * The state of all atoms after a step. Energies are in eV per atom.
 *
 * @param time in fs
 * @param microseconds the wall time since the row before, for each of all atoms and each step
 */
record OutputRow(
    int step, double time, double potential, double kinetic, double microseconds, long atoms) {
  double total() {
    return potential + kinetic;
  }

  double temperature() {
    return kinetic / (1.5 * Units.BOLTZMANN);
  }
}
