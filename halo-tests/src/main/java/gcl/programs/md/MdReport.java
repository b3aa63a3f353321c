package gcl.programs.md;

import gcl.geometry.ProcessGrid;
import gcl.launch.output.Json;
import gcl.programs.RunLocation;
import gcl.programs.Statistics;
import gcl.programs.md.MdResults.OutputRow;
import gcl.programs.md.Stepper.MdPhase;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What is printed, and what {@code --json} writes. The rows have CoMD's columns. */
final class MdReport {
  private MdReport() {}

  static String header(MdSetup setup, RunLocation location) {
    Crystal crystal = setup.crystal();
    return String.format(
        Locale.ROOT,
        """
        Potential: %s; cutoff %.4f A, mass %.3f amu
        Atoms:     %d in %dx%dx%d FCC cells of %.4f A, at %s K, displaced by up to %s A
        Ranks:     %d as %s, on %s; device %s, mode %s
        Steps:     %d of %s fs

        #  Loop   Time(fs)       Total Energy   Potential Energy     Kinetic Energy  Temperature  (us/atom)      # Atoms
        """,
        setup.potential().name(),
        setup.potential().cutoff(),
        setup.potential().element().amu(),
        crystal.atoms(),
        crystal.nx(),
        crystal.ny(),
        crystal.nz(),
        crystal.lattice(),
        setup.temperature(),
        setup.displacement(),
        setup.grid().ranks(),
        setup.grid(),
        location.transport(),
        location.deviceName().isEmpty() ? location.device() : location.deviceName(),
        location.mode(),
        setup.steps(),
        setup.dt());
  }

  static String line(OutputRow row) {
    return String.format(
        Locale.ROOT,
        " %6d %10.2f %18.12f %18.12f %18.12f %12.4f %10.4f %12d",
        row.step(),
        row.time(),
        row.total(),
        row.potential(),
        row.kinetic(),
        row.temperature(),
        row.microseconds(),
        row.atoms());
  }

  /** Reads back what {@link #line} has made, and nothing else. */
  static Optional<OutputRow> row(String line) {
    if (!line.matches(" +\\d+( +-?\\d+\\.\\d+){6} +\\d+")) {
      return Optional.empty();
    }
    double[] v = Stream.of(line.strip().split(" +")).mapToDouble(Double::parseDouble).toArray();
    return Optional.of(new OutputRow((int) v[0], v[1], v[3], v[4], v[6], (long) v[7]));
  }

  static String closing(MdResults results) {
    var text = new Formatter(Locale.ROOT);
    text.format("\nSeconds in         least       mean       most   share\n");
    for (var phase : results.phases().entrySet()) {
      Statistics seconds = phase.getValue();
      double share = 100 * seconds.mean() / Math.max(results.seconds(), Double.MIN_NORMAL);
      text.format(
          "%-13s %10.4f %10.4f %10.4f %5.1f %%\n",
          name(phase.getKey()), seconds.min(), seconds.mean(), seconds.max(), share);
    }
    text.format(
        "\nAll steps took %.4f s, or %.4f us per atom and step. The total energy changed by %.2e eV per atom.\n",
        results.seconds(),
        results.microsecondsPerAtomStep(),
        results.rows().getLast().total() - results.rows().getFirst().total());
    return text.toString();
  }

  static Json json(MdResults results) {
    MdSetup setup = results.setup();
    Crystal crystal = setup.crystal();
    ProcessGrid grid = setup.grid();
    var phases = new Json();
    results.phases().forEach((phase, seconds) -> phases.put(name(phase), json(seconds)));
    Json json =
        new Json()
            .put("potential", setup.potential().name())
            .put("cells", List.of(crystal.nx(), crystal.ny(), crystal.nz()))
            .put("atoms", crystal.atoms())
            .put("ranks", grid.ranks())
            .put("process_grid", List.of(grid.x(), grid.y(), grid.z()));
    return results
        .location()
        .addTo(json)
        .put("rows", results.rows().stream().map(MdReport::json).toList())
        .put("last_row", json(results.rows().getLast()))
        .put("seconds", results.seconds())
        .put("us_per_atom_step", results.microsecondsPerAtomStep())
        .put("phase_seconds", phases);
  }

  private static Json json(OutputRow row) {
    return new Json()
        .put("step", row.step())
        .put("time", row.time())
        .put("total", row.total())
        .put("potential", row.potential())
        .put("kinetic", row.kinetic())
        .put("temperature", row.temperature())
        .put("us_per_atom_step", row.microseconds())
        .put("atoms", row.atoms());
  }

  private static Json json(Statistics seconds) {
    return new Json()
        .put("min", seconds.min())
        .put("mean", seconds.mean())
        .put("max", seconds.max());
  }

  private static String name(MdPhase phase) {
    return phase.name().toLowerCase(Locale.ROOT);
  }
}
