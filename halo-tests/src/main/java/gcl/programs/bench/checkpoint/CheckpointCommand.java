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
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** {@code gcl bench checkpoint}. */
public final class CheckpointCommand implements Command {
  private static final int DEFAULT_RANKS = 2;
  private static final int DEFAULT_CELLS = 256;
  private static final int DEFAULT_TURNS = 9;

  private static final Flag CELLS =
      Flag.of("cells", "N", "the field has N x N x N doubles (default " + DEFAULT_CELLS + ")");
  private static final Flag TURNS =
      Flag.of("turns", "N", "how often to time each write (default " + DEFAULT_TURNS + ")");
  private static final Flag FOLDER =
      Flag.of("folder", "PATH", "where to write for a while (default: the current folder)");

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
    return List.of(CommonFlags.RANKS, CELLS, TURNS, FOLDER, CommonFlags.JSON);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int cells = arguments.integer(CELLS, 1).orElse(DEFAULT_CELLS);
    int turns = arguments.integer(TURNS, 1).orElse(DEFAULT_TURNS);
    Path folder = arguments.path(FOLDER).orElse(Path.of(""));
    Optional<JsonFile> json = JsonFile.of(arguments);
    return invocation.onRanks(
        invocation.ranks().orElse(DEFAULT_RANKS),
        comm -> {
          String name = comm.broadcast(0, "gcl-bench-" + UUID.randomUUID(), Codec.STRING);
          Map<String, Race.Result> results = new LinkedHashMap<>();
          for (Axis split : List.of(Axis.Z, Axis.Y, Axis.X)) {
            results.put(
                split.toString(), Race.run(comm, folder.resolve(name), cells, split, turns));
          }
          if (comm.rank() == 0) {
            print(comm, cells, results);
            json.ifPresent(file -> file.write(json(results)));
          }
          return ExitStatus.SUCCESS;
        });
  }

  private static void print(Communicator comm, int cells, Map<String, Race.Result> results) {
    System.out.printf("%d^3 doubles on %d ranks (%s)%n", cells, comm.size(), comm.transport());
    System.out.println("split  checkpoint MB/s  plain MB/s  ratio  (least to most)");
    results.forEach(
        (split, result) ->
            System.out.printf(
                Locale.ROOT,
                "%-5s  %15.0f  %10.0f  %5.2f  (%.2f to %.2f)%n",
                split,
                result.checkpoint(),
                result.plain(),
                result.ratio(),
                result.least(),
                result.most()));
  }

  private static Json json(Map<String, Race.Result> results) {
    var splits = new Json();
    results.forEach(
        (split, result) ->
            splits.put(
                split,
                new Json()
                    .put("checkpoint_mb_s", result.checkpoint())
                    .put("plain_mb_s", result.plain())
                    .put("ratio", result.ratio())));
    return new Json().put("splits", splits);
  }
}
