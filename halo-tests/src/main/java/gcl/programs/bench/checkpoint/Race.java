package gcl.programs.bench.checkpoint;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.programs.StepTimer;
import gcl.programs.bench.Rounds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * A checkpoint and a plain write take turns. In the plain one each rank writes as many bytes as it
 * owns, straight from memory to one stretch of a new file, and syncs. Only the checkpoint's time
 * includes getting rid of its previous file.
 */
final class Race {
  private static final int WARM_UP_ROUNDS = 2;
  private static final int PIECE = 1 << 20;

  private Race() {}

  /** Returns the speeds of both in MB/s. */
  static Rounds run(Communicator comm, Path stem, int cells, Axis split, int count) {
    Path saved = stem.resolveSibling(stem.getFileName() + ".nc");
    int[] ranks = {1, 1, 1};
    ranks[split.index()] = comm.size();
    var timer = new StepTimer(comm);
    var rounds = new Rounds();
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
          rounds.add(megabytes / ours, megabytes / plain);
        }
      }
    } finally {
      delete(comm, stem);
      delete(comm, saved);
    }
    return rounds;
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
