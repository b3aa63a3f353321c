package gcl.speed;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import gcl.halo.HaloExchange;
import gcl.internal.field.GridAccess;
import gcl.internal.plan.PeerIndices;
import gcl.internal.runtime.GroupCommunicator;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Times index lists as molecular dynamics has them: each of two ranks sends the other the three
 * doubles of 30,000 scattered elements. The baseline gathers them in a plain loop and swaps arrays.
 */
public final class ListBenchmark {
  private static final int OWNED = 100_000;
  private static final int GHOSTS = 30_000;

  private ListBenchmark() {}

  public static void main(String[] args) {
    World.run(2, ListBenchmark::run);
  }

  private static void run(Communicator comm) {
    int other = 1 - comm.rank();
    int[] sends = new Random(comm.rank()).ints(GHOSTS, 0, OWNED).sorted().toArray();
    var lists =
        List.of(new PeerIndices(other, sends, IntStream.range(OWNED, OWNED + GHOSTS).toArray()));
    double[] array = new double[3 * (OWNED + GHOSTS)];
    double[] buffer = new double[3 * GHOSTS];
    time(comm, "by hand", 2000, () -> byHand(comm, array, sends, buffer));
    try (Grid store = GridAccess.listGrid(GroupCommunicator.of(comm), OWNED + GHOSTS)) {
      DoubleField x = store.field("x").components(3).in(array).doubles();
      GridAccess.link(store, lists);
      HaloExchange halo = HaloExchange.plan(x);
      time(comm, "forward", 2000, halo::exchange);
      time(comm, "reverse", 2000, () -> halo.accumulate(Reduction.SUM));
      time(
          comm,
          "link, plan, one step, close",
          3000,
          () -> {
            GridAccess.link(store, lists);
            try (HaloExchange fresh = HaloExchange.plan(x)) {
              fresh.exchange();
            }
          });
    }
    long[] owned = LongStream.range(0, OWNED).map(n -> 2 * n + comm.rank()).toArray();
    long[] needed = IntStream.of(sends).mapToLong(n -> 2L * n + other).toArray();
    time(comm, "Mesh.open", 100, () -> Mesh.open(comm, owned, needed).close());
  }

  private static void byHand(Communicator comm, double[] array, int[] sends, double[] buffer) {
    for (int n = 0; n < sends.length; n++) {
      for (int c = 0; c < 3; c++) {
        buffer[3 * n + c] = array[3 * sends[n] + c];
      }
    }
    int[] counts = {comm.rank() * buffer.length, (1 - comm.rank()) * buffer.length};
    comm.allToAll(Span.of(buffer), counts, Span.of(array, 3 * OWNED, buffer.length), counts);
  }

  /** Prints the median of the slower rank's times, in the second half of the turns. */
  private static void time(Communicator comm, String name, int turns, Runnable work) {
    long[] nanos = new long[turns];
    for (int turn = 0; turn < turns; turn++) {
      comm.barrier();
      long start = System.nanoTime();
      work.run();
      nanos[turn] = System.nanoTime() - start;
    }
    comm.allReduce(Span.of(nanos), Reduction.MAX);
    Arrays.sort(nanos, turns / 2, turns);
    if (comm.rank() == 0) {
      System.out.printf("%-28s %8.0f us%n", name, (double) nanos[turns * 3 / 4] / 1e3);
    }
  }
}
