package gcl.halo;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.route.Choice;
import gcl.route.Rehearsal;
import gcl.route.Wiring;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Finds the fastest choice by duels: the best so far and one rival take turns, so that drift and
 * the JIT treat both alike, and no more than two sets of buffers exist at once. All ranks see the
 * same times, and so decide alike.
 */
final class Tuner {
  private static final long PLANNED_NANOS = 900_000_000;
  private static final long DUEL_NANOS = 150_000_000;

  /** No duel begins later than this. */
  private static final long LAST_DUEL_NANOS = 1_200_000_000;

  private static final int FEWEST_TURNS = 4;
  private static final int MOST_TURNS = 50_000;

  /** A rival must be this much faster, so that noise does not change the route. */
  private static final double MARGIN = 0.98;

  private final Communicator comm;
  private final Rehearsal rehearsal;
  private final Function<Choice, Wiring> connect;
  private final Consumer<Wiring> exchange;

  Tuner(
      Communicator comm,
      Rehearsal rehearsal,
      Function<Choice, Wiring> connect,
      Consumer<Wiring> exchange) {
    this.comm = comm;
    this.rehearsal = rehearsal;
    this.connect = connect;
    this.exchange = exchange;
  }

  /** Collective. */
  Choice fastest(Choice first, List<Choice> rivals) {
    if (rivals.isEmpty()) {
      return first;
    }
    long start = System.nanoTime();
    // The first duel gets the time that the others leave, since the JIT is still at work in it.
    long nanos = PLANNED_NANOS - (rivals.size() - 1) * DUEL_NANOS;
    Choice best = first;
    // Buffers are closed only after a clean duel: after a failure a neighbour may still use them.
    Wiring holder = connect.apply(first);
    for (Choice rival : rivals) {
      Wiring challenger = connect.apply(rival);
      boolean won = beats(challenger, holder, nanos);
      (won ? holder : challenger).close();
      holder = won ? challenger : holder;
      best = won ? rival : best;
      nanos = DUEL_NANOS;
      if (comm.any(System.nanoTime() - start > LAST_DUEL_NANOS)) {
        break;
      }
    }
    holder.close();
    return best;
  }

  private boolean beats(Wiring challenger, Wiring holder, long nanos) {
    double[] ratios = new double[MOST_TURNS];
    long start = System.nanoTime();
    long elapsed = 0;
    int turns = 0;
    while (turns < FEWEST_TURNS || (elapsed < nanos && turns < MOST_TURNS)) {
      long[] slowest = {time(holder), time(challenger), System.nanoTime() - start};
      comm.allReduce(Span.of(slowest), Reduction.MAX);
      ratios[turns++] = (double) slowest[1] / (double) Math.max(slowest[0], 1);
      elapsed = slowest[2];
    }
    double[] warm = Arrays.copyOfRange(ratios, turns / 2, turns);
    Arrays.sort(warm);
    return warm[warm.length / 2] < MARGIN;
  }

  /** Counts the solver's next writes too, since a route may leave their lines with another core. */
  private long time(Wiring wiring) {
    comm.barrier();
    long start = System.nanoTime();
    exchange.accept(wiring);
    rehearsal.run();
    return System.nanoTime() - start;
  }
}
