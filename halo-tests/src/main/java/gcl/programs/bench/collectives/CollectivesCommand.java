package gcl.programs.bench.collectives;

import gcl.comm.Communicator;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.programs.StepTimer;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.CPeer;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import java.util.List;

/** {@code gcl bench collectives}. */
public final class CollectivesCommand implements Command {

  private static final Flag ONLY =
      Flag.of("only", "NAME", "time just the operations whose names start with NAME");
  private static final Flag MILLIS = BenchFlags.MILLIS.withDefault(300);
  private static final CPeer PEER =
      new CPeer(
          CollectivesCommand.class, List.of(TimedOperation.ROUND_TRIP, TimedOperation.ALL_REDUCE));

  /** Creates the command. */
  public CollectivesCommand() {}

  @Override
  public String name() {
    return "bench collectives";
  }

  @Override
  public String summary() {
    return "times each operation of the communicator";
  }

  @Override
  public List<Flag> flags() {
    return List.of(BenchFlags.RANKS, ONLY, MILLIS, CPeer.NO_PEERS, CPeer.C_TIMES, CommonFlags.JSON);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int ranks = invocation.ranks(BenchFlags.RANKS);
    List<TimedOperation> operations = chosen(arguments.text(ONLY).orElse(""));
    double seconds = arguments.count(MILLIS) / 1e3;
    var files = ResultFiles.of(arguments);
    return PEER.onRanks(
        invocation,
        ranks,
        seconds,
        (comm, inC) -> {
          var timer = new StepTimer(comm);
          var table = new ResultTable();
          for (TimedOperation operation : operations) {
            Runnable once = operation.setUp().apply(comm);
            table.addOnce(operation.name(), timer.warmBatchedMicros(once, seconds), inC);
          }
          if (comm.rank() == 0) {
            report(comm, table, !inC.isEmpty(), files);
          }
          return ExitStatus.SUCCESS;
        });
  }

  private static void report(
      Communicator comm, ResultTable table, boolean withC, ResultFiles files) {
    System.out.printf(
        "Microseconds for one operation, with -n %d on %s%n", comm.size(), comm.transport());
    Json json = new Json().put("transport", comm.transport()).put("ranks", comm.size());
    json.put("operations", table.json(row -> row.json("us", "c")));
    files.publish(table.textOfOneRound("operation", withC), json);
  }

  private static List<TimedOperation> chosen(String start) {
    List<TimedOperation> chosen =
        TimedOperation.ALL.stream()
            .filter(operation -> operation.name().startsWith(start))
            .toList();
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException(
          "%s is \"%s\"; set it to one of %s"
              .formatted(
                  ONLY,
                  start,
                  String.join(
                      ", ", TimedOperation.ALL.stream().map(TimedOperation::name).toList())));
    }
    return chosen;
  }
}
