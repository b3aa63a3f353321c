package gcl.programs.md;

import gcl.launch.output.Json;
import gcl.launch.output.JsonFile;
import gcl.programs.Median;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The runs of {@code gcl bench md}, and what is reported of them. */
final class Laps {
  /**
   * One run.
   *
   * @param wall seconds from start to end
   * @param microseconds for an atom and step; ours is the median row's, which leaves out warming up
   */
  record Lap(double wall, double microseconds) {}

  final List<Lap> ours = new ArrayList<>();

  /** Ours on ten times the atoms. */
  final List<Lap> larger = new ArrayList<>();

  private final Map<Double, List<Lap>> lammps = new LinkedHashMap<>();

  List<Lap> ofLammps(double skin) {
    return lammps.computeIfAbsent(skin, _ -> new ArrayList<>());
  }

  void report(Optional<JsonFile> file) {
    var programs = new Json();
    System.out.println("program                   wall s   (least - most)   us per atom and step");
    row("gcl md", ours, programs);
    lammps.forEach((skin, laps) -> row("LAMMPS, skin " + skin, laps, programs));
    row("gcl md, 10 x the atoms", larger, programs);
    double best =
        lammps.values().stream().mapToDouble(laps -> median(laps, Lap::wall)).min().orElseThrow();
    double speed = best / median(ours, Lap::wall);
    double growth = median(larger, Lap::microseconds) / median(ours, Lap::microseconds);
    System.out.printf(
        Locale.ROOT,
        "%nIn wall time gcl md has %.2f times the speed of the best LAMMPS.%n"
            + "At ten times the atoms, an atom's step costs %.2f times as much once warm.%n",
        speed,
        growth);
    Json json = new Json().put("programs", programs).put("speed", speed).put("growth", growth);
    file.ifPresent(to -> to.write(json));
  }

  private static void row(String name, List<Lap> laps, Json programs) {
    var walls = laps.stream().mapToDouble(Lap::wall).summaryStatistics();
    double wall = median(laps, Lap::wall);
    double microseconds = median(laps, Lap::microseconds);
    System.out.printf(
        Locale.ROOT,
        "%-24s %7.3f  %7.3f - %-7.3f %14.4f%n",
        name,
        wall,
        walls.getMin(),
        walls.getMax(),
        microseconds);
    programs.put(name, new Json().put("wall_seconds", wall).put("us_per_atom_step", microseconds));
  }

  private static double median(List<Lap> laps, ToDoubleFunction<Lap> figure) {
    return Median.of(laps.stream().mapToDouble(figure).toArray());
  }
}
