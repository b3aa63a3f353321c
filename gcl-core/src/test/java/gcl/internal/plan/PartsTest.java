package gcl.internal.plan;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import gcl.geometry.Box;
import gcl.internal.plan.BoundaryRule.Kind;
import gcl.internal.topology.Direction;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The small values that plans are made of. */
class PartsTest {
  private final Box box = Box.of(4, 1, 3);
  private final Copy first = Cell.copy(List.of(X, Y, Z), box, box.shift(X, 4));
  private final Copy second = first.between(1, 1);

  @Test
  void aShareOfAPlanLeavesOutTheRanksThatItDoesNotTouch() {
    var sends = new PeerCopies(1, List.of(second), List.of());
    var receives = new PeerCopies(2, List.of(), List.of(second));
    var other = new PeerCopies(3, List.of(first), List.of(first));
    assertThat(new Plan(List.of(first, second), List.of(sends, receives, other)).only(f -> f == 1))
        .isEqualTo(new Plan(List.of(second), List.of(sends, receives)));
  }

  @Test
  void aShareGoesByTheFieldsOfThisRank() {
    Copy across = first.between(0, 1);
    var plan = new Plan(List.of(), List.of(new PeerCopies(1, List.of(across), List.of(across))));
    assertThat(plan.only(field -> field == 0).remote())
        .containsExactly(new PeerCopies(1, List.of(across), List.of()));
    assertThat(plan.only(field -> field == 1).remote())
        .containsExactly(new PeerCopies(1, List.of(), List.of(across)));
  }

  @Test
  void consecutiveIndicesNeedNoList() {
    assertThat(CopyRegion.listed(1, new int[] {5, 6, 7}))
        .isEqualTo(new CopyRegion(1, new Box(5, 8, 0, 1, 0, 1), Direction.ascending(List.of(X))));
    CopyRegion scattered = CopyRegion.listed(1, new int[] {5, 9, 0});
    assertThat(((IndexList) scattered.indexing()).greatest()).isEqualTo(9);
    assertThat(scattered.slice(0, 1, 3).index(1)).isZero();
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
  void chainsCutTheSourcesWithTheirTargets() {
    var wide = Cell.copy(List.of(X), new Box(10, 14, 0, 1, 0, 1), Box.of(4, 1, 1));
    var narrow = Cell.copy(List.of(X), new Box(20, 22, 0, 1, 0, 1), new Box(2, 4, 0, 1, 0, 1));
    assertThat(Chains.of(List.of(wide, narrow)))
        .containsExactly(List.of(wide.slice(0, 0, 2)), List.of(wide.slice(0, 2, 4), narrow));
  }

  @Test
  void aFillWalksItsThinAxisLast() {
    var fill = new Fill(0, 0, box, box, box, BoundaryRule.of(Kind.EVEN, 0));
    assertThat(fill.order(List.of(Y, Z))).containsExactly(Z, Y);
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
