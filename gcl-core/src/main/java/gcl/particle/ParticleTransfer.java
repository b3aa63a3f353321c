package gcl.particle;

import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.PeerSetup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Particles that go to other ranks, which did not know of them. What arrives lies side by side in
 * the order of the senders' ranks, so it does not depend on timing.
 *
 * @param comm the particles' private communicator
 * @param peers the ranks that this one sends to or receives from, in order, maybe itself too
 * @param outgoing the particles that go to each peer
 * @param incoming how many come from each
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record ParticleTransfer(GroupCommunicator comm, int[] peers, int[][] outgoing, int[] incoming) {
  private static final int TAG = 0;
  private static final int[] NOTHING = {};

  /**
   * Tells the receivers what is coming. Collective. The ranks first agree how far anything goes,
   * and then talk only to those within that reach, so the cost does not follow the number of ranks.
   */
  static ParticleTransfer announce(
      GroupCommunicator comm, ParticleDomain space, Map<Integer, IntStream.Builder> leaving) {
    Map<Integer, int[]> byReceiver = new HashMap<>();
    leaving.forEach((rank, particles) -> byReceiver.put(rank, particles.build().toArray()));
    int[] reach = new int[space.dimensions()];
    for (int receiver : byReceiver.keySet()) {
      Arrays.setAll(reach, axis -> Math.max(reach[axis], space.hops(axis, receiver)));
    }
    comm.allReduce(Span.of(reach), Reduction.MAX);
    int[] near = space.ranksWithin(reach);
    long[][] counts = new long[near.length][];
    Arrays.setAll(counts, n -> new long[] {byReceiver.getOrDefault(near[n], NOTHING).length});
    long[][] answers = new PeerSetup(comm, "the counting of particles").swap(near, counts);
    int[] busy =
        IntStream.range(0, near.length).filter(n -> counts[n][0] + answers[n][0] > 0).toArray();
    return new ParticleTransfer(
        comm,
        IntStream.of(busy).map(n -> near[n]).toArray(),
        IntStream.of(busy)
            .mapToObj(n -> byReceiver.getOrDefault(near[n], NOTHING))
            .toArray(int[][]::new),
        IntStream.of(busy).map(n -> (int) answers[n][0]).toArray());
  }

  /** Returns the number of particles that arrive. */
  long arrivals() {
    return IntStream.of(incoming).asLongStream().sum();
  }

  /** Starts sending a copy of the outgoing particles' rows, so the column is free to change. */
  void send(Column<?> column, List<Request> started) {
    for (int n = 0; n < peers.length; n++) {
      send(n, column.pick(outgoing[n]).rows(0, outgoing[n].length), started);
    }
  }

  /** Starts sending the nth peer a row for each particle that goes to it. */
  void send(int n, Span rows, List<Request> started) {
    if (outgoing[n].length > 0) {
      started.add(comm.startSend(peers[n], TAG, rows));
    }
  }

  /** Receives what the peers send next into the rows from {@code first} on. */
  void receive(Column<?> column, int first) {
    List<Request> started = new ArrayList<>();
    int row = first;
    for (int n = 0; n < peers.length; n++) {
      if (incoming[n] > 0) {
        started.add(comm.startReceive(peers[n], TAG, column.rows(row, incoming[n])));
        row += incoming[n];
      }
    }
    comm.awaitAll(started);
  }
}
