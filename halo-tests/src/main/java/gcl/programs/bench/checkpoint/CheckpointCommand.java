package gcl.programs.bench.checkpoint;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.programs.StepTimer;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;

/** {@code gcl bench checkpoint}. */
public final class CheckpointCommand extends AbstractCommand {
  private static final int WARM_UP_ROUNDS = 2;
  private static final int PIECE = 1 << 20;

  private static final Flag CELLS = BenchFlags.CELLS.withDefault(256);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(9);
  private static final Flag FOLDER =
      Flag.of("folder", "DIR", "where to write for a while").withDefault("the current folder");

  /** Creates the command. */
  public CheckpointCommand() {
    super(
        "bench checkpoint",
        "times a checkpoint beside a plain synced write of as many bytes",
        BenchFlags.RANKS,
        CELLS,
        ROUNDS,
        FOLDER,
        CommonFlags.JSON);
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
    var files = ResultFiles.of(arguments);
    return invocation.onRanks(
        invocation.ranks(BenchFlags.RANKS),
        comm -> {
          String name = comm.broadcast(0, "gcl-bench-" + UUID.randomUUID(), Codec.STRING);
          var table = new ResultTable();
          for (Axis split : List.of(Axis.Z, Axis.Y, Axis.X)) {
            compare(comm, folder.resolve(name), cells, split, rounds, table.row(split.toString()));
          }
          if (comm.rank() == 0) {
            System.out.printf(
                "MB/s for %d^3 doubles, with -n %d on %s%n", cells, comm.size(), comm.transport());
            Json splits = table.json(row -> row.json("mb_per_s", "plain"));
            files.publish(
                table.textOfRounds("split in ", "plain write"), new Json().put("splits", splits));
          }
          return ExitStatus.SUCCESS;
        });
  }

  /**
   * Adds the MB/s of a checkpoint and a plain write, which take turns. In the plain one each rank
   * writes as many bytes as it owns, straight from memory to one stretch of a new file, and syncs.
   * Only the checkpoint's time includes getting rid of its previous file.
   */
  private static void compare(
      Communicator comm, Path stem, int cells, Axis split, int count, Row row) {
    Path saved = stem.resolveSibling(stem.getFileName() + ".nc");
    int[] ranks = {1, 1, 1};
    ranks[split.index()] = comm.size();
    var timer = new StepTimer(comm);

    try (Grid grid = Grid.of(cells, cells, cells).halo(1).ranks(ranks).open(comm)) {
      DoubleField u = grid.doubles("u");
      var random = new SplittableRandom(comm.rank());
      u.allocated().forEach((i, j, k) -> u.set(i, j, k, random.nextDouble()));
      MemorySegment bytes = u.segment().asSlice(0, u.owned().cells() * Double.BYTES);
      long at = comm.exclusiveScan(bytes.byteSize(), Reduction.SUM);
      double megabytes = (double) u.domain().cells() * Double.BYTES / 1e6;
      for (int round = -WARM_UP_ROUNDS; round < count; round++) {
        Metadata scalars = Metadata.of("step", round);
        double ours = timer.batchSeconds(() -> Checkpoint.write(saved, scalars, u), 1);
        double plain = timer.batchSeconds(() -> write(stem, bytes, at), 1);
        delete(comm, stem);
        if (round >= 0) {
          row.add(megabytes / ours, megabytes / plain);
        }
      }
    } finally {
      delete(comm, stem);
      delete(comm, saved);
    }
  }

  private static void write(Path path, MemorySegment bytes, long at) {
    try (FileChannel file = FileChannel.open(path, CREATE, WRITE)) {
      for (long done = 0; done < bytes.byteSize(); ) {
        long length = Math.min(PIECE, bytes.byteSize() - done);
        done += file.write(bytes.asSlice(done, length).asByteBuffer(), at + done);
      }
      file.force(false);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + path, e);
    }
  }

  private static void delete(Communicator comm, Path path) {
    try {
      if (comm.rank() == 0) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot delete " + path, e);
    }
  }
}
