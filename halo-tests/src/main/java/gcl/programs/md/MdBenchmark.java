package gcl.programs.md;

import static gcl.programs.StepTimer.secondsSince;

import gcl.internal.os.LaunchedJob;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.JsonFile;
import gcl.launch.start.JavaProcess;
import gcl.launch.start.ShellCommand;
import gcl.programs.Median;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.CBuilder;
import gcl.programs.md.Laps.Lap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/** Times {@code gcl md -e} and LAMMPS in turns, each from the start of its process to its end. */
public final class MdBenchmark implements Command {
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(5);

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
    Optional<JsonFile> json = JsonFile.of(arguments);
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
    if (LaunchedJob.detect().isPresent()) {
      throw new IllegalArgumentException("bench md starts its own jobs; start it with no launcher");
    }
    Path program =
        Lammps.find()
            .orElseThrow(() -> new IllegalArgumentException("there is no lmp; install lammps"));
    try (var builder = new CBuilder()) {
      Path table = choice.folder().orElseThrow().resolve("Cu_u6.eam");
      compare(new Lammps(program, builder, setup, table), eam, rounds).report(json);
      return ExitStatus.SUCCESS;
    } catch (IOException e) {
      throw new UncheckedIOException("a run failed", e);
    }
  }

  private static Laps compare(Lammps lammps, Arguments eam, int rounds) throws IOException {
    MdSetup setup = lammps.setup();
    Crystal crystal = setup.crystal();
    Arguments larger =
        eam.with(MdFlags.NX, Long.toString(2L * crystal.nx()))
            .with(MdFlags.NY, Long.toString(2L * crystal.ny()))
            .with(MdFlags.NZ, Long.toString(Math.round(2.5 * crystal.nz())));
    var laps = new Laps();
    for (int round = 0; round < rounds; round++) {
      System.err.printf(Locale.ROOT, "round %d of %d%n", round + 1, rounds);
      double potential = runOurs(lammps.builder(), eam, laps.ours);
      for (double skin : Lammps.SKINS) {
        long start = System.nanoTime();
        double loop = lammps.loopSeconds(skin, potential);
        double microseconds = MdResults.microseconds(loop, setup.steps(), crystal.atoms());
        laps.ofLammps(skin).add(new Lap(secondsSince(start), microseconds));
      }
      if (round == rounds / 2) { // long enough to need no repeats
        runOurs(lammps.builder(), larger, laps.larger);
      }
    }
    return laps;
  }

  /** Adds a lap, and returns the potential energy of an atom at step 0. */
  private static double runOurs(CBuilder builder, Arguments arguments, List<Lap> laps)
      throws IOException {
    long start = System.nanoTime();
    String text = builder.run(ours(arguments));
    double wall = secondsSince(start);
    List<OutputRow> rows = text.lines().flatMap(line -> MdReport.row(line).stream()).toList();
    laps.add(
        new Lap(
            wall, Median.of(rows.stream().skip(1).mapToDouble(OutputRow::microseconds).toArray())));
    return rows.getFirst().potential();
  }

  private static ShellCommand ours(Arguments arguments) {
    var words = new ArrayList<>(List.of("md"));
    words.addAll(arguments.words());
    return JavaProcess.likeThis(words).command();
  }
}
