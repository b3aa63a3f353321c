package gcl.programs.check;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Extremum;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.memory.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The collectives that combine values. */
final class ReductionChecks {
  static final List<Check> ALL =
      List.of(
          new Check("reduce.barrier", ReductionChecks::barrier),
          new Check("reduce.scalars", ReductionChecks::scalars),
          Samples.check("reduce.spans", ReductionChecks::spans),
          Samples.check("reduce.scans", ReductionChecks::scans),
          new Check("reduce.locations", ReductionChecks::locations),
          new Check("reduce.complex", ReductionChecks::complex),
          new Check("reduce.same-bits", ReductionChecks::sameBits),
          new Check("reduce.unions", ReductionChecks::unions));

  private ReductionChecks() {}

  /** The serial reference for integers. The caller wraps the result around to its type. */
  static long combine(long left, long right, Reduction reduction) {
    return switch (reduction) {
      case SUM -> left + right;
      case PRODUCT -> left * right;
      case MIN -> Math.min(left, right);
      case MAX -> Math.max(left, right);
    };
  }

  /** Each rank sends to the last after the barrier, so no message may come before that enters. */
  private static void barrier(Communicator comm, CheckRun run) {
    int late = comm.size() - 1;
    Span none = Span.of(new byte[0]);
    if (comm.rank() != late) {
      comm.barrier();
      comm.send(late, 1, none);
      return;
    }
    for (double until = comm.time() + 0.02; comm.time() < until; ) {
      run.expect(
          "no rank leaves before the last enters",
          comm.tryProbe(Communicator.ANY_SOURCE, 1).isEmpty());
    }
    comm.barrier();
    IntStream.range(0, late).forEach(rank -> comm.receive(rank, 1, none));
  }

  private static void scalars(Communicator comm, CheckRun run) {
    int rank = comm.rank();
    int size = comm.size();
    long sum = (size - 1L) * size / 2;
    run.expect("the sum of doubles", comm.allReduce(rank / 4.0, Reduction.SUM), sum / 4.0);
    run.expect("the sum of longs", comm.allReduce((long) rank << 33, Reduction.SUM), sum << 33);
    run.expect("the least int", comm.allReduce(-rank, Reduction.MIN), 1 - size);
    run.expect(
        "the greatest long", comm.allReduce(Long.MAX_VALUE - rank, Reduction.MAX), Long.MAX_VALUE);
    run.expect(
        "a minimum with NaN",
        comm.allReduce(rank == size - 1 ? Double.NaN : 0, Reduction.MIN),
        Double.NaN);
    run.expect("all of all", comm.all(true), true);
    run.expect("all of some", comm.all(rank != size / 2), false);
    run.expect("any of one", comm.any(rank == size / 2), true);
    run.expect("any of none", comm.any(false), false);
    run.expect("the scan of ints", comm.scan(1, Reduction.SUM), rank + 1);
    run.expect("the scan of longs", comm.scan(-1L - rank, Reduction.MIN), -1L - rank);
    run.expect("the scan of doubles", comm.scan(0.5, Reduction.SUM), (rank + 1) / 2.0);
    run.expect("the offset", comm.exclusiveScan(10L, Reduction.SUM), 10L * rank);
    run.expect(
        "the greatest below",
        comm.exclusiveScan(rank, Reduction.MAX),
        rank == 0 ? Integer.MIN_VALUE : rank - 1);
    run.expect(
        "the least below",
        comm.exclusiveScan(2.0, Reduction.MIN),
        rank == 0 ? Double.POSITIVE_INFINITY : 2.0);
  }

  private static void spans(Communicator comm, CheckRun run, Samples samples) {
    var operands = Operands.draw(run, samples);
    int root = run.random().nextInt(comm.size());
    int[] own = operands.of(comm.rank());
    int[] expected = operands.reduced(comm.size());
    Span everywhere = samples.span(own);
    comm.allReduce(everywhere, operands.reduction);
    run.expect("allReduce of " + operands, Samples.read(everywhere), expected);
    Span atRoot = samples.span(own);
    comm.reduce(root, atRoot, operands.reduction);
    run.expect("reduce of " + operands, Samples.read(atRoot), comm.rank() == root ? expected : own);
  }

  private static void scans(Communicator comm, CheckRun run, Samples samples) {
    var operands = Operands.draw(run, samples);
    Span inclusive = samples.span(operands.of(comm.rank()));
    comm.scan(inclusive, operands.reduction);
    run.expect("scan of " + operands, Samples.read(inclusive), operands.reduced(comm.rank() + 1));
    Span exclusive = samples.span(operands.of(comm.rank()));
    comm.exclusiveScan(exclusive, operands.reduction);
    run.expect(
        "exclusiveScan of " + operands, Samples.read(exclusive), operands.reduced(comm.rank()));
  }

