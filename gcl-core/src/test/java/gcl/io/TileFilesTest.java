package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.global.Global;
import gcl.global.Tiles;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.BlockGridSpec;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.GridField;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checkpoints and output of fields on tiles. */
class TileFilesTest {
  private static final BlockGridSpec CUBE = BlockGrid.cubedSphere(5, 3).halo(1);
  private static final BlockGridSpec ZONES =
      BlockGrid.of(4, 6, 2)
          .andTile(7, 6, 2)
          .join(0, new int[] {5, 1, 1, 5, 7, 3}, 1, new int[] {1, 1, 1, 1, 7, 3}, 1, 2, 3)
          .blocks(0, 0, 1);

  @TempDir Path folder;

  @Test
  void aCheckpointRestartsOnOtherRanks() {
    for (BlockGridSpec spec : List.of(CUBE, ZONES)) {
      for (int ranks : List.of(1, 4, 13)) {
        onGrid(
            ranks,
            spec,
            grid ->
                Checkpoint.write(folder.resolve(ranks + ".nc"), Metadata.NONE, fields(grid, 1)));
      }
      assertThat(folder.resolve("1.nc"))
          .hasSameBinaryContentAs(folder.resolve("4.nc"))
          .hasSameBinaryContentAs(folder.resolve("13.nc"));
      onGrid(
          5,
          spec,
          grid -> {
            BlockField<?>[] fields = fields(grid, 0);
            try (Checkpoint saved = Checkpoint.open(grid.communicator(), folder.resolve("4.nc"))) {
              saved.restore(fields);
              assertThat(saved.names()).contains("q_tile0", "surface_tile1");
            }
            Stream.of(fields).forEach(TileFilesTest::assertNumbered);
          });
    }
  }

  @Test
  void aCheckpointOfOtherTilesIsRefused() {
    Path path = folder.resolve("cube.nc");
    onGrid(2, CUBE, grid -> Checkpoint.write(path, Metadata.NONE, grid.doubles("q")));
    for (BlockGridSpec other : List.of(ZONES, BlockGrid.of(5, 5, 3).andTile(5, 5, 3))) {
      onGrid(
          2,
          other,
          grid -> {
            try (Checkpoint saved = Checkpoint.open(grid.communicator(), path)) {
              refused(
                  grid.communicator(), () -> saved.restore(grid.doubles("q")), "q_tile", "grid");
            }
          });
    }
  }

  @Test
  void outputHasAVariableForEachTileAndResumes() {
    for (BlockGridSpec spec : List.of(CUBE, ZONES)) {
      Path path = folder.resolve(spec.equals(CUBE) ? "cube.nc" : "zones.nc");
      for (int ranks : List.of(1, 7)) {
        onGrid(
            ranks,
            spec,
            grid -> {
              BlockField<?>[] fields = fields(grid, 1);
              try (NetcdfWriter out =
                  NetcdfWriter.to(path)
                      .fields(fields[0], fields[1])
                      .coordinate(fields[2], Metadata.NONE)
                      .writeBehind()
                      .resume()) {
                out.append(ranks);
              }
            });
      }
      onGrid(
          3,
          spec,
          grid -> {
            BlockField<?> u = fields(grid, 0)[1];
            try (NetcdfReader file = NetcdfReader.open(grid.communicator(), path)) {
              for (int tile = 0; tile < grid.tiles().size(); tile++) {
                Tiles.update(u, tile, file.variable("u_tile" + tile).at("time", 1)::readInto);
              }
            }
            assertNumbered(u);
          });
    }
    assertThat(Jobs.netcdf("ncdump", "-h", folder.resolve("cube.nc").toString()))
        .contains("q_tile5(time, z, y, x)", "q_tile5:coordinates = \"surface_tile5\"");
    assertThat(Jobs.netcdf("ncdump", "-h", folder.resolve("zones.nc").toString()))
        .contains("x_tile1 = 7", "u_tile0(time, z, y, x_face_tile0)");
  }

  @Test
  void aTileIsGathered() {
    onGrid(
        4,
        BlockGrid.cubedSphere(2),
        grid -> {
          BlockField<DoubleField> q = grid.field("q", spec -> numbered(spec, 1));
          Tiles.read(
              q,
              3,
              whole ->
                  assertThat(Global.gather(0, whole))
                      .isEqualTo(
                          grid.communicator().rank() == 0
                              ? new double[] {3000, 3001, 3010, 3011}
                              : new double[0]));
          refused(grid.communicator(), () -> Tiles.read(q, 6, _ -> {}), "no tile 6");
        });
  }

  private static void onGrid(int ranks, BlockGridSpec spec, Consumer<BlockGrid> body) {
    World.run(
        ranks,
        comm -> {
          try (BlockGrid grid = spec.open(comm)) {
            body.accept(grid);
          }
        });
  }

  private static BlockField<?>[] fields(BlockGrid grid, int factor) {
    return new BlockField<?>[] {
      grid.field("q", spec -> numbered(spec, factor)),
      grid.field("u", spec -> numbered(spec.staggered(X), factor)),
      grid.field("surface", spec -> numbered(spec.axes(Y, X), factor))
    };
  }

  private static DoubleField numbered(FieldSpec spec, int factor) {
    DoubleField part = spec.doubles();
    part.owned().forEach((i, j, k) -> part.set(i, j, k, factor * number(part, i, j, k)));
    return part;
  }

  private static void assertNumbered(BlockField<?> field) {
    for (GridField part : field.parts()) {
      part.owned()
          .forEach(
              (i, j, k) ->
                  assertThat(((DoubleField) part).get(i, j, k)).isEqualTo(number(part, i, j, k)));
    }
  }

  private static int number(GridField part, int i, int j, int k) {
    return 1000 * part.grid().tile() + 100 * k + 10 * j + i;
  }
}
