package gcl.programs.bench.solver;

import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.Comparison;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;

/** {@code gcl bench heat}: a whole solver on threads, beside the same in C with MPI. */
public final class HeatCommand extends AbstractCommand {
  private static final Flag CELLS = BenchFlags.CELLS.withDefault(256);
  private static final Flag STEPS = HeatComparison.STEPS.withDefault(30);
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
    int size = arguments.count(CELLS, Math.max(ranks, 2));
    var heat = new HeatComparison(ranks, size, arguments.count(STEPS), arguments.count(ROUNDS));
    var files = ResultFiles.of(arguments);
    HeatComparison.prepare(invocation);
    return invocation.inProcesses(ranks, () -> report(heat, compare(heat), files));
  }

  private static Map<Stepping, Comparison> compare(HeatComparison heat) {
    try (var builder = new CBuilder()) {
      return heat.run(builder, EnumSet.allOf(Stepping.class));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot run the C program", e);
    }
  }

  /** The plain loops have the row {@code heat}, and the top level of the JSON. */
  private static ExitStatus report(
      HeatComparison heat, Map<Stepping, Comparison> results, ResultFiles files) {
    var table = new ResultTable();
    Json json = Objects.requireNonNull(results.get(Stepping.LOOPS)).microseconds().json("us", "c");
    json.put("cells", heat.size()).put("ranks", heat.ranks());
    for (Map.Entry<Stepping, Comparison> result : results.entrySet()) {
      Stepping stepping = result.getKey();
      if (!result.getValue().sameBits()) {
        System.err.println("gcl: wrong bits from the " + stepping + ": the checksum is not C's");
        return ExitStatus.WRONG_RESULT;
      }
      table.put(
          stepping == Stepping.LOOPS ? "heat" : "heat, " + stepping,
          result.getValue().microseconds());
      if (stepping != Stepping.LOOPS) {
        json.put(stepping.toString(), result.getValue().microseconds().json("us", "c"));
      }
    }
    System.out.printf(
        "Microseconds for a step of %d^3 cells, with -n %d%n", heat.size(), heat.ranks());
    files.publish(table.textOfRounds("", "C with MPI"), json);
    return ExitStatus.SUCCESS;
  }
}
