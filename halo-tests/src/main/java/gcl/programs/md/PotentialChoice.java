package gcl.programs.md;

import gcl.launch.flags.Arguments;
import gcl.launch.flags.Flag;
import gcl.programs.md.Potential.Eam;
import gcl.programs.md.Potential.Element;
import gcl.programs.md.Potential.LennardJones;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The potential that the flags ask for.
 *
 * @param folder the one in which its table was found, if it has one
 * @param notices what the user is to be told of the choice
 */
record PotentialChoice(Potential potential, Optional<Path> folder, List<String> notices) {
  private static final String VARIABLE = "LAMMPS_POTENTIALS";
  private static final Path DEBIAN_FOLDER = Path.of("/usr/share/lammps/potentials");

  /** The default tables. CoMD and LAMMPS each have a name for Mishin's. */
  private static final Map<TableFormat, List<String>> DEFAULTS =
      Map.of(
          TableFormat.FUNCFL, List.of("Cu_u6.eam"),
          TableFormat.SETFL, List.of("Cu01.eam.alloy", "Cu_mishin1.eam.alloy"));

  static PotentialChoice of(Arguments arguments, Map<String, String> environment) {
    Optional<String> named = arguments.text(MdFlags.TABLE);
    TableFormat format =
        arguments
            .choice(MdFlags.FORMAT, TableFormat.class)
            .orElse(TableFormat.ofName(named.orElse("")));
    if (!arguments.has(MdFlags.EAM)) {
      Optional<Flag> idle =
          arguments.lastOf(MdFlags.FOLDER, MdFlags.TABLE, MdFlags.FORMAT, MdFlags.ELEMENT);
      List<String> notices = idle.map(flag -> flag + " has no effect without -e").stream().toList();
      return new PotentialChoice(LennardJones.COPPER, Optional.empty(), notices);
    }
    Optional<String> element = arguments.text(MdFlags.ELEMENT);
    if (element.isPresent() && format == TableFormat.FUNCFL) {
      throw new IllegalArgumentException(
          MdFlags.ELEMENT + " picks from a setfl or fs table; name one with -p, or leave it out");
    }
    List<String> names = named.map(List::of).orElse(DEFAULTS.getOrDefault(format, List.of()));
    if (names.isEmpty()) {
      throw new IllegalArgumentException(
          "there is no default table for -t %s; name one with -p".formatted(format));
    }
    List<Path> folders = folders(arguments, environment);
    for (Path folder : folders) {
      for (String name : names) {
        if (Files.exists(folder.resolve(name))) {
          Eam eam = format.read(folder.resolve(name).normalize(), element);
          return new PotentialChoice(eam, Optional.of(folder.toAbsolutePath()), List.of());
        }
      }
    }
    String missing = missing(names.getFirst(), folders);
    if (named.isPresent() || element.isPresent()) {
      throw new IllegalArgumentException(missing + "; correct -p, or give its folder with -d");
    }
    String notice =
        missing
            + ", so a built-in copper potential takes its place and the energies are not CoMD's;"
            + " install lammps-data, or give the table's folder with -d";
    return new PotentialChoice(BuiltInCopper.potential(), Optional.empty(), List.of(notice));
  }

  private static List<Path> folders(Arguments arguments, Map<String, String> environment) {
    if (arguments.has(MdFlags.FOLDER)) {
      return arguments.path(MdFlags.FOLDER).stream().toList();
    }
    var folders = new ArrayList<>(List.of(Path.of("pots")));
    if (arguments.has(MdFlags.TABLE)) {
      folders.add(Path.of("."));
    }
    for (String folder : environment.getOrDefault(VARIABLE, "").split(":", -1)) {
      if (!folder.isBlank()) {
        folders.add(Path.of(folder));
      }
    }
    folders.add(DEBIAN_FOLDER);
    return folders;
  }

  private static String missing(String name, List<Path> folders) {
    String places = folders.stream().map(Path::toString).collect(Collectors.joining(", "));
    return "there is no table " + name + (Path.of(name).isAbsolute() ? "" : " in " + places);
  }

  /**
   * Copper in the second-moment tight-binding model, with the constants of F. Cleri and V. Rosato,
   * Phys. Rev. B 48, 22 (1993). They fitted them with five shells of neighbours, so here both
   * exponentials fade out between the fifth shell and the sixth.
   */
  static final class BuiltInCopper {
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
}
