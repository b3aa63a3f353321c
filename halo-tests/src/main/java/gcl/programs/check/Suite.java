package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.error.CommunicationException;
import gcl.error.RankFailedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Runs checks. Each draws its cases from the seed and its own name, so it can be replayed alone.
 *
 * @param device the one that they run on, and how it reaches a neighbour
 */
record Suite(List<Check> checks, int seed, int cases, Path folder, Optional<String> device) {
  /**
   * How a check went.
   *
   * @param failure what the lowest rank that found a fault says; empty if none did
   */
  record CheckResult(String name, String failure, double seconds) {
    boolean passed() {
      return failure.isEmpty();
    }
  }

  /** Returns the same results on every rank, and hands each to {@code listener} as it comes. */
  List<CheckResult> run(Communicator world, Consumer<CheckResult> listener) {
    List<CheckResult> results = new ArrayList<>();
    for (Check check : checks) {
      results.add(run(world, check));
      listener.accept(results.getLast());
    }
    return results;
  }

  private CheckResult run(Communicator world, Check check) {
    var run = new CheckRun(((long) seed << Integer.SIZE) ^ check.name().hashCode(), cases, folder);
    double start = world.time();
    try {
      check.body().accept(world, run);
      String first = run.firstFailure(world);
      return new CheckResult(check.name(), first, world.time() - start);
    } catch (RankFailedException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new CommunicationException(
          "check %s with --seed=%d broke off: %s".formatted(check.name(), seed, e), e);
    }
  }
}
