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
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the choice of a route depends on. It is the same on all ranks.
 *
 * @param largestMessage the most bytes that any rank sends to any other
 * @param mostNeighbours the most that any rank has
 * @param shortRows whether, on any rank, much of the traffic is in short rows
 * @param crowded whether any host has more ranks than cores
 * @param shared whether the settings allow shared memory
 * @param reachable whether there are neighbours on one host, and all can reach each other's fields
 * @param checked whether any rank has a field in the user's memory, which may tune differently
 */
record TrafficStats(
    long largestMessage,
    int mostNeighbours,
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
    boolean onThreads = self.transport().sharedHeap().isPresent();
    GroupCommunicator comm = exchange.communicator();
    List<PeerCopies> onHost =
        plan.remote().stream().filter(copies -> comm.isOnHost(copies.peer())).toList();
    boolean reachable =
        onThreads
            ? exchange.fields().stream().allMatch(FieldStorage::reachableByThreads)
            : canBeMapped(exchange, onHost);
    long[] most = {
      largest,
      plan.remote().size(),
      shortRows ? 1 : 0,
      self.transport().crowded() ? 1 : 0,
      onThreads || !onHost.isEmpty() ? 1 : 0,
      reachable ? 0 : 1,
      exchange.fields().stream().anyMatch(field -> field.signature().access().checked()) ? 1 : 0
    };
    comm.allReduce(Span.of(most), Reduction.MAX);
    boolean anyShortRows = most[2] == 1;
    boolean anyCrowded = most[3] == 1;
    boolean anyOnHost = most[4] == 1;
    boolean allReachable = most[5] == 0;
    boolean anyChecked = most[6] == 1;
    return new TrafficStats(
        most[0],
        (int) most[1],
        anyShortRows,
        anyCrowded,
        self.settings().sharesMemory(),
        anyOnHost && allReachable,
        anyChecked);
  }

  /** Returns whether the processes of this host can map the fields that they have copies with. */
  private static boolean canBeMapped(ExchangePlan exchange, List<PeerCopies> onHost) {
    // Only in a halo exchange are all ranks' fields so alike that LayoutWords describes them.
    return exchange.kind() == ExchangePlan.Kind.HALO
        && onHost.stream()
            .flatMapToInt(copies -> IntStream.of(copies.ownPlaces()))
            .allMatch(place -> exchange.fields().get(place).buffer().location.isPresent());
  }
}
