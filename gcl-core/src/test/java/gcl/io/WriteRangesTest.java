package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.io.WatchedDisk.Action;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No aligned block of a file is written by two ranks, which on NFS would undo each other. */
public class WriteRangesTest {
  private static final int BLOCK = 1 << 20;
  private static final GridSpec BOX = Grid.of(131, 67, 61);

  @TempDir Path folder;

  static Stream<GridSpec> grids() {
    Stream<GridSpec> quick =
        Stream.of(BOX.ranks(1, 1, 4), BOX.split(X, 0, 100, 31, 0), Grid.of(1031, 521).ranks(2, 2));
    Stream<GridSpec> more =
        Stream.of(BOX.ranks(1, 4, 1), BOX.ranks(2, 1, 2), Grid.of(613, 431, 2).ranks(1, 4, 1));
    return Jobs.FULL ? Stream.concat(quick, more) : quick;
  }

  @ParameterizedTest
  @MethodSource("grids")
  void noBlockHasTwoWriters(GridSpec spec) {
    World.run(4, comm -> check(comm, spec, folder));
  }

  /** Runs on four ranks. */
  public static void onPencils(Communicator comm, Path folder) {
    check(comm, BOX.ranks(2, 2, 1), folder);
  }

  private static void check(Communicator comm, GridSpec spec, Path folder) {
    try (Grid grid = spec.open(comm)) {
      GridField u = grid.doubles("u");
      GridField mask = grid.field("mask").staggered(X).components(7).bytes();
      GridField line =
          grid.field("line").axes(grid.decomposition().axes().size() > 2 ? Z : Y).shorts();
      Values.fill(1, u, mask, line);
      Metadata longHeader = Metadata.of("notes", "n".repeat(BLOCK + 5));
      requireOneWriter(
          comm,
          folder.resolve("state.nc"),
          path -> Checkpoint.write(path, longHeader, u, mask, line));
      requireOneWriter(
          comm,
          folder.resolve("out.nc"),
          path -> {
            try (var out =
                NetcdfWriter.to(path).constant(mask, Metadata.NONE).fields(line, u).create()) {
              out.append(0);
              out.append(1);
            }
          });
      try (Checkpoint saved = Checkpoint.open(comm, folder.resolve("state.nc"));
          NetcdfReader in = NetcdfReader.open(comm, folder.resolve("out.nc"))) {
        Values.poison(u, mask, line);
        saved.restore(u, mask, line);
        Values.check(1, u, mask, line);
        Values.poison(u, mask);
        in.variable("mask").readInto(mask);
        in.variable("u").at("time", 1).readInto(u);
        Values.check(1, u, mask);
      }
    }
  }

  private static void requireOneWriter(Communicator comm, Path path, Consumer<Path> writing) {
    Set<Long> own = new TreeSet<>();
    writing.accept(
        WatchedDisk.watch(
            path,
            change -> {
              if (change.action() == Action.WRITE && !change.file().endsWith(".lock")) {
                long last = change.position() + change.bytes() - 1;
                LongStream.rangeClosed(change.position() / BLOCK, last / BLOCK).forEach(own::add);
              }
            }));
    List<List<Long>> byRank = comm.allGather(List.copyOf(own), Codec.LONG.list());
    long blocks = Math.ceilDiv(path.toFile().length(), BLOCK);
    assertThat(byRank.stream().flatMap(List::stream).sorted())
        .as("the blocks of each rank: %s", byRank)
        .containsExactlyElementsOf(LongStream.range(0, blocks).boxed().toList());
    assertThat(byRank).filteredOn(each -> !each.isEmpty()).hasSizeGreaterThan(1);
  }
}