  private static void locations(Communicator comm, CheckRun run) {
    int last = comm.size() - 1;
    run.expect(
        "the least", comm.minLocation(-comm.rank() / 2.0 - 1), new Extremum(-last / 2.0 - 1, last));
    run.expect(
        "the first of equals",
        comm.maxLocation(Math.min(comm.rank(), last / 2)),
        new Extremum(last >> 1, last / 2));
    Samples.repeat(
        run,
        samples -> {
          boolean least = run.random().nextBoolean();
          var operands =
              new Operands(samples, least ? Reduction.MIN : Reduction.MAX, samples.count());
          Span values = samples.span(operands.of(comm.rank()));
          int[] holders = least ? comm.minLocation(values) : comm.maxLocation(values);
          int[] extremes = operands.reduced(comm.size());
          int[] expected = new int[operands.count];
          for (int rank = last; rank >= 0; rank--) {
            int[] theirs = operands.of(rank);
            for (int n = 0; n < theirs.length; n++) {
              expected[n] = theirs[n] == extremes[n] ? rank : expected[n];
            }
          }
          run.expect("the extremes of " + operands, Samples.read(values), extremes);
          run.expect("the holders of " + operands, holders, expected);
        });
  }

  private static void complex(Communicator comm, CheckRun run) {
    double[] number = {comm.rank(), -0.5};
    comm.allReduce(Span.of(number), Reduction.SUM);
    run.expect(
        "the sum",
        number,
        new double[] {(comm.size() - 1.0) * comm.size() / 2, -0.5 * comm.size()});
  }

  /** Sums that round are the same on all ranks, and in an array too long for one slab. */
  private static void sameBits(Communicator comm, CheckRun run) {
    double own = Math.pow(-3.7, comm.rank() % 30) / 7;
    double sum = comm.allReduce(own, Reduction.SUM);
    run.expect(
        "all ranks have one sum",
        Arrays.stream(comm.allGather(sum)).allMatch(theirs -> theirs == sum));
    double[] many = new double[150_001];
    Arrays.fill(many, own);
    comm.allReduce(Span.of(many), Reduction.SUM);
    run.expect("a long array has that sum", Arrays.stream(many).allMatch(value -> value == sum));
  }

  private static void unions(Communicator comm, CheckRun run) {
    int rank = comm.rank();
    List<Integer> keys = IntStream.rangeClosed(0, comm.size()).boxed().toList();
    run.expect(
        "the union of sets", comm.union(Set.of(rank, rank + 1), Codec.INT), Set.copyOf(keys));
    Map<Integer, String> expected = new TreeMap<>();
    keys.forEach(key -> expected.put(key, "from " + Math.max(0, key - 1)));
    Map<Integer, String> own = Map.of(rank, "from " + rank, rank + 1, "from " + rank);
    run.expect("the union of maps", comm.union(own, Codec.INT, Codec.STRING), expected);
    double term = Math.scalb(1 + 1.0 / (rank + 3), 7 * rank % 11);
    run.expect(
        "a sum by an operator",
        comm.allReduce(term, Double::sum, Codec.DOUBLE),
        comm.allReduce(term, Reduction.SUM));
    run.expect(
        "the order of operands",
        comm.allReduce(rank + ",", String::concat, Codec.STRING),
        IntStream.range(0, comm.size()).mapToObj(n -> n + ",").collect(Collectors.joining()));
  }

  /** What each rank puts into a reduction, chosen so that no type rounds the result. */
  private record Operands(Samples samples, Reduction reduction, int count) {
    static Operands draw(CheckRun run, Samples samples) {
      return new Operands(samples, Randoms.pick(run.random(), Reduction.values()), samples.count());
    }

    int[] of(int rank) {
      int[] values = samples.values(rank, count);
      if (reduction == Reduction.PRODUCT) {
        Arrays.setAll(values, n -> (values[n] < 0 ? -1 : 1) * (rank < 8 ? 1 + (values[n] & 3) : 1));
      }
      return values;
    }

    /** Returns the reduction over the first {@code ranks}, worked out one rank after another. */
    int[] reduced(int ranks) {
      int bits =
          samples.type() == ScalarType.FLOAT
              ? Integer.SIZE
              : Math.min(Integer.SIZE, Byte.SIZE * samples.type().bytes());
      int spare = Integer.SIZE - bits;
      int[] result = new int[count];
      Arrays.fill(
          result,
          switch (reduction) {
            case SUM -> 0;
            case PRODUCT -> 1;
            case MIN -> Integer.MAX_VALUE >> spare;
            case MAX -> Integer.MIN_VALUE >> spare;
          });
      for (int rank = 0; rank < ranks; rank++) {
        int[] theirs = of(rank);
        Arrays.setAll(
            result, n -> ((int) combine(result[n], theirs[n], reduction) << spare) >> spare);
      }
      return result;
    }

    @Override
    public String toString() {
      return count + " " + samples.type() + "s by " + reduction;
    }
  }
}
