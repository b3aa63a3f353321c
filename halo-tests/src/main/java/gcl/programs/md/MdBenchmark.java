package gcl.programs.md;

import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.launch.output.JsonFile;
import gcl.launch.start.JavaProcess;
import gcl.launch.start.ShellCommand;
import gcl.os.LaunchedJob;
import gcl.programs.bench.Workshop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** Times {@code gcl md -e} and LAMMPS in turns, each from the start of its process to its end. */
public final class MdBenchmark implements Command {
  private static final Flag ROUNDS = Flag.of("rounds", "N", "runs of each program (default 5)");
  private static final String OURS = "gcl md";
  private static final String LARGER = "gcl md, 10 x the atoms";
  private static final String LAMMPS = "LAMMPS, skin ";

  /**
   * One run.
   *
   * @param wall seconds from start to end
   * @param microseconds for an atom and step; ours is the median row's, which leaves out warming up
   */
  private record Lap(double wall, double microseconds) {}

  /** Creates the command. */
  public MdBenchmark() {}

  @Override
  public String name() {
    return "bench md";
  }

  @Override
  public String summary() {
    return "times gcl md -e beside LAMMPS, and at ten times the atoms";
  }

  @Override
  public List<Flag> flags() {
    return List.of(
        CommonFlags.RANKS, Flags.NX, Flags.NY, Flags.NZ, Flags.STEPS, ROUNDS, CommonFlags.JSON);
  }

  @Override
  public boolean isOneJob() {
    return false;
  }

  @Override
  public int mostRanks(Invocation invocation) {
    return invocation.ranks().orElse(2);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int rounds = arguments.integer(ROUNDS, 1).orElse(5);
    Optional<JsonFile> json = JsonFile.of(arguments);
    int ranks = mostRanks(invocation);
    Arguments eam =
        arguments
            .without(ROUNDS)
            .without(CommonFlags.JSON)
            .without(CommonFlags.RANKS)
            .with(Flags.RANKS, Integer.toString(ranks))
            .with(Flags.EAM, "")
            .with(Flags.TABLE, "Cu_u6.eam")
            .with(Flags.STEPS, Integer.toString(arguments.integer(Flags.STEPS, 1).orElse(100)));
    PotentialChoice choice = PotentialChoice.of(eam, System.getenv());
    Setup setup = Setup.of(eam, choice.potential(), OptionalInt.empty());
    if (arguments.has(CommonFlags.DRY_RUN)) {
      return ExitStatus.of(ours(eam).run());
    }
    if (LaunchedJob.detect().isPresent()) {
      throw new IllegalArgumentException("bench md starts its own jobs; start it with no launcher");
    }
    Path program =
        Lammps.find()
            .orElseThrow(() -> new IllegalArgumentException("there is no lmp; install lammps"));
    try (var workshop = new Workshop()) {
      Path table = choice.folder().orElseThrow().resolve("Cu_u6.eam");
      report(race(new Lammps(program, workshop, setup, table), eam, rounds), json);
      return ExitStatus.SUCCESS;
    } catch (IOException e) {
      throw new UncheckedIOException("a run failed", e);
    }
  }

  private static Map<String, List<Lap>> race(Lammps lammps, Arguments eam, int rounds)
      throws IOException {
    Setup setup = lammps.setup();
    Crystal crystal = setup.crystal();
    Arguments larger =
        eam.with(Flags.NX, Long.toString(2L * crystal.nx()))
            .with(Flags.NY, Long.toString(2L * crystal.ny()))
            .with(Flags.NZ, Long.toString(Math.round(2.5 * crystal.nz())));
    Map<String, List<Lap>> laps = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      System.err.printf(Locale.ROOT, "round %d of %d%n", round + 1, rounds);
      double potential = runOurs(lammps.workshop(), eam, lapsOf(laps, OURS));
      for (double skin : Lammps.SKINS) {
        long start = System.nanoTime();
        double loop = lammps.loopSeconds(skin, potential);
        double microseconds = Results.microseconds(loop, setup.steps(), crystal.atoms());
        lapsOf(laps, LAMMPS + skin).add(new Lap(secondsSince(start), microseconds));
      }
      if (round == rounds / 2) { // long enough to need no repeats
        runOurs(lammps.workshop(), larger, lapsOf(laps, LARGER));
      }
    }
    return laps;
  }

  /** Adds a lap, and returns the potential energy of an atom at step 0. */
  private static double runOurs(Workshop workshop, Arguments arguments, List<Lap> laps)
      throws IOException {
    long start = System.nanoTime();
    String text = workshop.run(ours(arguments));
    double wall = secondsSince(start);
    List<Row> rows = text.lines().flatMap(line -> Report.row(line).stream()).toList();
    laps.add(new Lap(wall, median(rows.stream().skip(1).mapToDouble(Row::microseconds))));
    return rows.getFirst().potential();
  }

  private static ShellCommand ours(Arguments arguments) {
    var words = new ArrayList<>(List.of("md"));
    words.addAll(arguments.words());
    return JavaProcess.likeThis(words).command();
  }

  private static void report(Map<String, List<Lap>> laps, Optional<JsonFile> file) {
    var programs = new Json();
    System.out.println("program                   wall s   (least - most)   us per atom and step");
    laps.forEach(
        (name, own) -> {
          var walls = own.stream().mapToDouble(Lap::wall).summaryStatistics();
          double wall = median(own, Lap::wall);
          double microseconds = median(own, Lap::microseconds);
          System.out.printf(
              Locale.ROOT,
              "%-24s %7.3f  %7.3f - %-7.3f %14.4f%n",
              name,
              wall,
              walls.getMin(),
              walls.getMax(),
              microseconds);
          programs.put(name, Map.of("wall_seconds", wall, "us_per_atom_step", microseconds));
        });
    double best =
        Lammps.SKINS.stream()
            .mapToDouble(skin -> median(lapsOf(laps, LAMMPS + skin), Lap::wall))
            .min()
            .orElseThrow();
    double speed = best / median(lapsOf(laps, OURS), Lap::wall);
    double growth =
        median(lapsOf(laps, LARGER), Lap::microseconds)
            / median(lapsOf(laps, OURS), Lap::microseconds);
    System.out.printf(
        Locale.ROOT,
        "%nIn wall time gcl md has %.2f times the speed of the best LAMMPS.%n"
            + "At ten times the atoms, an atom's step costs %.2f times as much once warm.%n",
        speed,
        growth);
    file.ifPresent(
        json ->
            json.write(
                new Json().put("programs", programs).put("speed", speed).put("growth", growth)));
  }

  private static List<Lap> lapsOf(Map<String, List<Lap>> laps, String name) {
    return laps.computeIfAbsent(name, _ -> new ArrayList<>());
  }

  private static double median(List<Lap> laps, ToDoubleFunction<Lap> figure) {
    return median(laps.stream().mapToDouble(figure));
  }

  private static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static double secondsSince(long start) {
    return 1e-9 * (double) (System.nanoTime() - start);
  }
}
