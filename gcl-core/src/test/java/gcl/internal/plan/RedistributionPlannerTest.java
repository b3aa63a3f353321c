package gcl.internal.plan;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Split;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RedistributionPlannerTest {
  @Test
  void aTransposeOnAMillionRanksMeetsOneRowOfThem() {
    Split whole = Split.of(4000);
    Split cut = Split.even(4000, 1000);
    var pencilsX = Decomposition.of(List.of(whole, cut, cut), Set.of());
    var pencilsY = Decomposition.of(List.of(cut, whole, cut), Set.of());
    Plan plan = RedistributionPlanner.plan(pencilsX, pencilsY, List.of(X, Y, Z), 2007);
    assertThat(plan.local()).extracting(Copy::to).containsExactly(new Box(8, 12, 8, 12, 28, 32));
    assertThat(plan.remote()).hasSize(999).allMatch(traffic -> traffic.peer() % 1000 == 7);
    PeerCopies first = plan.remote().getFirst();
    assertThat(first.outgoing())
        .extracting(Copy::from)
        .containsExactly(new Box(0, 4, 8, 12, 28, 32));
    assertThat(first.incoming()).extracting(Copy::to).containsExactly(new Box(8, 12, 0, 4, 28, 32));
  }

  @Test
  void emptyRanksAreNobodysPeers() {
    var from = Decomposition.of(List.of(Split.of(0, 3, 0, 4)), Set.of());
    var to = Decomposition.of(List.of(Split.of(7, 0, 0, 0)), Set.of());
    assertThat(RedistributionPlanner.plan(from, to, List.of(X), 0).remote())
        .extracting(PeerCopies::peer)
        .containsExactly(1, 3);
    assertThat(RedistributionPlanner.plan(from, to, List.of(X), 2))
        .isEqualTo(new Plan(List.of(), List.of()));
  }
}
