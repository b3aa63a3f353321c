package gcl.programs.check;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.window.Scale;
import gcl.window.Window;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** What ranks do to the same cell of a window at once, and flags. */
final class AtomicChecks {
  static final List<Check> ALL =
      List.of(
          new Check("window.contention", AtomicChecks::contention),
          new Check("window.atomics", AtomicChecks::atomics),
          new Check("window.flags", AtomicChecks::flags));

  /** From each rank. A short check, of fewer cases than this, makes far fewer. */
  private static final int SUMS = 100_000;

  private static final int CASES_FOR_ALL_SUMS = 25;

  private static final int ROUNDS_PER_CASE = 4;

  private AtomicChecks() {}

  private static void contention(Communicator comm, CheckRun run) {
    long sums = run.cases() < CASES_FOR_ALL_SUMS ? 250L * run.cases() : SUMS;
    Span half = Span.of(new double[] {0.5});
    Scale twice = Scale.of(2);
    try (Window window = Window.allocate(comm, comm.rank() == 0 ? Double.BYTES : 0)) {
      window.barrier();
      for (long n = 0; n < sums; n++) {
        window.accumulate(twice, half, 0, 0);
      }
      window.barrier();
      if (comm.rank() == 0) {
        run.expect("the sum", window.segment().get(JAVA_DOUBLE, 0), (double) sums * comm.size());
      }
    }
  }

  /** The longs lie at 0, 8 and 16 and the ints at 24, 28 and 32, all on the last rank. */
  private static void atomics(Communicator comm, CheckRun run) {
    int rounds = ROUNDS_PER_CASE * run.cases();
    int all = rounds * comm.size();
    int host = comm.size() - 1;
    long unit = 1L << 33;
    long[][] fetched = new long[4][rounds];
    long[] won = new long[2];
    try (Window window = Window.allocate(comm, 36)) {
      for (int round = 0; round < rounds; round++) {
        int token = 1 + round * comm.size() + comm.rank();
        long ticket = window.fetchAndAdd(host, 0, unit);
        fetched[0][round] = ticket / unit;
        fetched[1][round] = window.swap(host, 8, token * unit) / unit;
        won[0] +=
            window.compareAndSwap(host, 16, round * unit, (round + 1) * unit) == round * unit
                ? 1
                : 0;
        fetched[2][round] = -window.fetchAndAddInt(host, 24, -1);
        fetched[3][round] = -window.swapInt(host, 28, -token);
        won[1] += window.compareAndSwapInt(host, 32, -round, -round - 1) == -round ? 1 : 0;
      }
      window.barrier();
      long[] ends = {
        window.segment().get(JAVA_LONG, 0) / unit,
        window.segment().get(JAVA_LONG, 8) / unit,
        -window.segment().get(JAVA_INT, 24),
        -window.segment().get(JAVA_INT, 28)
      };
      List<String> names = List.of("fetchAndAdd", "swap", "fetchAndAddInt", "swapInt");
      for (int n = 0; n < ends.length; n++) {
        LongStream seen =
            comm.allGather(fetched[n], Codec.LONGS).stream().flatMapToLong(Arrays::stream);
        run.expect(
            "the values that " + names.get(n) + " fetched and left, sorted",
            LongStream.concat(seen, LongStream.of(comm.broadcast(host, ends[n])))
                .sorted()
                .toArray(),
            LongStream.rangeClosed(0, all).toArray());
      }
      comm.allReduce(Span.of(won), Reduction.SUM);
      run.expect("the winners of compare-and-swap", won, new long[] {rounds, rounds});
      if (comm.rank() == host) {
        run.expect("the long that they left", window.segment().get(JAVA_LONG, 16), rounds * unit);
        run.expect("the int that they left", window.segment().get(JAVA_INT, 32), -rounds);
      }
    }
  }

  /** Data goes round a ring, and an empty put tells the sender that it may write again. */
  private static void flags(Communicator comm, CheckRun run) {
    int length = 3000;
    long arrived = 0;
    long taken = 8;
    long data = 16;
    long[] values = new long[length];
    try (Window window = Window.allocate(comm, data + length * 8L)) {
      for (long step = 1; step <= ROUNDS_PER_CASE * (long) run.cases(); step++) {
        Arrays.fill(values, step * comm.size() + comm.rank());
        window.putAndRaise(Span.of(values), Ring.next(comm), data, arrived);
        window.awaitFlag(arrived, step);
        long[] seen = window.segment().asSlice(data).toArray(JAVA_LONG);
        Arrays.fill(values, step * comm.size() + Ring.previous(comm));
        run.expect("the data behind flag " + step, seen, values);
        window.putAndRaise(Span.of(new long[0]), Ring.previous(comm), 0, taken);
        window.awaitFlag(taken, step);
      }
    }
  }
}
