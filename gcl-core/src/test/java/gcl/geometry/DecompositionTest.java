package gcl.geometry;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DecompositionTest {
  private final Decomposition lopsided =
      Decomposition.of(List.of(Split.even(16, 3), Split.of(4, 0, 7), Split.even(3, 2)), Set.of(Y));

  @Test
  void anEvenSplitPutsItsLargerPartsInTheMiddle() {
    assertThat(Split.even(16, 3)).isEqualTo(Split.of(5, 6, 5));
    assertThat(Split.even(11, 2)).isEqualTo(Split.of(6, 5));
    assertThat(Split.even(3, 4)).isEqualTo(Split.of(1, 1, 1, 0));
    assertThat(Split.even(12, 5)).isEqualTo(Split.of(2, 3, 3, 2, 2));
    assertThat(Split.even(1 << 30, 7).cells()).isEqualTo(1 << 30);
  }

  @Test
  void ranksCountWithTheLastAxisFastest() {
    assertThat(lopsided.owned(1)).isEqualTo(new Box(0, 5, 0, 4, 2, 3));
    assertThat(lopsided.owned(10)).isEqualTo(new Box(5, 11, 4, 11, 0, 2));
    assertThat(lopsided.owned(2).isEmpty()).isTrue();
  }

  @Test
  void everyCellHasTheOwnerWhoseBoxHoldsIt() {
    lopsided
        .domain()
        .forEach(
            (i, j, k) -> {
              assertThat(lopsided.owned(lopsided.owner(i, j, k).orElseThrow()).contains(i, j, k))
                  .isTrue();
              assertThat(lopsided.owner(i, j - 22, k)).isEqualTo(lopsided.owner(i, j, k));
            });
    assertThat(lopsided.owner(-1, 0, 0)).isEmpty();
    assertThat(lopsided.owner(0, 0, 3)).isEmpty();
  }

  @Test
  void neighboursWrapOnlyOnPeriodicAxes() {
    assertThat(lopsided.neighbour(0, X, -1)).isEmpty();
    assertThat(lopsided.neighbour(0, X, 2)).hasValue(12);
    assertThat(lopsided.neighbour(0, Y, -1)).hasValue(4);
    assertThat(lopsided.neighbour(0, Z, 1)).hasValue(1);
    assertThat(lopsided.neighbour(1, Z, 1)).isEmpty();
    assertThat(lopsided.neighbour(12, X, -2)).hasValue(0);
  }

  @Test
  void interiorAndRimCoverEachOwnedCellOnce() {
    var random = new Random(1);
    for (int n = 0; n < 500; n++) {
      int[] w = random.ints(6, 0, n % 2 == 0 ? 2 : 5).toArray();
      var reach = new Halo(w[0], w[1], w[2], w[3], w[4], w[5]);
      int rank = random.nextInt(18);
      Box owned = lopsided.owned(rank);
      Box interior = lopsided.interior(rank, reach);
      List<Box> parts = new ArrayList<>(lopsided.rim(rank, reach));
      assertThat(parts).noneMatch(Box::isEmpty);
      parts.add(interior);
      assertThat(parts.stream().mapToLong(Box::cells).sum()).isEqualTo(owned.cells());
      owned.forEach(
          (i, j, k) -> {
            Box stencil = new Box(i, i + 1, j, j + 1, k, k + 1).grow(reach);
            assertThat(interior.contains(i, j, k))
                .isEqualTo(owned.intersect(stencil).equals(stencil));
            assertThat(parts.stream().filter(part -> part.contains(i, j, k))).hasSize(1);
          });
    }
  }

  @Test
  void boxesThatMissEachOtherShareNoCell() {
    assertThat(Box.of(7, 5, 3).intersect(new Box(9, 12, 0, 5, 0, 3)).isEmpty()).isTrue();
    assertThat(Box.of(7, 5, 3).intersect(new Box(-4, -2, 0, 5, 0, 3)).isEmpty()).isTrue();
    assertThat(Box.of(7, 5, 3).intersect(new Box(5, 12, -1, 2, 1, 2)))
        .isEqualTo(new Box(5, 7, 0, 2, 1, 2));
  }

  @Test
  void impossibleValuesAreRefused() {
    assertThatIllegalArgumentException().isThrownBy(() -> Halo.of(-1)).withMessageContaining("-1");
    assertThatIllegalArgumentException().isThrownBy(() -> Box.of(1, -1, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> Split.of(3, -1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Split.of(1 << 30, 1 << 30, 1 << 30, 1 << 30, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> new ProcessGrid(1 << 16, 1 << 16, 1));
  }
}
