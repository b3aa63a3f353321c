package gcl.programs.bench.files;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.launch.start.ScratchFolder;
import gcl.programs.StepTimer;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** A benchmark that times the library beside a peer, on a cube and in a folder of its own. */
abstract class FileBenchmark extends AbstractCommand {
  private static final int WARM_UP_ROUNDS = 2;

  private static final Flag CELLS = BenchFlags.CELLS.withDefault(256);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(9);
  private static final Flag FOLDER =
      Flag.of("folder", "DIR", "the folder for temporary files").withDefault("the current folder");

  /** How the figures are shown, in the table and in JSON. */
  record Labels(
      String heading, String rowPrefix, String peer, String rows, String unit, String peerKey) {}

  /** One run of the benchmark, as a rank sees it. */
  record Run(Communicator comm, Arguments arguments, Path folder, ResultTable table) {
    int cells() {
      return arguments.count(CELLS);
    }

    /** Returns the cube, with one ghost line and split along one axis. */
    GridSpec cube(Axis split) {
      int[] ranks = {1, 1, 1};
      ranks[split.index()] = comm.size();
      return Grid.of(cells(), cells(), cells()).halo(1).ranks(ranks);
    }

    /** Returns the slowest rank's seconds. Collective. */
    double seconds(Runnable work) {
      return new StepTimer(comm).batchSeconds(work, 1);
    }

    /** Has rank 0 delete a file that all ranks have finished with. */
    void delete(Path path) {
      try {
        if (comm.rank() == 0) {
          Files.delete(path);
        }
      } catch (IOException e) {
        throw new UncheckedIOException("cannot delete " + path, e);
      }
    }

    /** Adds a row of two figures, which are measured by turns. */
    void compare(String row, DoubleSupplier ours, DoubleSupplier peer) {
      for (int round = -WARM_UP_ROUNDS; round < arguments.count(ROUNDS); round++) {
        double first = ours.getAsDouble();
        double second = peer.getAsDouble();
        if (round >= 0) {
          table.row(row).add(first, second);
        }
      }
    }
  }

  private final Labels labels;

  FileBenchmark(String name, String summary, Labels labels, Flag... more) {
    super(
        name,
        summary,
        Stream.concat(
                Stream.of(BenchFlags.RANKS, CELLS, ROUNDS, FOLDER, CommonFlags.JSON),
                Stream.of(more))
            .toArray(Flag[]::new));
    this.labels = labels;
  }

  /** Fills the run's table. Collective. */
  abstract void measure(Run run);

  @Override
  public final ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int cells = arguments.count(CELLS);
    Path parent = arguments.path(FOLDER).orElse(Path.of("")).toAbsolutePath();
    if (!Files.isDirectory(parent) || !Files.isWritable(parent)) {
      throw new IllegalArgumentException(
          "%s is no writable folder; name one with %s".formatted(parent, FOLDER));
    }
    var files = ResultFiles.of(arguments);
    return invocation.onRanks(
        invocation.ranks(BenchFlags.RANKS),
        comm -> {
          var table = new ResultTable();
          try (ScratchFolder own =
              comm.rank() == 0 ? new ScratchFolder(parent, "gcl-bench-") : null) {
            String folder =
                comm.broadcast(0, own == null ? "" : own.path().toString(), Codec.STRING);
            measure(new Run(comm, arguments, Path.of(folder), table));
            comm.barrier();
          } catch (IOException e) {
            throw new UncheckedIOException("cannot use a folder in " + parent, e);
          }
          if (comm.rank() == 0) {
            System.out.printf(
                "%s, for %d^3 cells with -n %d on %s%n",
                labels.heading, cells, comm.size(), comm.transport());
            files.publish(
                table.textOfRounds(labels.rowPrefix, labels.peer),
                new Json()
                    .put(labels.rows, table.json(row -> row.json(labels.unit, labels.peerKey))));
          }
          return ExitStatus.SUCCESS;
        });
  }
}
