package gcl.programs.bench.halo;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.runtime.Group;
import java.util.Arrays;
import java.util.function.LongSupplier;

/** Times steps, before each of which every rank runs {@code rewrite} and passes a barrier. */
record StepClock(Communicator comm, Runnable rewrite) {
  private static final int FEWEST_STEPS = 7;
  private static final int MOST_STEPS = 100_000;

  /** Returns the median of the slowest rank's microseconds, over about this long. Collective. */
  double time(LongSupplier step, double seconds) {
    boolean crowded = comm.any(Group.selfOf(comm).transport().crowded());
    LongSupplier timed = crowded ? () -> step.getAsLong() + awaitOthers() : step;
    double start = comm.time();
    double[] micros = new double[0];
    for (int count = FEWEST_STEPS; count > micros.length; ) {
      int done = micros.length;
      micros = Arrays.copyOf(micros, count);
      run(timed, micros, done);
      // Asking between steps whether to go on would disturb the short ones.
      double share = comm.allReduce(comm.time() - start, Reduction.MAX) / seconds;
      count =
          share > 0.8 ? count : (int) Math.min(Math.min(count / share, 8.0 * count), MOST_STEPS);
    }
    comm.allReduce(Span.of(micros), Reduction.MAX);
    Arrays.sort(micros);
    return micros[micros.length / 2];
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

  private void run(LongSupplier step, double[] micros, int from) {
    for (int n = from; n < micros.length; n++) {
      rewrite.run();
      comm.barrier();
      micros[n] = (double) step.getAsLong() / 1e3;
    }
  }
}
