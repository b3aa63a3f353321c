package gcl.programs.bench.collectives;

import static java.util.stream.Collectors.joining;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.memory.ScalarType;
import gcl.programs.StepTimer;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.CPeer;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** {@code gcl bench collectives}. */
public final class CollectivesCommand extends AbstractCommand {

  private static final Flag ONLY =
      Flag.of("only", "NAME", "time just the operations whose names start with NAME");
  private static final Flag MILLIS = BenchFlags.MILLIS.withDefault(300);
  static final CPeer PEER =
      new CPeer(
          CollectivesCommand.class,
          List.of(
              TimedOperation.ROUND_TRIP,
              TimedOperation.ALL_REDUCE,
              TimedOperation.LONG_ROUND_TRIP));

  /** Creates the command. */
  public CollectivesCommand() {
    super(
        "bench collectives",
        "times each operation of the communicator",
        BenchFlags.RANKS,
        ONLY,
        MILLIS,
        CPeer.NO_PEERS,
        CPeer.C_TIMES,
        CommonFlags.JSON);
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
            report(comm, table, files);
          }
          return ExitStatus.SUCCESS;
        });
  }

  private static void report(Communicator comm, ResultTable table, ResultFiles files) {
    System.out.printf(
        "Microseconds for one operation, with -n %d on %s%n", comm.size(), comm.transport());
    Json json = new Json().put("transport", comm.transport()).put("ranks", comm.size());
    json.put("operations", table.json(row -> row.json("us", "c")));
    files.publish(table.textOfOneRound("operation"), json);
  }

  private static List<TimedOperation> chosen(String start) {
    List<TimedOperation> chosen =
        TimedOperation.ALL.stream()
            .filter(operation -> operation.name().startsWith(start))
            .toList();
    if (chosen.isEmpty()) {
      String names = TimedOperation.ALL.stream().map(TimedOperation::name).collect(joining(", "));
      throw new IllegalArgumentException(
          "%s is \"%s\"; set it to one of %s".formatted(ONLY, start, names));
    }
    return chosen;
  }

  /**
   * One thing to time.
   *
   * @param name ends in the bytes of one rank's part, where there are any
   * @param setUp allocates a rank's buffers, and returns what does the operation once
   */
  record TimedOperation(String name, Function<Communicator, Runnable> setUp) {
    static final String ROUND_TRIP = "round-trip-8";
    static final String LONG_ROUND_TRIP = "round-trip-32M";
    static final String ALL_REDUCE = "all-reduce-8";

    private static final int MIB = (1 << 20) / Double.BYTES;

    static final List<TimedOperation> ALL =
        List.of(
            new TimedOperation(ROUND_TRIP, comm -> roundTrip(comm, 1)),
            new TimedOperation(ALL_REDUCE, comm -> () -> comm.allReduce(1.0, Reduction.SUM)),
            new TimedOperation("barrier", comm -> comm::barrier),
            new TimedOperation("round-trip-1M", comm -> roundTrip(comm, MIB)),
            new TimedOperation(LONG_ROUND_TRIP, comm -> roundTrip(comm, 32 * MIB)),
            inPlace("all-reduce-1M", MIB, (comm, data) -> comm.allReduce(data, Reduction.SUM)),
            inPlace("reduce-8", 1, (comm, data) -> comm.reduce(0, data, Reduction.SUM)),
            new TimedOperation("min-location-8", comm -> () -> comm.minLocation(comm.rank())),
            inPlace("scan-8", 1, (comm, data) -> comm.scan(data, Reduction.SUM)),
            inPlace("broadcast-8", 1, (comm, data) -> comm.broadcast(0, data)),
            inPlace("broadcast-1M", MIB, (comm, data) -> comm.broadcast(0, data)),
            blocks("gather-8", (comm, own, all) -> comm.gather(0, own, all)),
            blocks("scatter-8", (comm, own, all) -> comm.scatter(0, all, own)),
            blocks("all-gather-8", Communicator::allGather),
            new TimedOperation(
                "all-gather-string", comm -> () -> comm.allGather("one rank", Codec.STRING)),
            new TimedOperation("all-to-all-8", TimedOperation::allToAll),
            new TimedOperation("duplicate", comm -> () -> comm.duplicate().close()));

    private interface OnBlocks {
      void run(Communicator comm, Span own, Span all);
    }

    /** Between ranks 0 and 1, by the very calls that the C peer makes. One rank talks to itself. */
    static Runnable roundTrip(Communicator comm, int count) {
      Span out = doubles(count);
      Span in = doubles(count);
      int peer = Math.min(1, comm.size() - 1);
      return switch (comm.rank()) {
        case 0 ->
            () -> {
              Request answer = comm.startReceive(peer, 0, in);
              comm.startSend(peer, 0, out).await();
              answer.await();
            };
        case 1 ->
            () -> {
              comm.startReceive(0, 0, in).await();
              comm.startSend(0, 0, in).await();
            };
        default -> () -> {};
      };
    }

    private static Runnable allToAll(Communicator comm) {
      Span out = doubles(comm.size());
      Span in = doubles(comm.size());
      return () -> comm.allToAll(out, in);
    }

    private static TimedOperation inPlace(
        String name, int count, BiConsumer<Communicator, Span> call) {
      return new TimedOperation(
          name,
          comm -> {
            Span data = doubles(count);
            return () -> call.accept(comm, data);
          });
    }

    private static TimedOperation blocks(String name, OnBlocks call) {
      return new TimedOperation(
          name,
          comm -> {
            Span own = doubles(1);
            Span all = doubles(comm.size());
            return () -> call.run(comm, own, all);
          });
    }

    private static Span doubles(long count) {
      return Span.of(Arena.ofAuto().allocate(count * Double.BYTES, 128), ScalarType.DOUBLE);
    }
  }
}
