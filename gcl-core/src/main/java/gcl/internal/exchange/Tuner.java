package gcl.internal.exchange;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.Plan;
import gcl.internal.plan.RouteChoice;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the fastest choice by duels: the best so far and one rival take turns, so that drift and
 * the JIT treat both alike, and no more than two sets of buffers exist at once. All ranks see the
 * same times, and so decide alike.
 *
 * <p>The first duel runs new code, which the JIT may not have finished by its end. So its loser
 * gets another at the end.
 */
final class Tuner {
  private static final long FIRST_DUEL_NANOS = 600_000_000;
  private static final long DUEL_NANOS = 120_000_000;
  private static final long REMATCH_NANOS = 300_000_000;

  /** No duel begins later than this. */
  private static final long LAST_DUEL_NANOS = 1_200_000_000;

  private static final int FEWEST_TURNS = 4;
  private static final int MOST_TURNS = 50_000;

  /** A rival must be this much faster, so that noise does not change the route. */
  private static final double MARGIN = 0.98;

  private static final long REWRITE_CHUNK = 1 << 16;

  private final Communicator comm;
  private final MemorySegment[] fields;

  /**
   * These rewrite the cells that are sent with the values they have, as a solver's step would.
   * Unchanged cells would still be in the reader's cache.
   */
  private final Chunk[] rewrites;

  private final Function<RouteChoice, HostExecutor> connect;
  private final Consumer<HostExecutor> exchange;

  Tuner(
      Communicator comm,
      Plan plan,
      BoundFields fields,
      Function<RouteChoice, HostExecutor> connect,
      Consumer<HostExecutor> exchange) {
    this.comm = comm;
    List<Copy> inPlace =
        Stream.concat(
                plan.local().stream(), plan.remote().stream().flatMap(t -> t.outgoing().stream()))
            .map(Copy::source)
            .sorted(Comparator.comparingInt(CopyRegion::field))
            .map(sent -> new Copy(sent, sent))
            .toList();
    this.fields = fields.memory();
    this.rewrites = new ChunkCompiler(fields.signatures(), REWRITE_CHUNK).local(inPlace);
    this.connect = connect;
    this.exchange = exchange;
  }

  /** Collective. */
  RouteChoice fastest(RouteChoice first, List<RouteChoice> rivals) {
    if (rivals.isEmpty()) {
      return first;
    }
    long start = System.nanoTime();
    var waiting = new ArrayDeque<>(rivals);
    RouteChoice best = first;
    // Buffers are closed only after a clean duel: after a failure a neighbour may still use them.
    HostExecutor holder = connect.apply(first);
    for (int duel = 0; !waiting.isEmpty(); duel++) {
      RouteChoice rival = waiting.remove();
      long nanos = duel == 0 ? FIRST_DUEL_NANOS : waiting.isEmpty() ? REMATCH_NANOS : DUEL_NANOS;
      HostExecutor challenger = connect.apply(rival);
      boolean won = beats(challenger, holder, nanos);
      if (duel == 0) {
        waiting.add(won ? best : rival);
      }
      (won ? holder : challenger).close();
      holder = won ? challenger : holder;
      best = won ? rival : best;
      if (comm.any(System.nanoTime() - start > LAST_DUEL_NANOS)) {
        break;
      }
    }
    holder.close();
    return best;
  }

  private boolean beats(HostExecutor challenger, HostExecutor holder, long nanos) {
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
  private long time(HostExecutor executor) {
    comm.barrier();
    long start = System.nanoTime();
    exchange.accept(executor);
    for (Chunk chunk : rewrites) {
      chunk.copy(fields, fields);
    }
    return System.nanoTime() - start;
  }
}
