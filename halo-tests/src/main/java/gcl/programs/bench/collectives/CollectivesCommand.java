package gcl.programs.bench.collectives;

import gcl.comm.Communicator;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.JsonFile;
import gcl.os.LaunchedJob;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code gcl bench collectives}. */
public final class CollectivesCommand implements Command {
  private static final int DEFAULT_RANKS = 2;
  private static final int DEFAULT_MILLIS = 300;

  private static final Flag OPERATION =
      Flag.of("operation", "NAME", "time just the operations whose names start with NAME");
  private static final Flag MILLIS =
      Flag.of("millis", "N", "how long to time each operation (default " + DEFAULT_MILLIS + ")");
  private static final Flag NO_PEERS = Flag.of("no-peers", "leave the C program out");
  private static final Flag C_TIMES =
      Flag.of(
          "c-times", "US,US", "C's round trip and all-reduce from another run, to compare with");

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
    return List.of(CommonFlags.RANKS, OPERATION, MILLIS, NO_PEERS, C_TIMES, CommonFlags.JSON);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int ranks = invocation.ranks().orElse(DEFAULT_RANKS);
    List<Operation> operations = chosen(arguments.text(OPERATION).orElse(""));
    double seconds = arguments.integer(MILLIS, 1).orElse(DEFAULT_MILLIS) / 1e3;
    Optional<JsonFile> json = JsonFile.of(arguments);
    Optional<PeerTimes> peer = peer(arguments, ranks, seconds);
    // Ranks that a launcher starts cannot start one themselves, so they are told C's times.
    return peer.map(times -> invocation.with(C_TIMES, times.toString()))
        .orElse(invocation)
        .onRanks(
            ranks,
            comm -> {
              var table =
                  new Table(comm.transport(), ranks, measure(comm, operations, seconds), peer);
              if (comm.rank() == 0) {
                System.out.print(table.text());
                json.ifPresent(file -> file.write(table.json()));
              }
              return ExitStatus.SUCCESS;
            });
  }

  private static Map<String, Double> measure(
      Communicator comm, List<Operation> operations, double seconds) {
    comm.spreadOverCores(); // as a launcher binds C's ranks
    var stopwatch = new Stopwatch(comm);
    Map<String, Double> times = new LinkedHashMap<>();
    for (Operation operation : operations) {
      Runnable once = operation.setUp().apply(comm);
      times.put(operation.name(), stopwatch.warmMicroseconds(once, seconds));
    }
    return times;
  }

  private static Optional<PeerTimes> peer(Arguments arguments, int ranks, double seconds) {
    Optional<String> given = arguments.text(C_TIMES);
    if (given.isPresent()) {
      return Optional.of(
          PeerTimes.parse(given.get())
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "%s is \"%s\"; set it to two times in microseconds, such as 0.5,1.2"
                              .formatted(C_TIMES, given.get()))));
    }
    boolean wanted = !arguments.has(NO_PEERS) && !arguments.has(CommonFlags.DRY_RUN);
    // More polling C ranks than cores would time the scheduler.
    boolean fits = ranks <= Runtime.getRuntime().availableProcessors();
    return wanted && fits && LaunchedJob.detect().isEmpty()
        ? CPeer.measure(ranks, seconds)
        : Optional.empty();
  }

  private static List<Operation> chosen(String start) {
    List<Operation> chosen =
        Operation.ALL.stream().filter(operation -> operation.name().startsWith(start)).toList();
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException(
          "%s is \"%s\"; set it to one of %s"
              .formatted(
                  OPERATION,
                  start,
                  String.join(", ", Operation.ALL.stream().map(Operation::name).toList())));
    }
    return chosen;
  }
}
