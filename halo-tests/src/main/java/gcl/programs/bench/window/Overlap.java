package gcl.programs.bench.window;

import gcl.window.Transfer;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * How much work hides behind one transfer. Times are in microseconds.
 *
 * @param nowork a call and its wait
 * @param total the same with {@code overlap} of work between them
 */
record Overlap(double nowork, double total, double overlap) {
  /** The work grows in steps of this share of {@code nowork}. */
  private static final double STEP = 0.1;

  /** The noise is the spread of the samples, within these shares of {@code nowork}. */
  private static final double LEAST_NOISE = 0.02;

  private static final double MOST_NOISE = 0.05;

  /** A processor hides about this many nanoseconds of work behind any code at all. */
  private static final double LEAST_WORK = 250;

  /** Enough samples in a row for the data to settle in the cache of the core that copies it. */
  private static final int RUN = 17;

  /** Returns overlap over total, in percent. */
  double ratio() {
    return 100 * overlap / total;
  }

  /**
   * Tries ever more work, and keeps the most that left the total as it was. Runs of samples with
   * and without it alternate, so that a drift of the machine does not pass for either result.
   */
  static Overlap measure(Supplier<Transfer> start, BusyWork work, int samples) {
    long[] idle = new long[samples];
    long[] busy = new long[samples];
    sample(start, work, 0, idle, busy);
    double nowork = median(idle);
    var best = new Overlap(nowork / 1e3, nowork / 1e3, 0);
    double step = Math.max(STEP * nowork, LEAST_WORK);
    for (double nanos = step; nanos < nowork; nanos += step) {
      sample(start, work, work.steps(nanos), idle, busy);
      double spread = (idle[samples * 3 / 4] - idle[samples / 4]) / 2.0;
      double noise = Math.clamp(spread, LEAST_NOISE * nowork, MOST_NOISE * nowork);
      if (median(busy) <= median(idle) + noise && nanos < median(busy)) {
        best = new Overlap(median(idle) / 1e3, median(busy) / 1e3, nanos / 1e3);
      }
    }
    return best;
  }

  private static void sample(
      Supplier<Transfer> start, BusyWork work, long steps, long[] idle, long[] busy) {
    for (int first = 0; first < idle.length; first += RUN) {
      int end = Math.min(first + RUN, idle.length);
      for (int n = first; n < end; n++) {
        idle[n] = nanos(start, work, 0);
      }
      for (int n = first; n < end; n++) {
        busy[n] = nanos(start, work, steps);
      }
    }
    Arrays.sort(idle);
    Arrays.sort(busy);
  }

  private static long nanos(Supplier<Transfer> start, BusyWork work, long steps) {
    long begun = System.nanoTime();
    Transfer started = start.get();
    work.run(steps);
    started.await();
    return Math.max(1, System.nanoTime() - begun);
  }

  private static double median(long[] sorted) {
    return (double) sorted[sorted.length / 2];
  }

  /** Arithmetic of a chosen length that touches no memory, so it competes with no transfer. */
  static final class BusyWork {
    private static final int CALIBRATION_STEPS = 20_000;
    private static final int CALIBRATIONS = 1001;

    private final double stepsPerNano;

    /** Each step needs the one before, and the result is published, so the JIT can drop none. */
    private volatile long state = 1;

    BusyWork() {
      long[] nanos = new long[CALIBRATIONS];
      for (int n = 0; n < nanos.length; n++) {
        long start = System.nanoTime();
        run(CALIBRATION_STEPS);
        nanos[n] = System.nanoTime() - start;
      }
      Arrays.sort(nanos);
      stepsPerNano = (double) CALIBRATION_STEPS / Math.max(1, nanos[nanos.length / 4]);
    }

    /** Returns how many steps take this long. */
    long steps(double nanos) {
      return (long) (nanos * stepsPerNano);
    }

    void run(long steps) {
      long x = state;
      for (long n = 0; n < steps; n++) {
        x ^= x << 13;
        x ^= x >>> 7;
        x ^= x << 17;
      }
      state = x;
    }
  }
}
