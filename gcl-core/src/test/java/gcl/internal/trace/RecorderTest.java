package gcl.internal.trace;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.internal.spi.Phase;
import gcl.internal.trace.ClockOffset.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecorderTest {
  private final Recorder recorder = new Recorder(3);

  @Test
  void nothingIsKeptUntilItStarts() {
    assertThat(open("u")).isNull();
    recorder.waitBegins();
    recorder.waitEnds("barrier");
    assertThat(recorder.keys()).isEmpty();
  }

  @Test
  void exchangesOfOneNameAreApartOnlyWhileOpenTogether() {
    recorder.start(0);
    StepTotals first = open("u");
    open("u");
    first.close();
    assertThat(open("u")).isSameAs(first);
    assertThat(recorder.keys()).extracting(TotalsKey::name).containsExactly("u", "u (2)");
  }

  @Test
  void exchangesOfOtherRanksHaveOtherTitles() {
    assertThat(TotalsKey.of("u", new int[] {0, 33}))
        .isNotEqualTo(TotalsKey.of("u", new int[] {1, 2}));
  }

  @Test
  void theAccountsAreBoundedAndLoseNoTime() {
    recorder.start(0);
    for (int n = 0; n < 3 * Recorder.MOST_TOTALS; n++) {
      open("field " + n).add(Phase.PACK, 10, 12);
    }
    assertThat(recorder.keys()).hasSize(Recorder.MOST_TOTALS + 1);
    assertThat(recorder.ranksTimes().stream().mapToLong(RankTimes::pack).sum())
        .isEqualTo(6L * Recorder.MOST_TOTALS);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 256, 257, 700, 701, 1400, 2345})
  void aTimelineKeepsTheNewestSpansInOrder(int added) {
    var timeline = new Timeline(700);
    for (long n = 0; n < added; n++) {
      timeline.add(Recorder.MOST_TOTALS + 1, Phase.STEP, n << 32, n, n + 5);
    }
    List<Long> starts = new ArrayList<>();
    Timeline.read(
        timeline.words(),
        (account, phase, step, from, to) -> {
          assertThat(List.of(account, phase, step, to))
              .isEqualTo(List.of(Recorder.MOST_TOTALS + 1, Phase.STEP, from << 32, from + 5));
          starts.add(from);
        });
    assertThat(timeline.dropped()).isEqualTo(Math.max(0, added - 700));
    assertThat(starts).isEqualTo(LongStream.range(timeline.dropped(), added).boxed().toList());
  }

  @Test
  void aClockThatIsAheadAndDriftsIsBroughtBack() {
    // It shows 5,000,000 more at first, and gains 1,000 in a million.
    var clock =
        new ClockOffset(
            new Reading(90, 5_000_100, 110), new Reading(1_000_090, 6_001_100, 1_000_110));
    assertThat(clock.toRoot(5_000_100)).isEqualTo(100);
    assertThat(clock.toRoot(5_500_600)).isEqualTo(500_100);
    assertThat(clock.toRoot(6_001_100)).isEqualTo(1_000_100);
  }

  @Test
  void aSharedClockIsLeftAlone() {
    var clock = new ClockOffset(new Reading(100, 101, 900), new Reading(5000, 5800, 5801));
    assertThat(clock.toRoot(3000)).isEqualTo(3000);
  }

  @Test
  void theStragglerIsTheRankThatWaitsMuchLess() {
    assertThat(waits(900, 950, 20, 800).straggler()).hasValue(2);
    assertThat(waits(900, 20).straggler()).hasValue(1);
    assertThat(waits(900, 950, 600, 800).straggler()).as("all wait alike").isEmpty();
    assertThat(waits(9, 9, 1, 8).straggler()).as("nobody waits long").isEmpty();
    assertThat(waits(900, 20, 25, 22).straggler()).as("one is early, and none late").isEmpty();
    assertThat(waits(900).straggler()).isEmpty();
  }

  @Test
  void aRankWithNoNeighboursIsNotBlamed() {
    List<RankTimes> ranksTimes = new ArrayList<>(waits(900, 20, 950).ranksTimes());
    ranksTimes.add(new RankTimes(3, false, 1, 0, 0, 0, 0));
    assertThat(new Imbalance("u", ranksTimes).straggler()).hasValue(1);
  }

  @Test
  void theTableGivesTheSpread() {
    assertThat(waits(9_000_000, 1_000_000).ofExchange())
        .startsWith("u: 1 step on 2 ranks; the others wait for rank 1")
        .containsPattern("wait +1.000 +1 +5.000 +9.000 +0\n");
  }

  private StepTotals open(String name) {
    return recorder.open(name, () -> new int[] {3, 4}, true);
  }

  private static Imbalance waits(long... nanos) {
    return new Imbalance(
        "u",
        IntStream.range(0, nanos.length)
            .mapToObj(rank -> new RankTimes(rank, true, 1, 100, 0, nanos[rank], 100))
            .toList());
  }
}
