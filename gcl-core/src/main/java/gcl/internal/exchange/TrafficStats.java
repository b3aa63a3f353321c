package gcl.internal.exchange;

import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.field.FieldStorage;
import gcl.internal.plan.Copy;
import gcl.internal.plan.IndexList;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.Plan;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.RankContext;
import gcl.internal.transport.SharedMemory;
import java.util.stream.IntStream;

/**
 * What the choice of a route depends on. It is the same on all ranks.
 *
 * @param largestMessage the most bytes that any rank sends to any other
 * @param inPairs whether no rank has more than one neighbour
 * @param shortRows whether, on any rank, much of the traffic is in short rows
 * @param crowded whether any host has more ranks than cores
 * @param shared whether the settings allow shared memory
 * @param reachable whether every rank can reach its neighbours' fields
 * @param checked whether any rank has a field in the user's memory, which may tune differently
 */
record TrafficStats(
    long largestMessage,
    boolean inPairs,
    boolean shortRows,
    boolean crowded,
    boolean shared,
    boolean reachable,
    boolean checked) {
  /** In shorter rows, many of the ghosts share a cache line with cells that are sent. */
  private static final long LONG_ROW_BYTES = 256;

  /** Looks at the host's share of an exchange. Collective. */
  static TrafficStats of(ExchangePlan exchange, Plan plan) {
    RankContext self = exchange.communicator().context();
    long largest = 0;
    long rows = 0;
    long bytes = 0;
    for (PeerCopies copies : plan.remote()) {
      long message = exchange.bytesFrom(copies.outgoing());
      largest = Math.max(largest, message);
      bytes += message;
      for (Copy copy : copies.outgoing()) {
        // Gathering only reads, so ranks fight over no lines, however scattered the sources are.
        boolean scattered = copy.target().indexing() instanceof IndexList;
        rows += copy.from().cells() / (scattered ? 1 : copy.source().count(0));
      }
    }
    // A redistribution writes no line that it reads.
    boolean shortRows = bytes < rows * LONG_ROW_BYTES && !exchange.kind().isRedistribution();
    boolean reachable =
        self.transport().sharedHeap().isPresent()
            ? exchange.fields().stream().allMatch(FieldStorage::reachableByThreads)
            : canBeMapped(exchange, plan);
    long[] worst = {
      largest,
      shortRows ? 1 : 0,
      self.transport().crowded() ? 1 : 0,
      reachable ? 0 : 1,
      exchange.fields().stream().anyMatch(field -> field.signature().access().checked()) ? 1 : 0,
      plan.remote().size()
    };
    exchange.communicator().allReduce(Span.of(worst), Reduction.MAX);
    boolean shared = self.settings().sharesMemory();
    return new TrafficStats(
        worst[0],
        worst[5] <= 1,
        worst[1] == 1,
        worst[2] == 1,
        shared,
        worst[3] == 0,
        worst[4] == 1);
  }

  /** Returns whether the processes of this host can map the fields that they have copies with. */
  private static boolean canBeMapped(ExchangePlan exchange, Plan plan) {
    GroupCommunicator comm = exchange.communicator();
    SharedMemory host = comm.context().transport().sharedMemory();
    // Only in a halo exchange are all ranks' fields so alike that LayoutWords describes them.
    return exchange.kind() == ExchangePlan.Kind.HALO
        && plan.remote().stream()
            .filter(copies -> host.reaches(comm.worldRank(copies.peer())))
            .flatMapToInt(copies -> IntStream.of(copies.ownPlaces()))
            .allMatch(place -> exchange.fields().get(place).buffer().location.isPresent());
  }
}
