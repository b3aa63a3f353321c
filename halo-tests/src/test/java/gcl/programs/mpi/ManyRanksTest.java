package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.internal.settings.Settings;
import gcl.programs.Gcl;
import gcl.programs.bench.scale.CountedSolver;
import gcl.programs.bench.scale.CountedSolver.Cost;
import gcl.programs.bench.scale.CountedSolver.Phase;
import gcl.programs.bench.scale.ScaleCommand;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a job costs its busiest rank grows with the logarithm of the ranks. */
class ManyRanksTest {
  private static final int FEW = Mpi.FULL ? 64 : 32;
  private static final int MANY = Mpi.FULL ? 2048 : 250;

  @Test
  void inEveryPhase() {
    Map<Phase, List<Cost>> few = CountedSolver.run(FEW, Settings.DEFAULTS);
    Map<Phase, List<Cost>> many = CountedSolver.run(MANY, Settings.DEFAULTS);
    int levels = Integer.SIZE - Integer.numberOfLeadingZeros(MANY - 1);
    for (Phase phase : Phase.values()) {
      assertThat(mostMessages(many.get(phase)))
          .as("%s", phase)
          .isLessThanOrEqualTo(2.5 * mostMessages(few.get(phase)));
      assertThat(many.get(phase)).hasSize(MANY).allMatch(cost -> cost.peers() <= 3 * levels + 8);
    }
    assertThat(mostMessages(few.get(Phase.START))).isEqualTo(Integer.numberOfTrailingZeros(FEW));
  }

  @Test
  void theCommandPrintsThoseCounts() {
    assertThat(Gcl.inThisJvm(new ScaleCommand(), "--few=4", "-n", "16", "--rounds=1").out())
        .containsPattern("\nstart +2 +4 +2 +4 +2 +4 ");
  }

  private static double mostMessages(List<Cost> costs) {
    return (double) costs.stream().mapToLong(Cost::messages).max().orElseThrow();
  }
}
