package gcl.programs.bench.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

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
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/** {@code gcl bench checkpoint}. */
public final class CheckpointCommand extends FileBenchmark {
  private static final int PIECE = 1 << 20;

  /** Creates the command. */
  public CheckpointCommand() {
    super(
        "bench checkpoint",
        "times a checkpoint beside a plain synced write of as many bytes",
        new Labels("MB/s of doubles", "split in ", "plain write", "splits", "mb_per_s", "plain"));
  }

  @Override
  void measure(Run run) {
    List.of(Axis.Z, Axis.Y, Axis.X).forEach(split -> compare(run, split));
  }

  /**
   * In the plain write each rank writes as many bytes as it owns, straight from memory to one
   * stretch of a new file, and syncs. Only the checkpoint's time includes getting rid of its
   * previous file.
   */
  private static void compare(Run run, Axis split) {
    Path saved = run.folder().resolve("checkpoint.nc");
    Path plain = run.folder().resolve("plain");
    try (Grid grid = run.cube(split).open(run.comm())) {
      DoubleField u = grid.doubles("u");
      var random = new SplittableRandom(run.comm().rank());
      u.allocated().forEach((i, j, k) -> u.set(i, j, k, random.nextDouble()));
      MemorySegment bytes = u.segment().asSlice(0, u.owned().cells() * Double.BYTES);
      long at = run.comm().exclusiveScan(bytes.byteSize(), Reduction.SUM);
      double megabytes = (double) u.domain().cells() * Double.BYTES / 1e6;
      run.compare(
          split.toString(),
          () -> megabytes / run.seconds(() -> Checkpoint.write(saved, Metadata.NONE, u)),
          () -> {
            double seconds = run.seconds(() -> write(plain, bytes, at));
            run.delete(plain);
            return megabytes / seconds;
          });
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
}
