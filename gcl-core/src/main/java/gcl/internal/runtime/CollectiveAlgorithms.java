package gcl.internal.runtime;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The algorithms that move blocks between ranks, who have already agreed on the blocks' lengths.
 *
 * <p>The rooted ones use one tree. A range of ranks has a leader, at first the root. The range is
 * cut in two, and the half without the leader gets its own first rank as leader. Every subtree is
 * thus a range, whose blocks lie side by side.
 */
final class CollectiveAlgorithms {
  /** From here on bandwidth counts for more than the number of messages. */
  private static final long LONG_BLOCK = 16 << 10;

  /** Up to here an all-to-all passes blocks on through other ranks, to save messages. */
  private static final long SHORT_BLOCK = 64;

  /** Among so few ranks, passing blocks on would save next to none. */
  private static final int FEW_RANKS = 8;

  /** How many peers an all-to-all talks to at once. */
  private static final int WINDOW = 32;

  private static final int NOBODY = -1;

  private final Group group;
  private final String purpose;
  private final int rank;
  private final int size;

  CollectiveAlgorithms(Group group, Operation operation) {
    this.group = group;
    this.purpose = operation.method;
    this.rank = group.rank();
    this.size = group.size();
  }

  /** An edge of the tree: {@code child} leads the ranks from itself up to {@code end}. */
  private record Edge(int parent, int child, int end) {}

  /** Returns the edges that touch this rank, from the root down. */
  private List<Edge> edges(int root) {
    List<Edge> edges = new ArrayList<>();
    for (int from = 0, to = size, leader = root; to - from > 1; ) {
      int middle = (from + to) >>> 1;
      Edge edge = leader < middle ? new Edge(leader, middle, to) : new Edge(leader, from, middle);
      if (edge.parent == rank || edge.child == rank) {
        edges.add(edge);
      }
      if (edge.child <= rank && rank < edge.end) {
        leader = edge.child;
      }
      from = rank < middle ? from : middle;
      to = rank < middle ? middle : to;
    }
    return edges;
  }

  void broadcast(int root, MemorySegment data) {
    if (size > 2 && data.byteSize() / size >= LONG_BLOCK) {
      Displacements blocks = Displacements.sharing(size, data.byteSize());
      down(edges(root), edge -> blocks.slice(data, edge.child, edge.end));
      allGather(data, blocks, root);
    } else {
      down(edges(root), _ -> data);
    }
  }

  /** Only the root's {@code all} is used. */
  void scatter(int root, MemorySegment all, Displacements blocks, MemorySegment own) {
    List<Edge> edges = edges(root, blocks);
    Held held = held(root, edges, all, blocks, own);
    down(edges, held::of);
    own.copyFrom(held.of(rank, rank + 1));
  }

  /** Only the root's {@code all} is used. */
  void gather(int root, MemorySegment own, MemorySegment all, Displacements blocks) {
    List<Edge> edges = edges(root, blocks);
    Held held = held(root, edges, all, blocks, own);
    if (rank == root || edges.size() > 1) { // a leaf sends its own as it lies, maybe read-only
      held.of(rank, rank + 1).copyFrom(own);
    }
    for (Edge edge : edges.reversed()) {
      if (edge.parent == rank) {
        receive(edge.child, held.of(edge));
      } else {
        group.await(purpose);
        send(edge.parent, held.of(edge));
      }
    }
    group.await(purpose);
  }

  void allGather(MemorySegment all, Displacements blocks) {
    allGather(all, blocks, NOBODY);
  }

  /**
   * Bruck's algorithm, in place: each round doubles the blocks that a rank has, from its own on.
   *
   * @param full a rank that has them all already, and whose memory is only read
   */
  private void allGather(MemorySegment all, Displacements blocks, int full) {
    for (int have = 1; have < size; have *= 2) {
      int count = Math.min(have, size - have);
      int from = (rank + have) % size;
      int to = (rank - have + size) % size;
      if (rank != full) {
        receive(from, blocks.slice(all, from, Math.min(from + count, size)));
        receive(from, blocks.slice(all, 0, Math.max(from + count - size, 0)));
      }
      if (to != full) {
        send(to, blocks.slice(all, rank, Math.min(rank + count, size)));
        send(to, blocks.slice(all, 0, Math.max(rank + count - size, 0)));
      }
      group.await(purpose);
    }
  }

