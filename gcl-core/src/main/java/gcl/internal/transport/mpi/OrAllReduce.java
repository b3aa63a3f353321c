package gcl.internal.transport.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.topology.ReductionTree;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiRequest;
import gcl.internal.transport.mpi.binding.RequestKind;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Queue;
import java.util.function.IntUnaryOperator;

/**
 * A bitwise OR of some ranks' words that is under way. It goes up a tree and down again, and moves
 * only while it is tested.
 *
 * <p>MPI's own non-blocking collectives do not serve, as some are linear and connect all pairs of
 * ranks. Here a rank has O(log P) peers, which the library's reductions have too.
 */
final class OrAllReduce {
  private record Step(RequestKind kind, int peer) {}

  private final MpiRequest request;
  private final MpiComm comm;
  private final int tag;
  private final MemorySegment words;
  private final MemorySegment arriving;
  private final Queue<Step> steps = new ArrayDeque<>();

  private OrAllReduce(MpiRequest request, MpiComm comm, int tag, long[] own) {
    this.request = request;
    this.comm = comm;
    this.tag = tag;
    words = Arena.ofAuto().allocateFrom(JAVA_LONG, own);
    arriving = Arena.ofAuto().allocate(JAVA_LONG, own.length);
  }

  /** Starts a vote of all ranks of a communicator, who each give as many words. */
  static OrAllReduce ofAll(MpiRequest request, MpiComm comm, int tag, long... own) {
    return new OrAllReduce(request, comm, tag, own).start(comm.size(), comm.rank(), rank -> rank);
  }

  /** Starts a vote of some of them, who are listed in ascending order. */
  static OrAllReduce of(int[] members, MpiRequest request, MpiComm comm, int tag, long... own) {
    int place = Arrays.binarySearch(members, comm.rank());
    return new OrAllReduce(request, comm, tag, own).start(members.length, place, n -> members[n]);
  }

  /** Returns words for a vote that have room for so many bits. */
  static long[] words(BitSet bits, int length) {
    return Arrays.copyOf(bits.toLongArray(), Math.ceilDiv(length, Long.SIZE));
  }

  /** Does what needs no waiting, and returns whether this rank's part is over. */
  boolean test() {
    while (!steps.isEmpty() && request.test()) {
      if (steps.remove().kind.receives()) {
        for (long at = 0; at < words.byteSize(); at += Long.BYTES) {
          words.set(JAVA_LONG, at, words.get(JAVA_LONG, at) | arriving.get(JAVA_LONG, at));
        }
      }
      postNext();
    }
    return steps.isEmpty();
  }

  /** Returns the rank that a vote which is not over waits for. */
  int awaited() {
    return steps.element().peer;
  }

  /** Returns the OR of all ranks' words, once the vote is over. */
  long[] result() {
    return words.toArray(JAVA_LONG);
  }

  private OrAllReduce start(int size, int place, IntUnaryOperator rankAt) {
    ReductionTree.Node node = ReductionTree.rooted(size).node(place);
    int[] children = Arrays.stream(node.children()).map(rankAt).toArray();
    for (int child : children) {
      steps.add(new Step(RequestKind.RECEIVE, child));
    }
    if (node.parent() != ReductionTree.NOBODY) {
      steps.add(new Step(RequestKind.SEND, rankAt.applyAsInt(node.parent())));
      steps.add(new Step(RequestKind.RECEIVE, rankAt.applyAsInt(node.parent())));
    }
    for (int n = children.length - 1; n >= 0; n--) { // the largest subtree first
      steps.add(new Step(RequestKind.SEND, children[n]));
    }
    postNext();
    return this;
  }

  private void postNext() {
    Step next = steps.peek();
    if (next != null) {
      MemorySegment buffer = next.kind.receives() ? arriving : words;
      request.post(next.kind, comm, next.peer, tag, buffer.address(), buffer.byteSize());
    }
  }
}
