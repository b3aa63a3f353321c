package gcl.programs.md;

import gcl.programs.md.MdResults.OutputRow;
import java.io.Serial;
import java.util.Locale;

/** The integration has gone unstable. All ranks find that out together, and rank 0 says so. */
final class BlowUp extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  private BlowUp(int step, String symptom) {
    super(
        "the run blew up at step %d: %s; lower the time step -D, the temperature -T or the displacement -r, and check the lattice constant -l"
            .formatted(step, symptom));
  }

  /**
   * Throws if atoms jump past each other's range.
   *
   * @param distance the farthest that any rank's atom has moved since the neighbour lists were made
   */
  static void checkMove(int step, double distance, Potential potential) {
    if (!Double.isFinite(distance)) {
      throw new BlowUp(step, "an atom's position is no finite number");
    }
    if (distance > potential.cutoff()) {
      throw new BlowUp(
          step,
          String.format(
              Locale.ROOT,
              "an atom jumped %.3g A, beyond the cutoff of %.3g A",
              distance,
              potential.cutoff()));
    }
  }

  /** Throws if the total energy has drifted by more than there was at first, and at least 1 eV. */
  static void checkEnergy(OutputRow first, OutputRow now) {
    if (!Double.isFinite(now.total())) {
      throw new BlowUp(now.step(), "the energy is no finite number");
    }
    double scale = Math.max(1, Math.abs(first.potential()) + first.kinetic());
    if (Math.abs(now.total() - first.total()) > scale) {
      throw new BlowUp(
          now.step(),
          String.format(
              Locale.ROOT,
              "the total energy went from %.4g to %.4g eV per atom",
              first.total(),
              now.total()));
    }
  }
}