  void allToAll(
      MemorySegment out, Displacements outBlocks, MemorySegment in, Displacements inBlocks) {
    inBlocks.slice(in, rank).copyFrom(outBlocks.slice(out, rank));
    for (int distance = 1; distance < size; distance++) {
      int from = (rank - distance + size) % size;
      int to = (rank + distance) % size;
      receive(from, inBlocks.slice(in, from));
      send(to, outBlocks.slice(out, to));
      if (distance % WINDOW == 0) {
        group.await(purpose);
      }
    }
    group.await(purpose);
  }

  /** Is an all-to-all of blocks that all have one length. */
  void allToAll(MemorySegment out, MemorySegment in, long bytes) {
    if (bytes > SHORT_BLOCK || size <= FEW_RANKS) {
      Displacements blocks = Displacements.equal(size, bytes);
      allToAll(out, blocks, in, blocks);
      return;
    }
    // Bruck's algorithm: block n has n ranks to go, and makes the hop of each of n's bits in turn.
    MemorySegment room = group.context().scratch.take(3 * bytes * size);
    MemorySegment held = room.asSlice(0, size * bytes);
    for (int n = 0; n < size; n++) {
      MemorySegment.copy(out, (rank + n) % size * bytes, held, n * bytes, bytes);
    }
    for (int hop = 1; hop < size; hop *= 2) {
      passOn(held, bytes, hop, room.asSlice(size * bytes));
    }
    for (int n = 0; n < size; n++) {
      MemorySegment.copy(held, n * bytes, in, (rank - n + size) % size * bytes, bytes);
    }
  }

  /** Trades the blocks whose index has the bit {@code hop} for those of the rank so far below. */
  private void passOn(MemorySegment held, long bytes, int hop, MemorySegment room) {
    long packed = 0;
    for (int first = hop; first < size; first += 2 * hop) {
      long run = Math.min(hop, size - first) * bytes;
      MemorySegment.copy(held, first * bytes, room, packed, run);
      packed += run;
    }
    MemorySegment arriving = room.asSlice(packed, packed);
    receive((rank - hop + size) % size, arriving);
    send((rank + hop) % size, room.asSlice(0, packed));
    group.await(purpose);
    long unpacked = 0;
    for (int first = hop; first < size; first += 2 * hop) {
      long run = Math.min(hop, size - first) * bytes;
      MemorySegment.copy(arriving, unpacked, held, first * bytes, run);
      unpacked += run;
    }
  }

  /** Long blocks go straight to or from the root, so that nobody copies them on the way. */
  private List<Edge> edges(int root, Displacements blocks) {
    if (blocks.total() / size < LONG_BLOCK) {
      return edges(root);
    }
    return (rank == root ? IntStream.range(0, size) : IntStream.of(rank))
        .filter(child -> child != root)
        .mapToObj(child -> new Edge(root, child, child + 1))
        .toList();
  }

  /** The blocks of this rank's subtree, the first of which is rank {@code first}'s. */
  private record Held(MemorySegment memory, Displacements blocks, int first) {
    MemorySegment of(int from, int to) {
      return memory.asSlice(blocks.bytes(first, from), blocks.bytes(from, to));
    }

    MemorySegment of(Edge edge) {
      return of(edge.child, edge.end);
    }
  }

  private Held held(
      int root, List<Edge> edges, MemorySegment all, Displacements blocks, MemorySegment own) {
    if (rank == root) {
      return new Held(all, blocks, 0);
    }
    long bytes = blocks.bytes(rank, edges.getFirst().end);
    return new Held(edges.size() == 1 ? own : group.context().scratch.take(bytes), blocks, rank);
  }

  private void down(List<Edge> edges, Function<Edge, MemorySegment> load) {
    for (Edge edge : edges) {
      if (edge.child == rank) {
        receive(edge.parent, load.apply(edge));
        group.await(purpose);
      } else {
        send(edge.child, load.apply(edge));
      }
    }
    group.await(purpose);
  }

  private void send(int to, MemorySegment data) {
    if (data.byteSize() > 0) {
      group.send(to, data);
    }
  }

  private void receive(int from, MemorySegment into) {
    if (into.byteSize() > 0) {
      group.receive(from, into);
    }
  }
}
