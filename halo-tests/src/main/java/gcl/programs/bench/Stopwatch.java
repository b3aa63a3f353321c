package gcl.programs.bench;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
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

  /** Returns the time of the first period of {@code seconds} after one in which no JIT worked. */
  public double warmMicroseconds(Runnable operation, double seconds) {
    microseconds(operation, seconds);
    for (int period = 0; period < LONGEST_WARM_UP_PERIODS; period++) {
      long compiled = compilerMillis();
      microseconds(operation, seconds);
      if (comm.all(compilerMillis() - compiled < 2)) {
        break;
      }
    }
    return microseconds(operation, seconds);
  }

  private static long compilerMillis() {
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    return jit != null && jit.isCompilationTimeMonitoringSupported()
        ? jit.getTotalCompilationTime()
        : 0;
  }

  /** Returns the median over {@code seconds} of batches, in microseconds for one operation. */
  public double microseconds(Runnable operation, double seconds) {
    int repeats = 1;
    DoubleStream.Builder times = DoubleStream.builder();
    for (double spent = 0; spent < seconds; ) {
      double batch = batch(operation, repeats);
      times.add(batch / repeats * 1e6);
      spent += Math.max(batch, BATCH_SECONDS / 10);
      if (batch < BATCH_SECONDS && repeats < LARGEST_BATCH) {
        repeats *= 2;
      }
    }
    double[] sorted = times.build().sorted().toArray();
    return sorted[sorted.length / 2];
  }

  private double batch(Runnable operation, int repeats) {
    comm.barrier();
    double start = comm.time();
    for (int n = 0; n < repeats; n++) {
      operation.run();
    }
    return comm.allReduce(comm.time() - start, Reduction.MAX);
  }
}
