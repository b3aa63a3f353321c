package gcl.internal.plan;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HaloPlannerTest {
  private static List<GhostSpec> need(Decomposition grid, Halo widths) {
    return List.of(new GhostSpec(grid.axes(), widths, true, GhostSpec.EVERYWHERE));
  }

  @Test
  void oneRankOfAMillionHasEightNeighbours() {
    var grid =
        Decomposition.of(List.of(Split.even(64_000, 1000), Split.even(7_000, 1000)), Set.of(X, Y));
    Plan plan = HaloPlanner.plan(grid, 0, need(grid, Halo.of(3, 2, 0)));
    assertThat(plan.local()).isEmpty();
    assertThat(plan.remote().stream().map(PeerCopies::peer))
        .containsExactly(1, 999, 1000, 1001, 1999, 999_000, 999_001, 999_999);
    assertThat(plan.remote().getLast().incoming())
        .containsExactly(
            new Copy(0, new Box(63_997, 64_000, 6998, 7000, 0, 1), new Box(-3, 0, -2, 0, 0, 1)));
  }

  @Test
  void senderAndReceiverListTheSameCopies() {
    var grid = Decomposition.of(List.of(Split.of(1, 0, 4, 2), Split.of(3, 1)), Set.of(X));
    List<GhostSpec> needs = need(grid, new Halo(9, 1, 0, 2, 0, 0));
    for (int rank = 0; rank < 8; rank++) {
      for (PeerCopies traffic : HaloPlanner.plan(grid, rank, needs).remote()) {
        assertThat(HaloPlanner.plan(grid, traffic.peer(), needs).remote())
            .contains(new PeerCopies(rank, traffic.incoming(), traffic.outgoing()));
      }
    }
    assertThat(HaloPlanner.plan(grid, 0, needs).remote()).hasSize(5);
  }

  @Test
  void aHaloThatWrapsEndlesslyIsRefused() {
    var grid =
        Decomposition.of(List.of(Split.of(1), Split.of(1), Split.of(1)), Set.of(Axis.values()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HaloPlanner.plan(grid, 0, need(grid, Halo.of(100))))
        .withMessageContaining("use a narrower one");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> new LocalWraps(grid, 0).take(0, need(grid, Halo.of(0, 1 << 24, 0)).getFirst()))
        .withMessageContaining("use a narrower one");
  }
}
