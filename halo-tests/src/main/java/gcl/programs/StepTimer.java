package gcl.programs;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.os.Affinity;
import java.util.Arrays;
import java.util.function.DoubleConsumer;
import java.util.function.LongSupplier;
import java.util.stream.DoubleStream;

/**
 * Times a step on all ranks, and takes the slowest rank's time. Before each sample, untimed, every
 * rank runs {@code prepare} and passes a barrier. A sample is one step, as in {@code harness.h}, or
 * a batch of operations that are too short to time alone, as in {@code stopwatch.h}. All methods
 * but the static ones are collective.
 *
 * @param prepare rewrites the cells that the step sends, as a solver would
 */
public record StepTimer(Communicator comm, Runnable prepare) {
  /** The most steps of {@link #runUntil}, which keeps each step's time until the end. */
  public static final int MOST_STEPS = 1_000_000;

  private static final int FEWEST_STEPS_IN_A_PERIOD = 7;
  private static final int MOST_STEPS_IN_A_PERIOD = 100_000;

  /** Long beside the barrier before it, and short beside the scheduler's interruptions. */
  private static final double BATCH_SECONDS = 0.001;

  private static final int LARGEST_BATCH = 1 << 20;

  /** A rank that is bound to one core shares it with the JIT, which can thus take a while. */
  private static final int LONGEST_WARM_UP_PERIODS = 20;

  /**
   * A series of steps.
   *
   * @param ownSeconds this rank's time in all of them
   * @param medianSeconds the median over steps of the slowest rank's time
   */
  public record Steps(int count, double ownSeconds, double medianSeconds) {}

  /** Says what share of a series is over, after some steps and seconds; 1 or more ends it. */
  @FunctionalInterface
  public interface StopRule {
    double share(int steps, double seconds);
  }

  /** Creates a timer of operations that need no preparation. */
  public StepTimer(Communicator comm) {
    this(comm, () -> {});
  }

  /** Returns a step that returns its own nanoseconds. */
  public static LongSupplier timed(Runnable step) {
    return () -> {
      long start = System.nanoTime();
      step.run();
      return System.nanoTime() - start;
    };
  }

  /** Returns the seconds since a value of {@link System#nanoTime}. */
  public static double secondsSince(long nanos) {
    return (double) (System.nanoTime() - nanos) / 1e9;
  }

  /**
   * Returns the median microseconds of single steps, over about this long.
   *
   * @param step returns the nanoseconds that count
   */
  public double stepMicros(LongSupplier step, double seconds) {
    boolean crowded = comm.any(hasMoreRanksThanCores());
    LongSupplier timed = crowded ? () -> step.getAsLong() + awaitOthers() : step;
    double start = comm.time();
    double[] micros = new double[0];
    for (int count = FEWEST_STEPS_IN_A_PERIOD; count > micros.length; ) {
      int done = micros.length;
      micros = Arrays.copyOf(micros, count);
      sample(timed, micros, done);
      // Asking between steps whether to go on would disturb the short ones.
      double share = comm.allReduce(comm.time() - start, Reduction.MAX) / seconds;
      double wanted = Math.min(count / share, 8.0 * count);
      count = share > 0.8 ? count : (int) Math.min(wanted, MOST_STEPS_IN_A_PERIOD);
    }
    comm.allReduce(Span.of(micros), Reduction.MAX);
    Arrays.sort(micros);
    return micros[micros.length / 2]; // of two in the middle, harness.h takes the upper too
  }

  /** Runs single steps until all ranks have met the rule, and tells {@code progress} its share. */
  public Steps runUntil(StopRule rule, Runnable step, DoubleConsumer progress) {
    LongSupplier timed = timed(step);
    double[] times = new double[256];
    int steps = 0;
    long began = System.nanoTime();
    for (double share = 0; steps < MOST_STEPS && comm.any(share < 1); ) {
      progress.accept(share);
      if (steps == times.length) {
        times = Arrays.copyOf(times, 2 * steps);
      }
      beginSample();
      times[steps++] = (double) timed.getAsLong() / 1e9;
      share = rule.share(steps, secondsSince(began));
    }
    times = Arrays.copyOf(times, steps);
    double own = Arrays.stream(times).sum();
    comm.allReduce(Span.of(times), Reduction.MAX);
    return new Steps(steps, own, Statistics.of(times).median());
  }

  /** Returns {@link #batchedMicros} once the JIT has run out of work. */
  public double warmBatchedMicros(Runnable operation, double seconds) {
    JitWatch.forBoundRanks()
        .runUntilIdle(comm, LONGEST_WARM_UP_PERIODS, _ -> batchedMicros(operation, seconds));
    return batchedMicros(operation, seconds);
  }

  /** Returns the median over {@code seconds} of batches, in microseconds for one operation. */
  public double batchedMicros(Runnable operation, double seconds) {
    int repeats = 1;
    DoubleStream.Builder times = DoubleStream.builder();
    for (double spent = 0; spent < seconds; ) {
      double batch = batchSeconds(operation, repeats);
      times.add(batch / repeats * 1e6);
      spent += Math.max(batch, BATCH_SECONDS / 10);
      if (batch < BATCH_SECONDS && repeats < LARGEST_BATCH) {
        repeats *= 2;
      }
    }
    return Statistics.of(times.build().toArray()).median();
  }

  /** Returns the seconds of one batch. */
  public double batchSeconds(Runnable operation, int repeats) {
    beginSample();
    double start = comm.time();
    for (int n = 0; n < repeats; n++) {
      operation.run();
    }
    return comm.allReduce(comm.time() - start, Reduction.MAX);
  }

  private void sample(LongSupplier step, double[] micros, int from) {
    for (int n = from; n < micros.length; n++) {
      beginSample();
      micros[n] = (double) step.getAsLong() / 1e3;
    }
  }

  private boolean hasMoreRanksThanCores() {
    try (Communicator host = comm.splitByHost()) {
      return host.size() > host.allReduce(comm.affinity(), Affinity::union, Codec.INTS).length;
    }
  }

  private void beginSample() {
    prepare.run();
    comm.barrier();
  }

  /**
   * Ends a step where ranks share cores, and returns how long the others took to end theirs. That
   * counts, or ranks that take turns would each see only their own turn.
   */
  private long awaitOthers() {
    long start = System.nanoTime();
    comm.barrier();
    long waited = System.nanoTime() - start;
    comm.barrier(); // or the next rewrite would take the core of a rank whose clock still runs
    return waited;
  }
}
