package gcl.programs.md;

import gcl.programs.RunLocation;
import gcl.programs.Statistics;
import gcl.programs.md.Stepper.MdPhase;
import java.util.List;
import java.util.Map;

/**
 * What a finished run has found.
 *
 * @param seconds the wall time of all steps, without the setting up
 * @param phases the seconds that the ranks spent in each
 */
record MdResults(
    MdSetup setup,
    RunLocation location,
    List<OutputRow> rows,
    double seconds,
    Map<MdPhase, Statistics> phases) {

  /** Returns the wall time for each of all atoms and each step, or 0 if there was no step. */
  double microsecondsPerAtomStep() {
    return microseconds(seconds, setup.steps(), setup.crystal().atoms());
  }

  static double microseconds(double seconds, int steps, long atoms) {
    return steps == 0 ? 0 : 1e6 * seconds / steps / (double) atoms;
  }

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
}
