package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.error.FileException;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.io.WatchedDisk.Action;
import gcl.io.WatchedDisk.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who reads and writes a file, how much, and in what pieces. */
class AggregatorsTest {
  private static final int BLOCK = 1 << 20;

  /** A header is read a few times, in pieces of at most this size. */
  private static final int HEADER = 16 << 10;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"200, 8, 1, 1", "200, 1, 8, 1", "200, 1, 1, 8", "200, 2, 2, 2", "40, 8, 1, 1"})
  void aRankReadsLittleMoreThanItsShare(int nx, int inX, int inY, int inZ) {
    Path path = folder.resolve("a.nc");
    Jobs.onGrid(
        8,
        Grid.of(nx, 67, 61).halo(1).ranks(inX, inY, inZ),
        grid -> {
          DoubleField u = grid.doubles("u");
          Values.fill(1, u);
          NetcdfWriter.to(path).constant(u, Metadata.NONE).create().close();
          Values.poison(u);
          List<Change> reads = reads(grid, path, variable -> variable.readInto(u));
          Values.check(1, u);
          assertThat(bytes(reads)).isLessThan(path.toFile().length() / 8 * 11 / 10);
          assertThat(reads).hasSizeLessThan(4);
        });
  }

  /** Past sixteen to a block, pieces go through other ranks, and past 256 through two. */
  @ParameterizedTest
  @CsvSource({"40, 1, 1, 160", "9, 4, 2, 160", "20, 15, 1, 1"})
  @Tag("long")
  void manyRanksWriteTheSameBytesAndFewOfThemSync(int inX, int inY, int inZ, int nz) {
    Set<Integer> syncing = ConcurrentHashMap.newKeySet();
    GridSpec spec = Grid.of(83, 31, nz);
    for (GridSpec split : List.of(spec, spec.ranks(inX, inY, inZ))) {
      int ranks = split.equals(spec) ? 1 : inX * inY * inZ;
      Jobs.onGrid(
          ranks,
          split,
          grid -> {
            DoubleField u = grid.doubles("u");
            Values.fill(1, u);
            Path path = folder.resolve(ranks == 1 ? "one.nc" : "many.nc");
            int rank = grid.communicator().rank();
            Checkpoint.write(WatchedDisk.watch(path, _ -> syncing.add(rank)), Metadata.NONE, u);
          });
    }
    assertThat(folder.resolve("many.nc")).hasSameBinaryContentAs(folder.resolve("one.nc"));
    assertThat(syncing).hasSizeLessThanOrEqualTo(4);
  }

  @Test
  void aWindowIsReadWithoutTheRestOfItsRows() {
    Path path = folder.resolve("a.nc");
    World.run(
        3,
        comm -> {
          try (Grid globe = Grid.of(2000, 300).open(comm);
              Grid region = Grid.of(150, 300).ranks(3, 1).open(comm)) {
            DoubleField u = globe.doubles("u");
            u.owned().forEach((i, j, _) -> u.set(i, j, i + 2000 * j));
            NetcdfWriter.to(path).constant(u, Metadata.NONE).create().close();
            DoubleField part = region.doubles("part");
            List<Change> reads = reads(region, path, v -> v.range("x", 700, 850).readInto(part));
            part.owned()
                .forEach((i, j, _) -> assertThat(part.get(i, j)).isEqualTo(700 + i + 2000 * j));
            assertThat(bytes(reads)).isLessThan(2 * part.owned().cells() * Double.BYTES);
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"2, 7, 1, 1, 0 4", "2, 1, 1, 7, 0 4", "1, 2, 1, 2, 0", "3, 1, 3, 2, 0 2 4"})
  void onlyAggregatorsTouchTheValuesInWholeAlignedBlocks(
      String setting, int inX, int inY, int inZ, String aggregators) {
    Path path = folder.resolve("a.nc");
    gcl.internal.runtime.Jobs.onThreads(
        inX * inY * inZ,
        Settings.load().with(Setting.AGGREGATORS, setting, "the test"),
        comm -> {
          boolean isAggregator = List.of(aggregators.split(" ")).contains(comm.rank() + "");
          try (Grid grid = Grid.of(131, 67, 161).ranks(inX, inY, inZ).open(comm)) {
            DoubleField u = grid.doubles("u");
            GridField surface = grid.field("surface").axes(X, Y).components(3).shorts();
            Values.fill(1, u, surface);
            List<Change> writes = new ArrayList<>();
            Checkpoint.write(
                WatchedDisk.watch(path, change -> writes.add(change)), Metadata.NONE, u, surface);
            writes.removeIf(each -> each.action() != Action.WRITE || each.bytes() < HEADER);
            assertThat(writes.isEmpty()).isNotEqualTo(isAggregator);
            if (comm.rank() > 0) {
              assertThat(writes)
                  .allMatch(each -> each.position() % BLOCK == 0 && each.bytes() == BLOCK);
            }

            Values.poison(u, surface);
            List<Change> reads = new ArrayList<>();
            try (Checkpoint saved =
                Checkpoint.open(comm, WatchedDisk.watchReads(path, reads::add))) {
              saved.restore(u, surface);
            }
            Values.check(1, u, surface);
            assertThat(reads.stream().anyMatch(each -> each.position() > 0))
                .isEqualTo(isAggregator);
            assertThat(reads).hasSizeLessThan(40);
          }
        });
  }

  @Test
  void byDefaultFourRanksOfAHostWrite() {
    World.run(
        12,
        comm -> {
          Aggregators writers = Aggregators.forWriting(GroupCommunicator.of(comm));
          assertThat(IntStream.range(0, 12).map(writers::of).distinct())
              .containsExactly(0, 3, 6, 9);
        });
  }

  @Test
  void aFailedReadReachesTheRanksThatWaitForIt() {
    Path path = folder.resolve("a.nc");
    Jobs.onGrid(
        3,
        Grid.of(200, 67, 61).ranks(3, 1, 1),
        grid -> {
          Communicator comm = grid.communicator();
          DoubleField u = grid.doubles("u");
          NetcdfWriter.to(path).constant(u, Metadata.NONE).create().close();
          Path failing =
              WatchedDisk.watchReads(
                  path,
                  read -> {
                    if (comm.rank() == 2 && read.position() > 0) {
                      throw new IOException("Input/output error");
                    }
                  });
          try (NetcdfReader in = NetcdfReader.open(comm, failing)) {
            Jobs.failsAlike(
                comm, FileException.class, () -> in.variable("u").readInto(u), "error\" on rank 2");
          }
        });
  }

  private static List<Change> reads(Grid grid, Path path, Consumer<NetcdfVariable> reading) {
    List<Change> reads = new ArrayList<>();
    try (NetcdfReader in =
        NetcdfReader.open(grid.communicator(), WatchedDisk.watchReads(path, reads::add))) {
      reads.clear();
      reading.accept(in.variable("u"));
    }
    return reads;
  }

  private static long bytes(List<Change> reads) {
    return reads.stream().mapToLong(Change::bytes).sum();
  }
}
