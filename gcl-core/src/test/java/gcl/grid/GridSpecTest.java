package gcl.grid;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.ProcessGrid;
import org.junit.jupiter.api.Test;

class GridSpecTest {
  private static String ranks(GridSpec spec, int count) {
    return spec.decompose(count).processGrid().toString();
  }

  @Test
  void theProcessGridHasTheLeastHaloSurface() {
    assertThat(ranks(Grid.of(64, 64, 64).halo(1), 8)).isEqualTo("2x2x2");
    assertThat(ranks(Grid.of(600, 100).halo(1), 6)).isEqualTo("6x1x1");
    assertThat(ranks(Grid.of(300, 200).halo(1), 6)).isEqualTo("3x2x1");
    assertThat(ranks(Grid.of(100, 100).halo(Halo.of(1, 9, 0)), 4)).isEqualTo("4x1x1");
    assertThat(ranks(Grid.of(1000, 1000), 1_000_000)).isEqualTo("1000x1000x1");
  }

  @Test
  void aTieKeepsRowsLong() {
    assertThat(ranks(Grid.of(64, 64, 64).halo(1), 2)).isEqualTo("1x1x2");
  }

  @Test
  void ranksAreNotLeftIdleToSaveSurface() {
    assertThat(ranks(Grid.of(100, 100, 2).halo(Halo.of(300, 300, 1)), 8)).isEqualTo("2x2x2");
  }

  @Test
  void anAxisWithNoHaloStaysWholeWhileAnotherCanBeCut() {
    GridSpec columns = Grid.of(52, 35, 60).halo(Halo.of(3, 3, 0));
    assertThat(ranks(columns, 4)).isEqualTo("2x2x1");
    assertThat(ranks(columns.ranks(1, 0, 0), 4)).isEqualTo("1x4x1");
    assertThat(ranks(columns.ranks(2, 1, 0), 4)).isEqualTo("2x1x2");
    assertThat(ranks(columns.ranks(0, 0, 2), 4)).isEqualTo("2x1x2");
    assertThat(ranks(Grid.of(90, 2).halo(Halo.of(0, 1, 0)), 3)).isEqualTo("1x3x1");
    assertThat(ranks(Grid.of(9, 90), 3)).as("with no halo at all").isEqualTo("1x3x1");
  }

  @Test
  void aPartlyGivenProcessGridIsCompleted() {
    assertThat(ranks(Grid.of(64, 64, 64).halo(1).ranks(0, 0, 1), 4)).isEqualTo("2x2x1");
    var spec = Grid.of(10, 7).split(X, 1, 2, 7);
    assertThat(spec.decompose(6).processGrid()).isEqualTo(new ProcessGrid(3, 2, 1));
    assertThat(spec.decompose(6).owned(5)).isEqualTo(new Box(3, 10, 4, 7, 0, 1));
  }

  @Test
  void whatCannotWorkIsRefusedWithTheRemedy() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Grid.of(9, 9).ranks(3, 0).decompose(4))
        .withMessage("a process grid of 3x? does not fit 4 ranks; make its product 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Grid.of(0))
        .withMessageContaining("0 cells");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Grid.of(9, 9).periodic(Z))
        .withMessageContaining("no axis z");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Grid.of(9, 9).ranks(2))
        .withMessageContaining("one for each axis");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Grid.of(9, 9).split(Y, 4, 4))
        .withMessageContaining("add up");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Grid.of(9).ranks(3).split(X, 4, 5).decompose(3))
        .withMessageContaining("one part for each rank");
  }
}
