package gcl.programs.md;

import static gcl.programs.StepTimer.secondsSince;

import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.launch.start.JavaProcess;
import gcl.launch.start.ShellCommand;
import gcl.programs.Statistics;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import gcl.programs.md.MdResults.OutputRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.DoubleStream;

/** Times {@code gcl md -e} and LAMMPS in turns, each from the start of its process to its end. */
public final class MdBenchmark extends AbstractCommand {
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(5);

  private static final String OURS = "gcl md";
  private static final String LARGER = "gcl md, 10 x the atoms";

  /** The seconds from a run's start to its end. */
  private static final String WALL = "wall_seconds";

  /**
   * The microseconds for an atom and step. Ours is the median row's, which leaves out warming up.
   */
  private static final String PER_ATOM = "us_per_atom_step";

  /** Creates the command. */
  public MdBenchmark() {
    super("bench md", "times gcl md -e beside LAMMPS, and at ten times the atoms");
  }

  @Override
  public List<Flag> flags() {
    return List.of(
        BenchFlags.RANKS,
        MdFlags.NX,
        MdFlags.NY,
        MdFlags.NZ,
        MdFlags.STEPS,
        MdFlags.FOLDER,
        ROUNDS,
        CommonFlags.JSON);
  }

  @Override
  public boolean isOneJob() {
    return false;
  }

  @Override
  public int mostRanks(Invocation invocation) {
    return invocation.ranks(BenchFlags.RANKS);
  }

  @Override
  public boolean heedsDevice() {
    return true;
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int rounds = arguments.count(ROUNDS);
    var files = ResultFiles.of(arguments);
    int ranks = mostRanks(invocation);
    Arguments eam =
        arguments
            .without(ROUNDS)
            .without(CommonFlags.JSON)
            .without(CommonFlags.RANKS)
            .with(MdFlags.RANKS, Integer.toString(ranks))
            .with(MdFlags.EAM, "")
            .with(MdFlags.TABLE, "Cu_u6.eam")
            .with(MdFlags.STEPS, Integer.toString(arguments.count(MdFlags.STEPS)));
    PotentialChoice choice = PotentialChoice.of(eam, System.getenv());
    MdSetup setup = MdSetup.of(eam, choice.potential(), OptionalInt.empty());
    if (arguments.has(CommonFlags.DRY_RUN)) {
      return ExitStatus.of(ours(eam).run());
    }
    invocation.requireNoLauncher();
    Path program =
        Lammps.find()
            .orElseThrow(() -> new IllegalArgumentException("there is no lmp; install lammps"));
    try (var builder = new CBuilder()) {
      Path table = choice.folder().orElseThrow().resolve("Cu_u6.eam");
      report(compare(new Lammps(program, builder, setup, table), eam, rounds), files);
      return ExitStatus.SUCCESS;
    } catch (IOException e) {
      throw new UncheckedIOException("a run failed", e);
    }
  }

  private static ResultTable compare(Lammps lammps, Arguments eam, int rounds) throws IOException {
    MdSetup setup = lammps.setup();
    Crystal crystal = setup.crystal();
    Arguments larger =
        eam.with(MdFlags.NX, Long.toString(2L * crystal.nx()))
            .with(MdFlags.NY, Long.toString(2L * crystal.ny()))
            .with(MdFlags.NZ, Long.toString(Math.round(2.5 * crystal.nz())));
    var table = new ResultTable();
    for (int round = 0; round < rounds; round++) {
      System.err.printf(Locale.ROOT, "round %d of %d%n", round + 1, rounds);
      double potential = runOurs(lammps.builder(), eam, table.row(OURS));
      for (double skin : Lammps.SKINS) {
        long start = System.nanoTime();
        double loop = lammps.loopSeconds(skin, potential);
        double microseconds = MdResults.microseconds(loop, setup.steps(), crystal.atoms());
        table
            .row(nameOfLammps(skin))
            .add(Map.of(WALL, secondsSince(start), PER_ATOM, microseconds));
      }
      if (round == rounds / 2) { // long enough to need no repeats
        runOurs(lammps.builder(), larger, table.row(LARGER));
      }
    }
    return table;
  }

  /** Adds a round, and returns the potential energy of an atom at step 0. */
  private static double runOurs(CBuilder builder, Arguments arguments, Row results)
      throws IOException {
    long start = System.nanoTime();
    String text = builder.run(ours(arguments));
    double wall = secondsSince(start);
    List<OutputRow> rows = text.lines().flatMap(line -> MdReport.row(line).stream()).toList();
    double[] perAtom = rows.stream().skip(1).mapToDouble(OutputRow::microseconds).toArray();
    results.add(Map.of(WALL, wall, PER_ATOM, Statistics.of(perAtom).median()));
    return rows.getFirst().potential();
  }

  private static ShellCommand ours(Arguments arguments) {
    var words = new ArrayList<>(List.of("md"));
    words.addAll(arguments.words());
    return JavaProcess.likeThis(words).command();
  }

  private static String nameOfLammps(double skin) {
    return "LAMMPS, skin " + skin;
  }

  private static void report(ResultTable table, ResultFiles files) {
    var text = new Formatter(Locale.ROOT);
    text.format("program                   wall s   (least - most)   us per atom and step%n");
    for (String name : table.rows().keySet()) {
      Statistics wall = table.row(name).statistics(WALL);
      text.format("%-24s %7.3f  %7.3f - %-7.3f", name, wall.median(), wall.min(), wall.max());
      text.format(" %14.4f%n", table.row(name).median(PER_ATOM));
    }
    DoubleStream lammps =
        Lammps.SKINS.stream().mapToDouble(skin -> table.row(nameOfLammps(skin)).median(WALL));
    double speed = lammps.min().orElseThrow() / table.row(OURS).median(WALL);
    double growth = table.row(LARGER).median(PER_ATOM) / table.row(OURS).median(PER_ATOM);
    text.format("%nIn wall time gcl md has %.2f times the speed of the best LAMMPS.%n", speed);
    text.format(
        "At ten times the atoms, an atom's step costs %.2f times as much once warm.%n", growth);
    Json programs =
        table.json(
            row -> new Json().put(WALL, row.median(WALL)).put(PER_ATOM, row.median(PER_ATOM)));
    Json json = new Json().put("programs", programs).put("speed", speed).put("growth", growth);
    files.publish(text.toString(), json);
  }
}
