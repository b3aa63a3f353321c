package gcl.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.os.Bytes;
import gcl.internal.topology.ReductionTree;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Reductions. Short and long ones combine in the order of the {@link ReductionTree}. */
final class Reducer {
  /** Long arrays go a slab at a time, which bounds the scratch memory and keeps it in cache. */
  private static final long SEGMENT_BYTES = 1 << 20;

  private final Group group;

  Reducer(Group group) {
    this.group = group;
  }

  void barrier() {
    group.rounds().agree(group, Operation.BARRIER, CallHeader.of(Operation.BARRIER), 0);
  }

  double allReduce(double value, Reduction reduction) {
    group.rounds().values().set(JAVA_DOUBLE, 0, value);
    return reduceOne(ScalarType.DOUBLE, reduction).get(JAVA_DOUBLE, 0);
  }

  long allReduce(long value, Reduction reduction) {
    group.rounds().values().set(JAVA_LONG, 0, value);
    return reduceOne(ScalarType.LONG, reduction).get(JAVA_LONG, 0);
  }

  int allReduce(int value, Reduction reduction) {
    group.rounds().values().set(JAVA_INT, 0, value);
    return reduceOne(ScalarType.INT, reduction).get(JAVA_INT, 0);
  }

  void allReduce(Span values, Reduction reduction) {
    reduce(Operation.ALL_REDUCE, 0, values, reduction, true);
  }

  void reduce(int root, Span values, Reduction reduction) {
    long rootBits = group.root(Operation.REDUCE, root);
    reduce(Operation.REDUCE, rootBits, values, reduction, group.rank() == root);
  }

  /** Finds the extremes, and then the least of the ranks whose own values they are. */
  int[] locate(Operation operation, Span values, Reduction reduction) {
    MemorySegment data = Buffers.writable(group.context(), operation.method, values);
    if (values.count() > Bytes.LONGEST_ARRAY) {
      throw group.badInput(operation.method, "got " + values + "; pass fewer than 2^31 at a time");
    }
    MemorySegment own = group.context().spare.take(data.byteSize()).copyFrom(data);
    reduce(operation, 0, values, reduction, true);
    var arithmetic = Arithmetic.of(values.type(), reduction);
    int[] holders = new int[(int) values.count()];
    Arrays.setAll(holders, n -> arithmetic.same(own, data, n) ? group.rank() : Integer.MAX_VALUE);
    reduce(operation, 0, Span.of(holders), Reduction.MIN, true);
    return holders;
  }

  void scan(Operation operation, Span values, Reduction reduction) {
    MemorySegment data = Buffers.writable(group.context(), operation.method, values);
    var arithmetic = Arithmetic.of(values.type(), reduction);
    long kind = CallHeader.of(operation, values.type(), reduction);
    group.rounds().agree(group, operation, kind, values.count());
    for (long at = 0; at < data.byteSize(); at += SEGMENT_BYTES) {
      MemorySegment slab = slab(data, at);
      scanSlab(slab, arithmetic, operation);
      if (operation == Operation.EXCLUSIVE_SCAN) {
        shiftUp(slab, arithmetic);
      }
    }
  }

  private void reduce(
      Operation operation, long rootBits, Span values, Reduction reduction, boolean wanted) {
    MemorySegment data = Buffers.usable(group.context(), operation.method, values, wanted);
    long kind = CallHeader.of(operation, values.type(), reduction) | rootBits;
    var arithmetic = Arithmetic.of(values.type(), reduction);
    long bytes = data.byteSize();
    if (bytes <= RecursiveDoubling.CAPACITY) {
      group.rounds().values().copyFrom(data);
      group.rounds().run(group, operation, kind, values.count(), bytes, arithmetic);
      if (wanted) {
        MemorySegment.copy(group.rounds().values(), 0, data, 0, bytes);
      }
      return;
    }
    group.rounds().agree(group, operation, kind, values.count());
    for (long at = 0; at < bytes; at += SEGMENT_BYTES) {
      MemorySegment slab = slab(data, at);
      allReduceSlab(
          wanted ? slab : group.context().spare.take(slab.byteSize()).copyFrom(slab),
          arithmetic,
          operation);
    }
  }

