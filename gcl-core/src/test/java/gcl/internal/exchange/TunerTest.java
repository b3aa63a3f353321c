package gcl.internal.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** The times are made up, so nothing here depends on the machine. */
class TunerTest {
  private static final List<String> RIVALS = List.of("a", "b", "c", "d");

  /** The nanoseconds of an exchange, and of what follows it. */
  private record Cost(double exchange, double after) {}

  private interface Machine {
    Cost of(String choice, long now, int run);
  }

  @Test
  void aClearWinnerIsTaken() {
    var random = new Random(1);
    for (String winner : RIVALS) {
      assertThat(
              tune(
                  (choice, _, _) ->
                      new Cost(
                          (choice.equals(winner) ? 0.7e5 : 1e5) * random.nextDouble(0.9, 1.1),
                          1e4)))
          .isEqualTo(winner);
    }
  }

  @Test
  void noiseNeverMakesASlowerChoiceWin() {
    var random = new Random(2);
    for (int n = 0; n < 100; n++) {
      assertThat(
              tune(
                  (choice, _, _) ->
                      new Cost(
                          (choice.equals("rule") ? 1e7 : 1.15e7) * random.nextDouble(0.8, 1.3), 0)))
          .isEqualTo("rule");
    }
  }

  @Test
  void aRivalThatWinsOnlyForAWhileIsDropped() {
    assertThat(
            tune(
                (choice, now, _) ->
                    new Cost(choice.equals("rule") ? 1e5 : now < 700_000_000 ? 0.5e5 : 2e5, 0)))
        .isEqualTo("rule");
  }

  @Test
  void theFirstStepsOnNewBuffersDoNotCount() {
    assertThat(
            tune(
                (choice, _, run) -> new Cost(choice.equals("rule") ? run < 4 ? 9e8 : 1e8 : 2e8, 0)))
        .isEqualTo("rule");
  }

  @Test
  void neitherTheExchangeNorTheSolverPaysForTheOther() {
    assertThat(
            tune(
                (choice, _, _) ->
                    choice.equals("rule") ? new Cost(1e5, 1e5) : new Cost(0.5e5, 2e5)))
        .isEqualTo("rule");
    assertThat(
            tune((choice, _, _) -> choice.equals("rule") ? new Cost(1e5, 1e5) : new Cost(1.2e5, 0)))
        .isEqualTo("rule");
  }

  private static String tune(Machine machine) {
    var trials = new MadeUpTrials(machine);
    var best = new AtomicReference<String>();
    World.run(
        1, comm -> best.set(new Tuner<>(comm, trials, () -> trials.now).fastest("rule", RIVALS)));
    assertThat(trials.runs).as("executors left open").isEmpty();
    return best.get();
  }

  private static final class MadeUpTrials implements Tuner.Trials<String, String> {
    final Map<String, Integer> runs = new HashMap<>();
    long now;
    private final Machine machine;
    private double after;

    MadeUpTrials(Machine machine) {
      this.machine = machine;
    }

    @Override
    public String connect(String choice) {
      runs.put(choice, 0);
      assertThat(runs).hasSizeLessThanOrEqualTo(2);
      return choice;
    }

    @Override
    public void run(String choice) {
      Cost cost = machine.of(choice, now, runs.merge(choice, 1, Integer::sum) - 1);
      now += (long) cost.exchange();
      after = cost.after();
    }

    @Override
    public void afterRun() {
      now += (long) after;
    }

    @Override
    public void close(String choice) {
      runs.remove(choice);
    }
  }
}
