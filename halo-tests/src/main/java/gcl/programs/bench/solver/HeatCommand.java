package gcl.programs.bench.solver;

import gcl.World;
import gcl.internal.os.LaunchedJob;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.solver.Heat.HeatResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code gcl bench heat}: a whole solver on threads, beside the same in C with MPI. */
public final class HeatCommand extends AbstractCommand {

  /** C fuses multiplications with additions, and sums in another order. */
  private static final double TOLERANCE = 1e-9;

  private static final Pattern PRINTED = Pattern.compile("(?m)^heat ([0-9.e+-]+) ([0-9.e+-]+)$");

  private static final Flag CELLS = BenchFlags.CELLS.withDefault(256);
  private static final Flag STEPS = Flag.of("steps", "N", "the steps of one round").withDefault(30);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(9);

  /** Creates the command. */
  public HeatCommand() {
    super(
        "bench heat",
        "times the heat example beside the same solver in C with MPI",
        BenchFlags.RANKS,
        CELLS,
        STEPS,
        ROUNDS,
        CommonFlags.JSON);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int ranks = invocation.ranks(BenchFlags.RANKS);
    var heat = new Heat(arguments.count(CELLS, Math.max(ranks, 2)), arguments.count(STEPS));
    int rounds = arguments.count(ROUNDS);
    var files = ResultFiles.of(arguments);
    if (!invocation.onThreads() || LaunchedJob.detect().isPresent()) {
      throw new IllegalArgumentException(
          "bench heat starts C's MPI job itself, which a rank of one cannot; run it with --transport=threads and no launcher");
    }
    return invocation.inProcesses(ranks, () -> compare(heat, ranks, rounds, files));
  }

  private static ExitStatus compare(Heat heat, int ranks, int count, ResultFiles files) {

    var table = new ResultTable();
    try (var builder = new CBuilder()) {
      Path program =
          builder.build(
              builder.unpack(HeatCommand.class, "heat.c"), List.of("-O3", "-march=native", "-lm"));
      inJava(heat, ranks); // for the JIT
      for (int round = 0; round < count; round++) {
        HeatResult ours = inJava(heat, ranks);
        HeatResult theirs = inC(builder, program, heat, ranks);
        if (!(Math.abs(ours.norm() - theirs.norm()) <= TOLERANCE * ours.norm())) {
          System.err.printf("gcl: the norm is %s, but C's is %s%n", ours.norm(), theirs.norm());
          return ExitStatus.WRONG_RESULT;
        }
        table.row("heat").add(ours.microseconds(), theirs.microseconds());
      }
    } catch (IOException e) {
      throw new UncheckedIOException("the C program cannot be had: " + e.getMessage(), e);
    }
    System.out.printf("Microseconds for a step of %d^3 cells, with -n %d%n", heat.size(), ranks);
    Json json = table.row("heat").json("us", "c").put("cells", heat.size()).put("ranks", ranks);
    files.publish(table.textOfRounds("", "C with MPI"), json);
    return ExitStatus.SUCCESS;
  }

  /** A job for each round, so that no waiting rank takes a core from C. */
  private static HeatResult inJava(Heat heat, int ranks) {
    var result = new AtomicReference<>(new HeatResult(0, 0));
    World.run(
        ranks,
        comm -> {
          comm.spreadOverCores(); // as a launcher binds C's ranks
          result.set(heat.run(comm));
        });
    return Objects.requireNonNull(result.get());
  }

  private static HeatResult inC(CBuilder builder, Path program, Heat heat, int ranks)
      throws IOException {
    String output =
        builder.launch(ranks, program, List.of("" + ranks, "" + heat.size(), "" + heat.steps()));
    Matcher line = PRINTED.matcher(output);
    if (!line.find()) {
      throw new IOException("it printed no time: " + output);
    }
    return new HeatResult(Double.parseDouble(line.group(1)), Double.parseDouble(line.group(2)));
  }
}
