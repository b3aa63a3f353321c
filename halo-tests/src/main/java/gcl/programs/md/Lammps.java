package gcl.programs.md;

import gcl.launch.start.SearchPath;
import gcl.programs.bench.CBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** LAMMPS on the proxy's own job: the same lattice, table, temperature, steps and process grid. */
record Lammps(Path program, CBuilder builder, MdSetup setup, Path table) {
  /** That of its own EAM benchmark, and a thinner one that suits a cold crystal. */
  static final List<Double> SKINS = List.of(1.0, 0.6);

  /** Its splines and constants differ a little from CoMD's. */
  private static final double TOLERANCE = 1e-2;

  private static final Pattern LOOP =
      Pattern.compile("Loop time of (\\S+) on (\\d+) procs for (\\d+) steps with (\\d+) atoms");
  private static final Pattern ENERGY = Pattern.compile("(?m)^\\s*0\\s+(-?\\d+\\.\\d+)\\s");

  static Optional<Path> find() {
    return Stream.of("lmp", "lmp_mpi").flatMap(name -> SearchPath.find(name).stream()).findFirst();
  }

  /** Runs it once, and checks that it did the job whose energy at step 0 is {@code potential}. */
  double loopSeconds(double skin, double potential) throws IOException {
    Path input = builder.unpack(Lammps.class, "in.eam");
    int ranks = setup.grid().ranks();
    String text = builder.launch(ranks, program, flags(skin, input));
    Matcher loop = LOOP.matcher(text);
    Matcher energy = ENERGY.matcher(text);
    boolean same =
        loop.find()
            && energy.find()
            && Integer.parseInt(loop.group(2)) == ranks
            && Integer.parseInt(loop.group(3)) == setup.steps()
            && Long.parseLong(loop.group(4)) == setup.crystal().atoms()
            && Math.abs(Double.parseDouble(energy.group(1)) - potential) < TOLERANCE;
    if (!same) {
      throw new IOException("LAMMPS did another job; is the launcher its MPI's? It said: " + text);
    }
    return Double.parseDouble(loop.group(1));
  }

  private List<String> flags(double skin, Path input) {
    // The suffix takes the tuned twin of each style, where the build has one.
    var flags = new ArrayList<>(List.of("-suffix", "opt", "-log", "none", "-nocite"));
    flags.addAll(List.of("-in", input.toString()));
    Map.of(
            "grid", setup.grid().toString().replace('x', ' '),
            "lattice", setup.crystal().lattice(),
            "nx", setup.crystal().nx(),
            "ny", setup.crystal().ny(),
            "nz", setup.crystal().nz(),
            "table", '"' + table.toString() + '"',
            "kelvin", setup.temperature(),
            "skin", skin,
            "steps", setup.steps())
        .forEach((name, value) -> flags.addAll(List.of("-var", name, value.toString())));
    return flags;
  }
}
