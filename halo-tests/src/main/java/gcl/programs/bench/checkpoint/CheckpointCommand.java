package gcl.programs.bench.checkpoint;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.launch.output.JsonFile;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.Rounds;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** {@code gcl bench checkpoint}. */
public final class CheckpointCommand implements Command {

  private static final Flag CELLS = BenchFlags.CELLS.withDefault(256);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(9);
  private static final Flag FOLDER =
      Flag.of("folder", "DIR", "where to write for a while").withDefault("the current folder");

  /** Creates the command. */
  public CheckpointCommand() {}

  @Override
  public String name() {
    return "bench checkpoint";
  }

  @Override
  public String summary() {
    return "times a checkpoint beside a plain synced write of as many bytes";
  }

  @Override
  public List<Flag> flags() {
    return List.of(BenchFlags.RANKS, CELLS, ROUNDS, FOLDER, CommonFlags.JSON);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int cells = arguments.count(CELLS);
    int rounds = arguments.count(ROUNDS);
    Path folder = arguments.path(FOLDER).orElse(Path.of(""));
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new IllegalArgumentException(
          "%s is no writable folder; name one with %s".formatted(folder.toAbsolutePath(), FOLDER));
    }
    Optional<JsonFile> json = JsonFile.of(arguments);
    return invocation.onRanks(
        invocation.ranks(BenchFlags.RANKS),
        comm -> {
          String name = comm.broadcast(0, "gcl-bench-" + UUID.randomUUID(), Codec.STRING);
          Map<String, Rounds> results = new LinkedHashMap<>();
          for (Axis split : List.of(Axis.Z, Axis.Y, Axis.X)) {
            results.put(
                split.toString(), Race.run(comm, folder.resolve(name), cells, split, rounds));
          }
          if (comm.rank() == 0) {
            print(comm, cells, results);
            json.ifPresent(file -> file.write(json(results)));
          }
          return ExitStatus.SUCCESS;
        });
  }

  private static void print(Communicator comm, int cells, Map<String, Rounds> results) {
    System.out.printf(
        "MB/s for %d^3 doubles, with -n %d on %s%n", cells, comm.size(), comm.transport());
    System.out.println(Rounds.heading("plain write"));
    results.forEach((split, rounds) -> System.out.println(rounds.row("split in " + split)));
  }

  private static Json json(Map<String, Rounds> results) {
    var splits = new Json();
    results.forEach((split, rounds) -> splits.put(split, rounds.json("mb_per_s", "plain")));
    return new Json().put("splits", splits);
  }
}