  private static MemorySegment slab(MemorySegment data, long at) {
    return data.asSlice(at, Math.min(SEGMENT_BYTES, data.byteSize() - at));
  }

  /** After the round at distance d, a rank has the reduction of the 2d ranks up to itself. */
  private void scanSlab(MemorySegment data, Arithmetic arithmetic, Operation operation) {
    int rank = group.rank();
    for (int distance = 1; distance < group.size(); distance *= 2) {
      if (rank + distance < group.size()) {
        group.send(rank + distance, data);
      }
      if (rank >= distance) {
        receiveAndCombine(rank - distance, data, arithmetic, operation);
      } else {
        group.await(operation.method);
      }
    }
  }

  private void shiftUp(MemorySegment data, Arithmetic arithmetic) {
    int rank = group.rank();
    MemorySegment below = group.context().scratch.take(data.byteSize());
    if (rank > 0) {
      group.receive(rank - 1, below);
    } else {
      arithmetic.fillWithIdentity(below);
    }
    if (rank + 1 < group.size()) {
      group.send(rank + 1, data);
    }
    group.await(Operation.EXCLUSIVE_SCAN.method);
    data.copyFrom(below);
  }

  private MemorySegment reduceOne(ScalarType type, Reduction reduction) {
    long kind = CallHeader.of(Operation.ALL_REDUCE, type, reduction);
    var arithmetic = Arithmetic.of(type, reduction);
    group.rounds().run(group, Operation.ALL_REDUCE, kind, 1, type.bytes(), arithmetic);
    return group.rounds().values();
  }

  private void allReduceSlab(MemorySegment data, Arithmetic arithmetic, Operation operation) {
    int rank = group.rank();
    boolean paired = ReductionTree.doubling(group.size()).isPaired(rank);
    if (paired && rank % 2 == 1) {
      group.send(rank - 1, data);
      group.await(operation.method);
      group.receive(rank - 1, data);
      group.await(operation.method);
      return;
    }
    if (paired) {
      receiveAndCombine(rank + 1, data, arithmetic, operation);
    }
    halve(data, 1, arithmetic, operation);
    if (paired) {
      group.send(rank + 1, data);
      group.await(operation.method);
    }
  }

  /**
   * Reduces one half of {@code data} while a peer reduces the other, and then swaps the results.
   */
  private void halve(MemorySegment data, int distance, Arithmetic arithmetic, Operation operation) {
    ReductionTree tree = ReductionTree.doubling(group.size());
    if (distance == tree.virtualSize()) {
      return;
    }
    int peer = tree.peer(group.rank(), distance);
    int width = arithmetic.type().bytes();
    long middle = data.byteSize() / width / 2 * width;
    MemorySegment kept = group.rank() < peer ? data.asSlice(0, middle) : data.asSlice(middle);
    MemorySegment given = group.rank() < peer ? data.asSlice(middle) : data.asSlice(0, middle);
    group.send(peer, given);
    receiveAndCombine(peer, kept, arithmetic, operation);
    halve(kept, 2 * distance, arithmetic, operation);
    group.receive(peer, given);
    group.send(peer, kept);
    group.await(operation.method);
  }

  private void receiveAndCombine(
      int peer, MemorySegment data, Arithmetic arithmetic, Operation operation) {
    MemorySegment theirs = group.context().scratch.take(data.byteSize());
    group.receive(peer, theirs);
    group.await(operation.method);
    boolean lower = group.rank() < peer;
    arithmetic.combine(lower ? data : theirs, lower ? theirs : data, data, data.byteSize());
  }
}
