package gcl.programs.bench.window;

import java.util.Arrays;

/** Arithmetic of a chosen length that touches no memory, so it competes with no transfer. */
final class Work {
  private static final int CALIBRATION_STEPS = 20_000;
  private static final int CALIBRATIONS = 1001;

  private final double stepsPerNano;

  /** Each step needs the one before, and the result is published, so the JIT can drop none. */
  private volatile long state = 1;

  Work() {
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
