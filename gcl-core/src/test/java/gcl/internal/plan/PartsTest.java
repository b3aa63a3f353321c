package gcl.internal.plan;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Split;
import gcl.internal.plan.BoundaryRule.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The small values that plans are made of. */
class PartsTest {
  private final Box box = Box.of(4, 1, 3);
  private final Copy first = new Copy(0, box, box.shift(X, 4));
  private final Copy second = new Copy(1, box, box.shift(X, 4));

  @Test
  void aShareOfAPlanLeavesOutTheRanksThatItDoesNotTouch() {
    var sends = new PeerCopies(1, List.of(second), List.of());
    var receives = new PeerCopies(2, List.of(), List.of(second));
    var other = new PeerCopies(3, List.of(first), List.of(first));
    assertThat(new Plan(List.of(first, second), List.of(sends, receives, other)).only(f -> f == 1))
        .isEqualTo(new Plan(List.of(second), List.of(sends, receives)));
  }

  @Test
  void aCopyIsWalkedInTheOrderOfItsSource() {
    assertThat(first.order(List.of(Z))).containsExactly(Z, X, Y);
    var packed = new CopyRegion(2, box, new Indexing.Packed(box, List.of(Y, Z), 0));
    var fold = new Copy(packed, first.target(), Operator.SUM);
    assertThat(fold.order(List.of(X))).containsExactly(Y, Z, X);
    assertThat(fold.folds()).isTrue();
    assertThat(first.folds()).isFalse();
    assertThat(first.into(1)).isEqualTo(new Copy(first.source(), second.target()));
  }

  @Test
  void aPackedBoxHasStridesAlongAllAxes() {
    var packed = new Indexing.Packed(box, List.of(Z, X), 7);
    assertThat(List.of(X, Y, Z)).map(packed::stride).containsExactly(3L, 12L, 1L);
  }

  @Test
  void consecutiveIndicesNeedNoList() {
    assertThat(CopyRegion.listed(1, new int[] {5, 6, 7}))
        .isEqualTo(new CopyRegion(1, new Box(5, 8, 0, 1, 0, 1), Indexing.DIRECT));
    CopyRegion scattered = CopyRegion.listed(1, new int[] {5, 9, 0});
    assertThat(((IndexList) scattered.indexing()).greatest()).isEqualTo(9);
    assertThat(scattered.with(new Box(1, 3, 0, 1, 0, 1)).index(1)).isZero();
    assertThatIndexOutOfBoundsException().isThrownBy(() -> CopyRegion.listed(0, new int[] {3, -1}));
  }

  @Test
  void aListingSpansItsGreatestIndex() {
    int[] none = {};
    assertThat(
            List.of(
                new PeerIndices(0, new int[] {7, 2}, none),
                new PeerIndices(0, none, new int[] {7})))
        .allMatch(listing -> listing.span() == 8 && !listing.isEmpty());
    assertThat(new PeerIndices(0, none, none))
        .matches(PeerIndices::isEmpty)
        .returns(0, PeerIndices::span);
  }

  @Test
  void chainsCutTheSourcesOfFoldsWithTheirTargets() {
    var wide = new Copy(0, new Box(10, 14, 0, 1, 0, 1), Box.of(4, 1, 1));
    var narrow = new Copy(0, new Box(20, 22, 0, 1, 0, 1), new Box(2, 4, 0, 1, 0, 1));
    assertThat(Chains.of(List.of(wide, narrow)))
        .containsExactly(List.of(wide.slice(X, 10, 12)), List.of(wide.slice(X, 12, 14), narrow));
  }

  @Test
  void ofRanksAlongAnAxisThatAFieldLacksOneSendsToAll() {
    var grid = Decomposition.of(List.of(Split.of(4), Split.of(0, 2, 1)), Set.of());
    assertThat(List.of(0, 1, 2))
        .map(rank -> RedistributionPlanner.plan(grid, grid, List.of(X), rank).remote())
        .map(
            remote ->
                remote.stream().filter(t -> !t.outgoing().isEmpty()).map(PeerCopies::peer).toList())
        .containsExactly(List.of(), List.of(0, 2), List.of());
  }

  @Test
  void aFillWalksItsThinAxisLast() {
    var fill = new Fill(0, 0, box, box, box, BoundaryRule.of(Kind.EVEN, 0));
    assertThat(fill.order(List.of(Y, Z))).containsExactly(Z, X, Y);
  }

  @Test
  void wallsReadAsMessagesShowThem() {
    assertThat(BoundarySet.NONE).matches(BoundarySet::isEmpty).hasToString("");
    BoundaryRule odd = BoundaryRule.of(Kind.ODD, 0);
    var x = new BoundarySet.Pair(List.of(odd, odd), List.of(odd, odd));
    var y =
        new BoundarySet.Pair(
            List.of(), List.of(BoundaryRule.of(Kind.FIXED, 1), BoundaryRule.of(Kind.ODD, 2)));
    assertThat(new BoundarySet(Map.of(Y, y, X, x)))
        .hasToString(", boundary odd in x, boundary none/[fixed(1.0), odd(2.0)] in y");
  }
}
