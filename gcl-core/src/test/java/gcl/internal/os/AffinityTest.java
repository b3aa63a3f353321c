package gcl.internal.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AffinityTest {
  /** Three cores, whose second hardware threads are numbered after all the first, as on Linux. */
  private static int[][] shares(int ranks) {
    int[] cpus = {0, 1, 2, 3, 4, 5};
    return IntStream.range(0, ranks)
        .mapToObj(rank -> Affinity.share(cpus, rank, ranks, cpu -> "core " + cpu % 3))
        .toArray(int[][]::new);
  }

  @Test
  void ranksGetWholeCoresWhileThereAreEnough() {
    assertThat(shares(2)).isDeepEqualTo(new int[][] {{0, 3}, {1, 2, 4, 5}});
    assertThat(shares(3)).isDeepEqualTo(new int[][] {{0, 3}, {1, 4}, {2, 5}});
  }

  @Test
  void thenHardwareThreadsAndThenTheyShare() {
    assertThat(shares(6)).isDeepEqualTo(new int[][] {{0}, {3}, {1}, {4}, {2}, {5}});
    assertThat(shares(7)).isDeepEqualTo(new int[][] {{0}, {0}, {3}, {1}, {4}, {2}, {5}});
  }
}
