package gcl.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.comm.Reduction;
import gcl.internal.os.NativeBuffer;
import gcl.internal.topology.ReductionTree;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;

/**
 * The opening of every collective: recursive doubling over the {@link ReductionTree}, in which
 * ranks compare their {@link CallHeader}s and combine a few values on the way. For a barrier or a
 * short reduction that is the whole collective. If calls differ, all ranks learn of it and throw,
 * and the communicator stays usable unless they have fallen out of step.
 *
 * <p>A message is the call's two words and then the values. Once a rank has seen two calls differ,
 * it sends {@link #CONFLICT} followed by both, each as kind, count and rank.
 */
final class RecursiveDoubling {
  /** The most bytes of values that go with a call. MPI sends so few without a handshake. */
  static final int CAPACITY = 2048;

  /** No kind of call, since it names no operation but has other arguments. */
  private static final long CONFLICT = 0xc0f1_1c75_9d3a_64e0L;

  private static final int HEADER = 2 * Long.BYTES;
  private static final int REPORT = 7 * Long.BYTES;
  private static final long ROOM = CAPACITY + NativeBuffer.ALIGNMENT;

  private final MemorySegment buffers = NativeBuffer.allocate(2 * ROOM).segment();
  private final MemorySegment mine = buffers.asSlice(0, HEADER + CAPACITY);
  private final MemorySegment theirs = buffers.asSlice(ROOM, HEADER + CAPACITY);
  private final MemorySegment myValues = mine.asSlice(HEADER);
  private final MemorySegment theirValues = theirs.asSlice(HEADER);
  private final MemorySegment bare = mine.asSlice(0, HEADER);
  private MemorySegment filled = bare;
  private MemorySegment outgoing = bare;

  /** Returns the memory that the messages lie in. */
  MemorySegment buffers() {
    return buffers;
  }

  /** Returns where a caller puts its values before {@link #run}, and finds the result after. */
  MemorySegment values() {
    return myValues;
  }

  /** Returns once all ranks have made the same call. */
  void agree(Group group, Operation operation, long kind, long count) {
    run(group, operation, kind, count, 0, Combiner.NONE);
  }

  /** Also returns the reduction of one number of the library's own. */
  long reduce(Group group, Operation operation, long kind, long number, Reduction reduction) {
    myValues.set(JAVA_LONG, 0, number);
    run(group, operation, kind, 0, Long.BYTES, Arithmetic.of(ScalarType.LONG, reduction));
    return myValues.get(JAVA_LONG, 0);
  }

  /** Also combines the first {@code bytes} of all ranks' {@link #values}. */
  void run(Group group, Operation operation, long kind, long count, long bytes, Combiner combiner) {
    group.count(operation);
    mine.setAtIndex(JAVA_LONG, 0, kind | CallHeader.epoch(group.epoch()));
    mine.setAtIndex(JAVA_LONG, 1, count);
    // Whole words are the quickest to copy.
    long length = HEADER + Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES;
    if (bytes > 0 && filled.byteSize() != length) {
      filled = mine.asSlice(0, length);
    }
    outgoing = bytes > 0 ? filled : bare;
    runRounds(group, operation, bytes, combiner);
    if (word(mine, 0) == CONFLICT) {
      throw conflict(group);
    }
  }

  private void runRounds(Group group, Operation operation, long bytes, Combiner combiner) {
    ReductionTree.Node node = group.node();
    int[] children = node.children();
    for (int child : children) {
      group.receive(child, theirs);
      group.await(operation.method);
      merge(group.rank(), child, bytes, combiner);
    }
    for (int partner : node.partners()) {
      swap(group, partner, operation);
      merge(group.rank(), partner, bytes, combiner);
    }
    if (node.parent() != ReductionTree.NOBODY) {
      swap(group, node.parent(), operation);
      MemorySegment.copy(theirs, 0, mine, 0, Math.max(REPORT, HEADER + bytes));
      outgoing = word(mine, 0) == CONFLICT ? mine.asSlice(0, REPORT) : outgoing;
    }
    if (children.length > 0) {
      for (int n = children.length - 1; n >= 0; n--) { // the largest subtree first
        group.send(children[n], outgoing);
      }
      group.await(operation.method);
    }
  }

  private void swap(Group group, int peer, Operation operation) {
    group.send(peer, outgoing);
    group.receive(peer, theirs);
    group.await(operation.method);
  }

  private void merge(int rank, int peer, long bytes, Combiner combiner) {
    if (word(mine, 0) == CONFLICT
        || word(mine, 0) != word(theirs, 0)
        || word(mine, 1) != word(theirs, 1)) {
      noteConflict(rank, peer);
    } else if (rank < peer) {
      combiner.combine(myValues, theirValues, myValues, bytes);
    } else {
      combiner.combine(theirValues, myValues, myValues, bytes);
    }
  }

  private void noteConflict(int rank, int peer) {
    outgoing = mine.asSlice(0, REPORT);
    if (word(mine, 0) == CONFLICT) {
      return;
    }
    if (word(theirs, 0) == CONFLICT) {
      outgoing.copyFrom(theirs.asSlice(0, REPORT));
      return;
    }
    MemorySegment lower = rank < peer ? mine : theirs;
    MemorySegment higher = rank < peer ? theirs : mine;
    long[] report = {
      CONFLICT,
      word(lower, 0),
      word(lower, 1),
      Math.min(rank, peer),
      word(higher, 0),
      word(higher, 1),
      Math.max(rank, peer)
    };
    outgoing.copyFrom(MemorySegment.ofArray(report));
  }

  private RuntimeException conflict(Group group) {
    long lower = word(mine, 1);
    long higher = word(mine, 4);
    String both =
        "rank %d calls %s but rank %d calls %s; "
            .formatted(
                word(mine, 3), CallHeader.describe(lower, word(mine, 2)),
                word(mine, 6), CallHeader.describe(higher, word(mine, 5)));
    if (!CallHeader.sameEpoch(lower, higher)) {
      return new IllegalStateException(
          ("ranks %d and %d are out of step, because only one of them has left an earlier collective"
                  + " call by an exception; let such an exception end the job")
              .formatted(word(mine, 3), word(mine, 6)));
    }
    RuntimeException mismatch =
        CallHeader.sameOperation(lower, higher)
            ? new IllegalArgumentException(both + "pass the same on every rank")
            : new IllegalStateException(
                both + "make the same calls in the same order on every rank");
    if (CallHeader.isCollective(lower) && CallHeader.isCollective(higher)) {
      group.endMessages();
    }
    return mismatch;
  }

  private static long word(MemorySegment message, int index) {
    return message.getAtIndex(JAVA_LONG, index);
  }
}
