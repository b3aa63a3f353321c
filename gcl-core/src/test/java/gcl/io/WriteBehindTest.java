package gcl.io;

import static gcl.io.Jobs.failsAlike;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.comm.Communicator;
import gcl.error.FileException;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.io.WatchedDisk.Action;
import gcl.io.WatchedDisk.Watcher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Output that is written behind the solver. {@link KillTest} stops it at every change. */
public class WriteBehindTest {
  /** Each of four ranks writes some blocks. */
  private static final GridSpec GRID = Grid.of(131, 67, 161).halo(1).ranks(2, 1, 2);

  @TempDir Path folder;

  @Test
  void recordsAreCopiedAtOnceAndCountedWhenAllRanksHaveWritten() {
    World.run(4, comm -> onFourRanks(comm, folder));
  }

  @Test
  void aFailureComesAtTheNextCallAndTakesTheRecordBack() {
    World.run(4, comm -> failOnFourRanks(comm, folder));
  }

  /** The last rank's disk stands still until the test lets it go. */
  public static void onFourRanks(Communicator comm, Path folder) {
    Path path = folder.resolve("behind.nc");
    var released = new CompletableFuture<Boolean>();
    try (Grid grid = GRID.open(comm)) {
      DoubleField u = grid.doubles("u");
      try (NetcdfWriter out = open(u, path, _ -> released.join())) {
        Values.fill(1, u);
        out.append(1);
        Values.fill(2, u);
        assertThat(out.records()).isEqualTo(1);
        assertThat(records(u, path)).isZero();
        released.complete(true);
        while (records(u, path) == 0) { // with no call of the writer
          comm.barrier();
        }
        out.append(2);
        Checkpoint.write(folder.resolve("behind-state.nc"), Metadata.NONE, u);
        assertThat(records(u, path)).isEqualTo(2);
        Values.fill(3, u);
        out.append(3);
      }
      assertThat(records(u, path)).isEqualTo(3);
    }
  }

  /** The last rank's disk is full at times. */
  public static void failOnFourRanks(Communicator comm, Path folder) {
    Path path = folder.resolve("failing.nc");
    var isFull = new AtomicBoolean();
    Watcher disk =
        _ -> {
          if (isFull.getAndSet(false)) {
            throw new IOException("No space left");
          }
        };
    try (Grid grid = GRID.open(comm)) {
      DoubleField u = grid.doubles("u");
      NetcdfWriter out = open(u, path, disk);
      Values.fill(1, u);
      out.append(1);
      out.flush();
      long length = path.toFile().length();
      comm.barrier();
      Values.fill(2, u);
      Runnable checkpoint = () -> Checkpoint.write(folder.resolve("never.nc"), Metadata.NONE, u);
      for (Runnable next :
          List.<Runnable>of(() -> out.append(3), checkpoint, out::flush, out::close)) {
        isFull.set(true);
        out.append(2);
        failsAlike(comm, FileException.class, next::run, "\"No space left\" on rank 3");
        assertThat(out.records()).isEqualTo(1);
        assertThat(path.toFile().length()).isEqualTo(length);
        assertThat(records(u, path)).isEqualTo(1);
      }
      assertThat(folder.resolve("never.nc")).doesNotExist();
      try (NetcdfWriter again = NetcdfWriter.to(path).fields(u).resume()) {
        again.append(2);
      }
      assertThat(records(u, path)).isEqualTo(2);
    }
  }

  @Test
  void aRankThatThrowsAloneClosesWithoutTheOthersAndKeepsItsError() {
    for (int failing : new int[] {0, 3}) {
      Path path = folder.resolve(failing + ".nc");
      assertThatThrownBy(
              () ->
                  Jobs.onGrid(
                      4,
                      GRID,
                      grid -> {
                        DoubleField u = grid.doubles("u");
                        try (NetcdfWriter out = open(u, path, _ -> {})) {
                          Values.fill(1, u);
                          out.append(1);
                          if (grid.communicator().rank() == failing) {
                            throw new ArithmeticException("the solver's own");
                          }
                          grid.communicator().barrier();
                        }
                      }))
          .hasMessageContaining("the solver's own");
      Jobs.onGrid(4, GRID, grid -> assertThat(records(grid.doubles("u"), path)).isEqualTo(1));
    }
  }

  @Test
  void aWriterThatIsLeftOpenStillWritesOrFailsTheJob() {
    Path path = folder.resolve("open.nc");
    Consumer<Watcher> job =
        disk ->
            Jobs.onGrid(
                4,
                GRID,
                grid -> {
                  DoubleField u = grid.doubles("u");
                  Values.fill(1, u);
                  open(u, path, disk).append(1);
                });
    job.accept(_ -> {});
    Jobs.onGrid(4, GRID, grid -> assertThat(records(grid.doubles("u"), path)).isEqualTo(1));
    assertThatThrownBy(
            () ->
                job.accept(
                    _ -> {
                      throw new IOException("No space left");
                    }))
        .hasMessageContaining("No space left");
  }

  /** Shows the last rank's writes to {@code disk}. */
  private static NetcdfWriter open(DoubleField u, Path path, Watcher disk) {
    Watcher ofWrites =
        change -> {
          if (change.action() == Action.WRITE) {
            disk.before(change);
          }
        };
    boolean isLast = u.grid().communicator().rank() == 3;
    return NetcdfWriter.to(isLast ? WatchedDisk.watch(path, ofWrites) : path)
        .fields(u)
        .writeBehind()
        .create();
  }

  /** Checks every record that a reader sees, and returns their number. */
  private static long records(DoubleField like, Path path) {
    try (NetcdfReader in = NetcdfReader.open(like.grid().communicator(), path);
        DoubleField read = like.grid().doubles("read")) {
      for (int record = 0; record < in.records(); record++) {
        Values.poison(read);
        in.variable("u").at("time", record).readInto(read);
        Values.check(record + 1, read);
      }
      return in.records();
    }
  }
}
