package gcl.grid;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.global.Global;
import gcl.halo.HaloExchange;
import org.junit.jupiter.api.Test;

/** Values beyond the signed types' ranges. The random checks try these types in every exchange. */
class UnsignedTest {
  @Test
  void sumsExtremesAndGathersKeepTheValues() {
    World.run(
        3,
        comm -> {
          try (Grid grid = Grid.of(7, 5).open(comm)) {
            UnsignedByteField grey = grid.field("grey").unsignedBytes();
            FieldSpec spec = grid.field("counts");
            UnsignedShortField counts =
                spec.in(new short[(int) spec.layout().length()]).unsignedShorts();
            grid.owned()
                .forEach(
                    (i, j, _) -> {
                      grey.set(i, j, i == 6 ? 255 : 100);
                      counts.set(i, j, j == 4 ? 65_535 : 1);
                    });
            assertThat(Global.sum(grey)).isEqualTo(5 * 255 + 30 * 100);
            assertThat(Global.of(counts).longSum()).isEqualTo(7 * 65_535 + 28);
            assertThat(Global.max(grey).value()).isEqualTo(255);
            assertThat(Global.min(counts).value()).isEqualTo(1);
            byte[] all = new byte[35];
            Global.gather(comm.size() - 1, grey, Span.of(all));
            assertThat(Byte.toUnsignedInt(all[6])).isEqualTo(comm.rank() == 2 ? 255 : 0);
          }
        });
  }

  @Test
  void boundariesTakeAndGiveSuchValues() {
    World.run(
        1,
        comm -> {
          try (Grid grid = Grid.of(3, 2).halo(1).open(comm)) {
            UnsignedByteField grey =
                grid.field("grey")
                    .boundary(X, Boundary.fixed(250), Boundary.gradient(-10))
                    .boundary(Y, Boundary.of((_, _, _, mirror) -> mirror / 2))
                    .unsignedBytes();
            grid.owned().forEach((i, j, _) -> grey.set(i, j, 200));
            HaloExchange.plan(grey).exchange();
            assertThat(grey.get(-1, 0)).isEqualTo(250);
            assertThat(grey.get(3, 0)).isEqualTo(190);
            assertThat(grey.get(0, -1)).isEqualTo(100);
            for (double outside : new double[] {-1, 256}) {
              assertThatThrownBy(grid.field("bad").boundary(Boundary.fixed(outside))::unsignedBytes)
                  .hasMessageContaining("of unsigned bytes cannot have the boundary");
            }
          }
        });
  }

  @Test
  void copiesCombineByTheirValuesAndAnIdleRankAddsNothing() {
    World.run(
        3,
        comm -> {
          try (Grid grid = Grid.of(2, 4).split(Y, 1, 0, 3).open(comm)) {
            UnsignedByteField parts = grid.field("parts").axes(X).unsignedBytes();
            UnsignedByteField whole = grid.field("whole").axes(X).unsignedBytes();
            parts.set(0, comm.rank() == 0 ? 200 : 100);
            parts.set(1, 200);
            Global.combineCopies(parts, whole, Reduction.MAX);
            assertThat(whole.get(0)).isEqualTo(200);
            Global.combineCopies(parts, whole, Reduction.MIN);
            assertThat(whole.get(0)).isEqualTo(100);
            assertThat(whole.get(1)).isEqualTo(200);
          }
        });
  }
}
