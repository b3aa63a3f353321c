package gcl.internal.plan;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import gcl.internal.topology.CartesianPartition;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlannerTest {
  private static List<GhostSpec> spec(Decomposition grid, Halo widths) {
    return List.of(new GhostSpec(grid.axes(), widths, true, GhostSpec.EVERYWHERE));
  }

  @Test
  void oneRankOfAMillionHasEightNeighbours() {
    var grid =
        Decomposition.of(List.of(Split.even(64_000, 1000), Split.even(7_000, 1000)), Set.of(X, Y));
    Plan plan = Planner.halo(grid, 0, spec(grid, Halo.of(3, 2, 0)));
    assertThat(plan.local()).isEmpty();
    assertThat(plan.remote().stream().map(PeerCopies::peer))
        .containsExactly(1, 999, 1000, 1001, 1999, 999_000, 999_001, 999_999);
    assertThat(plan.remote().getLast().incoming())
        .containsExactly(
            Cell.copy(
                grid.axes(),
                new Box(63_997, 64_000, 6998, 7000, 0, 1),
                new Box(-3, 0, -2, 0, 0, 1)));
  }

  @Test
  void senderAndReceiverListTheSameCopies() {
    var grid = Decomposition.of(List.of(Split.of(1, 0, 4, 2), Split.of(3, 1)), Set.of(X));
    List<GhostSpec> specs = spec(grid, new Halo(9, 1, 0, 2, 0, 0));
    for (int rank = 0; rank < 8; rank++) {
      for (PeerCopies copies : Planner.halo(grid, rank, specs).remote()) {
        assertThat(Planner.halo(grid, copies.peer(), specs).remote())
            .contains(new PeerCopies(rank, copies.incoming(), copies.outgoing()));
      }
    }
    assertThat(Planner.halo(grid, 0, specs).remote()).hasSize(5);
  }

  @Test
  void aHaloThatWrapsEndlesslyIsRefused() {
    var grid =
        Decomposition.of(List.of(Split.of(1), Split.of(1), Split.of(1)), Set.of(Axis.values()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Planner.halo(grid, 0, spec(grid, Halo.of(100))))
        .withMessageContaining("use a narrower one");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> new LocalWraps(grid, 0).take(0, spec(grid, Halo.of(0, 1 << 24, 0)).getFirst()))
        .withMessageContaining("use a narrower one");
  }

  @Test
  void aTransposeOnAMillionRanksMeetsOneRowOfThem() {
    Split whole = Split.of(4000);
    Split cut = Split.even(4000, 1000);
    var pencilsX = Decomposition.of(List.of(whole, cut, cut), Set.of());
    var pencilsY = Decomposition.of(List.of(cut, whole, cut), Set.of());
    Plan plan = redistribution(pencilsX, pencilsY, List.of(X, Y, Z), 2007);
    assertThat(plan.local()).extracting(Copy::to).containsExactly(new Box(8, 12, 8, 12, 28, 32));
    assertThat(plan.remote()).hasSize(999).allMatch(copies -> copies.peer() % 1000 == 7);
    PeerCopies first = plan.remote().getFirst();
    assertThat(first.outgoing())
        .extracting(Copy::from)
        .containsExactly(new Box(0, 4, 8, 12, 28, 32));
    assertThat(first.incoming()).extracting(Copy::to).containsExactly(new Box(8, 12, 0, 4, 28, 32));
  }

  @Test
  void aLopsidedHaloMayWrapManyTimes() {
    Split one = Split.of(1);
    var grid = Decomposition.of(List.of(one, one, one), Set.of(X, Y, Z));
    assertThat(Planner.halo(grid, 0, spec(grid, new Halo(26, 0, 26, 0, 26, 0))).local())
        .hasSize(27 * 27 * 27 - 1);
  }

  @Test
  void emptyRanksAreNobodysPeers() {
    var from = Decomposition.of(List.of(Split.of(0, 3, 0, 4)), Set.of());
    var to = Decomposition.of(List.of(Split.of(7, 0, 0, 0)), Set.of());
    assertThat(redistribution(from, to, List.of(X), 0).remote())
        .extracting(PeerCopies::peer)
        .containsExactly(1, 3);
    assertThat(redistribution(from, to, List.of(X), 2)).isEqualTo(new Plan(List.of(), List.of()));
  }

  @Test
  void ofRanksAlongAnAxisThatAFieldLacksOneSendsToAll() {
    var grid = Decomposition.of(List.of(Split.of(4), Split.of(0, 2, 1)), Set.of());
    assertThat(List.of(0, 1, 2))
        .map(rank -> redistribution(grid, grid, List.of(X), rank).remote())
        .map(
            remote ->
                remote.stream().filter(t -> !t.outgoing().isEmpty()).map(PeerCopies::peer).toList())
        .containsExactly(List.of(), List.of(0, 2), List.of());
  }

  private static Plan redistribution(
      Decomposition from, Decomposition to, List<Axis> order, int rank) {
    return Planner.between(
            CartesianPartition.originals(from, order),
            CartesianPartition.all(to, order),
            from.domain(),
            order)
        .plan(rank)
        .map(copy -> copy.between(0, 1));
  }
}
