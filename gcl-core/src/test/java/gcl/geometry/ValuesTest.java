package gcl.geometry;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.internal.plan.GhostSpec;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The values of geometry: their limits, to the last cell, their equality and their texts. */
class ValuesTest {
  private static final int MOST = Integer.MAX_VALUE;

  private final Halo lopsided = new Halo(3, 3, 0, 2, 1, 0);

  @Test
  void aBoxIsAsLongAsAnIntAllows() {
    assertThat(new Box(-1, MOST - 1, 0, 1, 0, 1).size(X)).isEqualTo(MOST);
    assertRefused(() -> new Box(-1, MOST, 0, 1, 0, 1), "in x");
    assertRefused(() -> new Box(0, 1, 3, 2, 0, 1), "from 3 to 2 in y");
    assertRefused(() -> new Box(0, 1, 0, 1, 3, 2), "in z");
  }

  @Test
  void widthsRanksAndCellsReachTheirLimits() {
    assertThat(Halo.of(1 << 24).plus(Z)).isEqualTo(1 << 24);
    assertRefused(() -> Halo.of((1 << 24) + 1), "16777217");
    assertThat(new ProcessGrid(1 << 7, 1 << 8, 1 << 9).ranks()).isEqualTo(1 << 24);
    assertRefused(() -> new ProcessGrid(1 << 7, 1 << 8, 513), "128x256x513");
    assertRefused(() -> new ProcessGrid(1, 1, 0), "1x1x0");
    assertThat(Split.even(1, 1).cells()).isOne();
    assertRefused(() -> Split.even(0, 1), "0 cells");
    assertRefused(() -> Split.even(5, 0), "0 parts");
    assertRefused(() -> Split.even(5, (1 << 24) + 1), "16777217 parts");
    assertThatThrownBy(() -> Split.of(2, 3).partOf(5))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void anAxisMayHaveAllRanks() {
    assertThat(Split.even(5, 1 << 24).parts()).isEqualTo(1 << 24);
  }

  @Test
  void aGridHasOneToThreeAxesAndWrapsOnlyThose() {
    Split split = Split.of(2);
    assertRefused(() -> Decomposition.of(List.of(), Set.of()), "0 axes");
    assertRefused(() -> Decomposition.of(List.of(split, split, split, split), Set.of()), "4 axes");
    assertRefused(() -> Decomposition.of(List.of(split), Set.of(Y)), "periodic in [y]");
  }

  @Test
  void decompositionsAreEqualByCutsAndPeriods() {
    List<Decomposition> different =
        List.of(grid(Set.of(X), 5, 6), grid(Set.of(X), 6, 5), grid(Set.of(), 5, 6));
    assertThat(different).doesNotHaveDuplicates().map(Object::hashCode).doesNotHaveDuplicates();
    assertThat(grid(Set.of(X), 5, 6))
        .isEqualTo(different.getFirst())
        .hasSameHashCodeAs(different.getFirst())
        .isNotIn(different.get(1), different.get(2), "a text");
    assertThat(Split.of(5, 6)).isNotIn(Split.of(6, 5), "a text");
  }

  @Test
  void theExtraPointGoesWithTheLastCell() {
    assertThat(grid(Set.of(), 5, 6, 0).staggered(Set.of(X))).isEqualTo(grid(Set.of(), 5, 7, 0));
    assertThat(grid(Set.of(X), 5, 6).staggered(Set.of(X))).isEqualTo(grid(Set.of(X), 5, 6));
  }

  @Test
  void valuesReadAsMessagesShowThem() {
    assertThat(new Box(-1, 2, 3, 4, 5, 6)).hasToString("[-1, 2) x [3, 4) x [5, 6)");
    assertThat(lopsided).hasToString("(3, 0/2, 1/0)");
    assertThat(Split.of(5, 0, 6)).hasToString("[5, 0, 6]");
    assertThat(grid(Set.of(Y), 5, 6)).hasToString("11x3x1 cells on 2x1x1 ranks, periodic in [y]");
  }

  @Test
  void aPlansWindowHoldsTheLargestFieldWithTheWidestHalo() {
    int points = Split.MOST_CELLS + 1;
    assertThat(GhostSpec.EVERYWHERE)
        .isEqualTo(Box.of(points, points, points).grow(Halo.of(Halo.WIDEST)));
  }

  private static Decomposition grid(Set<Axis> periodic, int... sizes) {
    return Decomposition.of(List.of(Split.of(sizes), Split.of(3)), periodic);
  }

  private static void assertRefused(ThrowingCallable call, String words) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(words);
  }
}
