package gcl.halo;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import gcl.World;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.global.Global;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.BlockGridSpec;
import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Walls and overlap on joined tiles. */
class TileWallsTest {
  private static final BlockGridSpec THREE = BlockGrid.of(4, 4).andTile(4, 4).andTile(4, 4).halo(1);
  private static final int[] WEST = {1, 1, 1, 5};
  private static final int[] EAST = {5, 1, 5, 5};
  private static final int[] SOUTH = {1, 1, 5, 1};
  private static final int[] NORTH = {1, 5, 5, 5};

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theInnerCornerOfAnEllLiesOnItsWall(boolean elbowIsNorthEast) {
    BlockGridSpec ell =
        elbowIsNorthEast
            ? THREE.join(0, WEST, 1, EAST, 1, 2).join(0, SOUTH, 2, NORTH, 1, 2)
            : THREE.join(0, EAST, 1, WEST, 1, 2).join(0, NORTH, 2, SOUTH, 1, 2);
    onGrid(
        2,
        ell,
        grid -> {
          BlockField<DoubleField> nodes =
              grid.field("nodes", spec -> ones(spec.staggered(X, Y).boundary(Boundary.fixed(0))));
          HaloExchange.plan(nodes).exchange();
          assertThat(Global.sum(nodes)).isEqualTo(3 * 9 + 2 * 3);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void aTileHasBoundariesOfItsOwn(int ranks) {
    onGrid(
        ranks,
        THREE.join(0, NORTH, 1, SOUTH, 1, 2).join(1, NORTH, 2, SOUTH, 1, 2),
        grid -> {
          BlockField<DoubleField> q =
              grid.field(
                  "q",
                  spec ->
                      ones(
                          spec.boundary(Boundary.even())
                              .boundary(1, X, Boundary.fixed(7), Boundary.none())));
          HaloExchange halo = HaloExchange.plan(q);
          halo.exchange();
          for (DoubleField part : q.parts()) {
            boolean isMiddle = part.grid().tile() == 1;
            int j = part.owned().y0();
            assertThat(part.get(part.owned().x0() - 1, j))
                .isEqualTo(isMiddle && part.owned().x0() == 0 ? 7 : 1);
            assertThat(part.get(part.owned().x1(), j))
                .isEqualTo(isMiddle && part.owned().x1() == 4 ? 0 : 1);
          }
        });
  }

  @Test
  void theInteriorKeepsClearOfWhatATurnedSeamReaches() {
    onGrid(
        1,
        BlockGrid.cubedSphere(8).halo(Halo.of(3, 1, 0)),
        grid -> {
          BlockField<DoubleField> q = grid.doubles("q");
          DoubleField first = q.parts().getFirst();
          assertThat(first.interior()).isEqualTo(new Box(4, 5, 4, 5, 0, 1));
          HaloExchange halo = HaloExchange.plan(Ghosts.ALL.along(X), q);
          halo.begin();
          assertThatIllegalStateException().isThrownBy(() -> first.set(4, 7, 1));
          halo.end();
        });
  }

  private static DoubleField ones(FieldSpec spec) {
    DoubleField part = spec.doubles();
    part.owned().forEach((i, j, _) -> part.set(i, j, 1));
    return part;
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
}
