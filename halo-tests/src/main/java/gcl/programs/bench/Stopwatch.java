package gcl.programs.bench;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.programs.JitWatch;
import gcl.programs.Median;
import java.util.stream.DoubleStream;

/**
 * Times an operation in batches, as {@code stopwatch.h} does. A batch's time is its slowest rank's.
 */
public record Stopwatch(Communicator comm) {
  /** Long beside the barrier before it, and short beside the scheduler's interruptions. */
  private static final double BATCH_SECONDS = 0.001;

  private static final int LARGEST_BATCH = 1 << 20;

  /** A rank that is bound to one core shares it with the JIT, which can thus take a while. */
  private static final int LONGEST_WARM_UP_PERIODS = 20;

  /** Returns the time of a period of {@code seconds} once the JIT has run out of work. */
  public double warmMicroseconds(Runnable operation, double seconds) {
    JitWatch.forBoundRanks()
        .runUntilIdle(comm, LONGEST_WARM_UP_PERIODS, _ -> microseconds(operation, seconds));
    return microseconds(operation, seconds);
  }

  /** Returns the median over {@code seconds} of batches, in microseconds for one operation. */
  public double microseconds(Runnable operation, double seconds) {
    int repeats = 1;
    DoubleStream.Builder times = DoubleStream.builder();
    for (double spent = 0; spent < seconds; ) {
      double batch = seconds(operation, repeats);
      times.add(batch / repeats * 1e6);
      spent += Math.max(batch, BATCH_SECONDS / 10);
      if (batch < BATCH_SECONDS && repeats < LARGEST_BATCH) {
        repeats *= 2;
      }
    }
    return Median.of(times.build().toArray());
  }

  /** Returns the slowest rank's seconds for one batch. */
  public double seconds(Runnable operation, int repeats) {
    comm.barrier();
    double start = comm.time();
    for (int n = 0; n < repeats; n++) {
      operation.run();
    }
    return comm.allReduce(comm.time() - start, Reduction.MAX);
  }
}
