package gcl.programs.commtest;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.launch.output.ProgressLine;
import gcl.programs.JitWatch;
import gcl.programs.Median;
import java.util.Arrays;
import java.util.OptionalInt;

/**
 * Times the steps of an exchange. Before each, untimed, every rank rewrites the cells that it sends
 * and passes a barrier. All methods are collective.
 */
final class StepTimer {
  /** Each step's time is kept until the end. */
  static final int MOST_STEPS = 1_000_000;

  private static final int FEWEST_STEPS = 5;
  private static final double TIMED_SECONDS = 0.5;

  private static final double SHORTEST_WARM_SECONDS = 0.2;
  private static final double LONGEST_WARM_SECONDS = 2;

  /**
   * A series of steps.
   *
   * @param ownSeconds this rank's time in all of them
   * @param medianSeconds the median over steps of the slowest rank's time
   */
  record Steps(int count, double ownSeconds, double medianSeconds) {}

  /** Says what share of a series is over, after some steps and seconds; 1 or more ends it. */
  @FunctionalInterface
  private interface Goal {
    double share(int steps, double seconds);
  }

  private final Communicator comm;
  private final Tracers tracers;
  private final TracerExchange exchange;
  private final ProgressLine progress;

  StepTimer(Communicator comm, Tracers tracers, TracerExchange exchange, ProgressLine progress) {
    this.comm = comm;
    this.tracers = tracers;
    this.exchange = exchange;
    this.progress = progress;
  }

  /** Runs steps for just long enough that the JIT compiles their inner loops. */
  Steps warmUpBriefly(String activity) {
    return run(activity, (_, seconds) -> seconds / SHORTEST_WARM_SECONDS);
  }

  /** Runs steps until every rank's JIT has run out of work. */
  Steps warmUpFully(String activity) {
    var jit = new JitWatch();
    return run(
        activity,
        (_, seconds) -> seconds / (jit.isIdle() ? SHORTEST_WARM_SECONDS : LONGEST_WARM_SECONDS));
  }

  /** Runs the given number of steps, or else as many as fit in half a second and at least five. */
  Steps time(String activity, OptionalInt count) {
    return run(
        activity,
        (steps, seconds) ->
            count.isPresent()
                ? (double) steps / count.getAsInt()
                : Math.min((double) steps / FEWEST_STEPS, seconds / TIMED_SECONDS));
  }

  private Steps run(String activity, Goal goal) {
    double[] times = new double[256];
    int steps = 0;
    long began = System.nanoTime();
    for (double share = 0; steps < MOST_STEPS && comm.any(share < 1); ) {
      progress.show(activity, (long) (100 * share), 100);
      if (steps == times.length) {
        times = Arrays.copyOf(times, 2 * steps);
      }
      times[steps++] = step();
      share = goal.share(steps, secondsSince(began));
    }
    return summarise(Arrays.copyOf(times, steps));
  }

  private double step() {
    exchange.prepare(tracers);
    comm.barrier();
    long began = System.nanoTime();
    exchange.step();
    return secondsSince(began);
  }

  private Steps summarise(double[] times) {
    double own = Arrays.stream(times).sum();
    comm.allReduce(Span.of(times), Reduction.MAX);
    return new Steps(times.length, own, Median.of(times));
  }

  private static double secondsSince(long nanos) {
    return (double) (System.nanoTime() - nanos) / 1e9;
  }
}
