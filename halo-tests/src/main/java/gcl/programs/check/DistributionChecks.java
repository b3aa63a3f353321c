package gcl.programs.check;

import static gcl.programs.check.Ring.ranks;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Span;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The collectives that move values. Each buffer for all ranks ends in poison that must stay. */
final class DistributionChecks {
  static final List<Check> ALL =
      List.of(
          new Check("distribute.scalars", DistributionChecks::scalars),
          Samples.check("distribute.broadcast", DistributionChecks::broadcast),
          Samples.check("distribute.gather", DistributionChecks::gather),
          Samples.check("distribute.scatter", DistributionChecks::scatter),
          Samples.check("distribute.all-gather", DistributionChecks::allGather),
          Samples.check("distribute.all-to-all", DistributionChecks::allToAll),
          Samples.check("distribute.codec", DistributionChecks::codec));

  private DistributionChecks() {}

  private static void scalars(Communicator comm, CheckRun run) {
    int rank = comm.rank();
    int last = comm.size() - 1;
    run.expect("the int", comm.broadcast(last, -rank), -last);
    run.expect("the long", comm.broadcast(0, Long.MIN_VALUE + rank), Long.MIN_VALUE);
    run.expect("the double", comm.broadcast(last, rank + 0.1), last + 0.1);
    run.expect("the ints", comm.allGather(rank), ranks(comm).toArray());
    run.expect("the longs", comm.allGather((long) rank), ranks(comm).asLongStream().toArray());
    run.expect(
        "the doubles", comm.allGather((double) rank), ranks(comm).asDoubleStream().toArray());
  }

  private static void broadcast(Communicator comm, CheckRun run, Samples samples) {
    int root = run.random().nextInt(comm.size());
    int count = samples.count() * Math.min(comm.size(), 8) + run.random().nextInt(2);
    Span values = samples.spanOf(comm.rank(), count);
    comm.broadcast(root, values);
    run.expect(values.toString(), Samples.read(values), samples.values(root, count));
  }

  private static void gather(Communicator comm, CheckRun run, Samples samples) {
    int root = run.random().nextInt(comm.size());
    boolean equal = run.random().nextBoolean();
    int[] counts = samples.counts(comm.size(), equal);
    int[] expected = comm.rank() == root ? allBlocks(samples, counts) : new int[0];
    Span own = samples.spanOf(comm.rank(), counts[comm.rank()]);
    Span all = samples.poisoned(expected.length);
    if (equal) {
      comm.gather(root, own, all);
    } else {
      comm.gather(root, own, all, counts);
    }
    run.expect("blocks of " + Arrays.toString(counts), Samples.read(all), expected);
  }

  private static void scatter(Communicator comm, CheckRun run, Samples samples) {
    int root = run.random().nextInt(comm.size());
    boolean equal = run.random().nextBoolean();
    int[] counts = samples.counts(comm.size(), equal);
    Span all = samples.span(comm.rank() == root ? allBlocks(samples, counts) : new int[0]);
    Span own = samples.poisoned(counts[comm.rank()]);
    if (equal) {
      comm.scatter(root, all, own);
    } else {
      comm.scatter(root, all, own, counts);
    }
    run.expect(
        "a block of " + Arrays.toString(counts),
        Samples.read(own),
        samples.values(comm.rank(), counts[comm.rank()]));
  }

  private static void allGather(Communicator comm, CheckRun run, Samples samples) {
    boolean equal = run.random().nextBoolean();
    int[] counts = samples.counts(comm.size(), equal);
    int[] expected = allBlocks(samples, counts);
    Span own = samples.spanOf(comm.rank(), counts[comm.rank()]);
    Span all = samples.poisoned(expected.length);
    if (equal) {
      comm.allGather(own, all);
    } else {
      comm.allGather(own, all, counts);
    }
    run.expect("blocks of " + Arrays.toString(counts), Samples.read(all), expected);
  }

  private static void allToAll(Communicator comm, CheckRun run, Samples samples) {
    int rank = comm.rank();
    int size = comm.size();
    boolean equal = run.random().nextBoolean();
    int[] counts = samples.counts(size, equal);
    int[] outCounts = ranks(comm).map(to -> counts[(rank + 2 * to) % size]).toArray();
    int[] inCounts = ranks(comm).map(from -> counts[(from + 2 * rank) % size]).toArray();
    Span out = samples.span(blocks(size, to -> samples.values(rank * size + to, outCounts[to])));
    int[] expected =
        Samples.joined(
            blocks(size, from -> samples.values(from * size + rank, inCounts[from])),
            Samples.poison(1));
    Span in = samples.poisoned(expected.length);
    if (equal) {
      comm.allToAll(out, in);
    } else {
      comm.allToAll(out, outCounts, in, inCounts);
    }
    run.expect("blocks of " + Arrays.toString(inCounts), Samples.read(in), expected);
  }

  private static void codec(Communicator comm, CheckRun run, Samples samples) {
    int rank = comm.rank();
    int root = run.random().nextInt(comm.size());
    int[] lengths = samples.counts(comm.size(), false);
    List<String> texts =
        list(comm, owner -> Character.toString(0x3b1 + owner % 24).repeat(lengths[owner] / 2));
    String own = texts.get(rank);
    run.expect("broadcast", comm.broadcast(root, own, Codec.STRING), texts.get(root));
    run.expect("gather", comm.gather(root, own, Codec.STRING), rank == root ? texts : List.of());
    run.expect("scatter", comm.scatter(root, rank == root ? texts : List.of(), Codec.STRING), own);
    run.expect("allGather", comm.allGather(own, Codec.STRING), texts);
    run.expect(
        "allToAll",
        comm.allToAll(list(comm, to -> own + to), Codec.STRING),
        list(comm, from -> texts.get(from) + rank));
  }

  private static int[] allBlocks(Samples samples, int[] counts) {
    return Samples.joined(
        blocks(counts.length, rank -> samples.values(rank, counts[rank])), Samples.poison(1));
  }

  private static int[] blocks(int ranks, IntFunction<int[]> block) {
    return Samples.joined(IntStream.range(0, ranks).mapToObj(block).toArray(int[][]::new));
  }

  private static List<String> list(Communicator comm, IntFunction<String> element) {
    return ranks(comm).mapToObj(element).toList();
  }
}
