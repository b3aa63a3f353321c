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
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * A checkpoint and a plain write take turns. In the plain one each rank writes as many bytes as it
 * owns, straight from memory to one stretch of a new file, and syncs. Only the checkpoint's time
 * includes getting rid of its previous file.
 */
final class Race {
  private static final int WARM_UP_TURNS = 2;
  private static final int PIECE = 1 << 20;

  /** Medians: speeds in MB/s, and the ratio of the two within a turn, with its range. */
  record Result(double checkpoint, double plain, double ratio, double least, double most) {}

  private Race() {}

  static Result run(Communicator comm, Path stem, int cells, Axis split, int turns) {
    Path saved = stem.resolveSibling(stem.getFileName() + ".nc");
    int n = comm.size();
    var ranks = new int[] {split.pick(n, 1, 1), split.pick(1, n, 1), split.pick(1, 1, n)};
    double[] ours = new double[turns];
    double[] plain = new double[turns];
    try (Grid grid = Grid.of(cells, cells, cells).halo(1).ranks(ranks).open(comm)) {
      DoubleField u = grid.doubles("u");
      var random = new SplittableRandom(comm.rank());
      u.allocated().forEach((i, j, k) -> u.set(i, j, k, random.nextDouble()));
      MemorySegment bytes = u.segment().asSlice(0, u.owned().cells() * Double.BYTES);
      long at = comm.exclusiveScan(bytes.byteSize(), Reduction.SUM);
      double megabytes = (double) u.domain().cells() * Double.BYTES / 1e6;
      for (int turn = -WARM_UP_TURNS; turn < turns; turn++) {
        Metadata scalars = Metadata.of("step", turn);
        int slot = Math.max(turn, 0);
        ours[slot] = megabytes / seconds(comm, () -> Checkpoint.write(saved, scalars, u));
        plain[slot] = megabytes / seconds(comm, () -> write(stem, bytes, at));
        delete(comm, stem);
      }
    } finally {
      delete(comm, stem);
      delete(comm, saved);
    }
    double[] ratios = new double[turns];
    Arrays.setAll(ratios, turn -> ours[turn] / plain[turn]);
    Arrays.sort(ours);
    Arrays.sort(plain);
    Arrays.sort(ratios);
    int middle = turns / 2;
    return new Result(ours[middle], plain[middle], ratios[middle], ratios[0], ratios[turns - 1]);
  }

  private static double seconds(Communicator comm, Runnable work) {
    comm.barrier();
    double start = comm.time();
    work.run();
    return comm.allReduce(comm.time() - start, Reduction.MAX);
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
