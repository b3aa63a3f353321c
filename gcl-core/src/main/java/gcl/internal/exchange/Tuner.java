package gcl.internal.exchange;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Finds the fastest choice by duels: the best so far and one rival take turns, so that drift and
 * the JIT treat both alike, and no more than two sets of buffers exist at once. All ranks see the
 * same times, and so decide alike.
 *
 * <p>The first choice stays unless another wins clearly in two duels. The first duel runs new code,
 * which the JIT may not have compiled by its end. So if no rival wins, the first one gets another
 * chance.
 */
final class Tuner<C, E> {
  /** How a choice gets an executor, and what is timed of that. */
  interface Trials<C, E> {
    E connect(C choice);

    void run(E executor);

    /** Does what a solver would do after an exchange, if the choice can make that slower. */
    default void afterRun() {}

    void close(E executor);
  }

  private static final long FIRST_DUEL_NANOS = 600_000_000;
  private static final long DUEL_NANOS = 120_000_000;
  private static final long LAST_DUEL_NANOS = 300_000_000;

  /** No further rival is tried after this. */
  private static final long LATEST_RIVAL_NANOS = 1_200_000_000;

  /** The first half warm up: a new buffer's pages, for one, cost more than an exchange. */
  private static final int FEWEST_TURNS = 8;

  private static final int MOST_TURNS = 50_000;

  /** A rival must take no more than this share of the time in the median turn. */
  private static final double MARGIN = 0.95;

  // The times of a turn. A choice has two: its exchange alone, and then with what follows.
  private static final int HOLDER = 0;
  private static final int CHALLENGER = 2;
  private static final int ELAPSED = 4;

  private final Communicator comm;
  private final Trials<C, E> trials;
  private final LongSupplier clock;

  Tuner(Communicator comm, Trials<C, E> trials) {
    this(comm, trials, System::nanoTime);
  }

  Tuner(Communicator comm, Trials<C, E> trials, LongSupplier clock) {
    this.comm = comm;
    this.trials = trials;
    this.clock = clock;
  }

  /** Collective. */
  C fastest(C first, List<C> rivals) {
    if (rivals.isEmpty()) {
      return first;
    }
    long start = clock.getAsLong();
    C best = first;
    // Buffers are closed only after a clean duel: after a failure a neighbour may still use them.
    E holder = trials.connect(first);
    for (int duel = 0; duel < rivals.size(); duel++) {
      E challenger = trials.connect(rivals.get(duel));
      boolean won = beats(challenger, holder, duel == 0 ? FIRST_DUEL_NANOS : DUEL_NANOS);
      trials.close(won ? holder : challenger);
      holder = won ? challenger : holder;
      best = won ? rivals.get(duel) : best;
      if (comm.any(clock.getAsLong() - start > LATEST_RIVAL_NANOS)) {
        break;
      }
    }
    boolean unbeaten = best.equals(first);
    C finalist = unbeaten ? rivals.getFirst() : best;
    E other = trials.connect(unbeaten ? finalist : first);
    boolean won =
        unbeaten
            ? beats(other, holder, LAST_DUEL_NANOS) && beats(other, holder, DUEL_NANOS)
            : beats(holder, other, LAST_DUEL_NANOS);
    trials.close(other);
    trials.close(holder);
    return won ? finalist : first;
  }

  /**
   * Returns whether the challenger is clearly faster with what follows an exchange, is so in more
   * than three turns of four, and is no slower in the exchange alone.
   */
  private boolean beats(E challenger, E holder, long nanos) {
    double[] alone = new double[MOST_TURNS];
    double[] whole = new double[MOST_TURNS];
    long[] slowest = new long[ELAPSED + 1];
    long start = clock.getAsLong();
    int turns = 0;
    while (turns < FEWEST_TURNS || (slowest[ELAPSED] < nanos && turns < MOST_TURNS)) {
      time(holder, slowest, HOLDER);
      time(challenger, slowest, CHALLENGER);
      slowest[ELAPSED] = clock.getAsLong() - start;
      comm.allReduce(Span.of(slowest), Reduction.MAX);
      alone[turns] = (double) slowest[CHALLENGER] / (double) Math.max(slowest[HOLDER], 1);
      whole[turns++] = (double) slowest[CHALLENGER + 1] / (double) Math.max(slowest[HOLDER + 1], 1);
    }
    return warmQuantile(whole, turns, 0.5) < MARGIN
        && warmQuantile(whole, turns, 0.75) < 1
        && warmQuantile(alone, turns, 0.5) <= 1;
  }

  /** Puts the time of an exchange at {@code at}, and after it the time with what follows. */
  private void time(E executor, long[] times, int at) {
    comm.barrier();
    long start = clock.getAsLong();
    trials.run(executor);
    times[at] = clock.getAsLong() - start;
    trials.afterRun();
    times[at + 1] = clock.getAsLong() - start;
  }

  private static double warmQuantile(double[] ratios, int turns, double share) {
    double[] warm = Arrays.copyOfRange(ratios, turns / 2, turns);
    Arrays.sort(warm);
    return warm[(int) (share * warm.length)];
  }
}
