package gcl.internal.runtime;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.os.Hash;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that move spans: they check the arguments, have the ranks agree on them, and call
 * the {@link CollectiveAlgorithms}. Counts that are null are equal.
 */
final class SpanCollectives {
  private final Group group;
  private final Communicator comm;

  SpanCollectives(Group group, Communicator comm) {
    this.comm = comm;
    this.group = group;
  }

  void broadcast(int root, Span values) {
    var operation = Operation.BROADCAST;
    long kind = CallHeader.of(operation, values.type()) | group.root(operation, root);
    boolean own = group.rank() == root;
    MemorySegment data = Buffers.usable(group.context(), operation.method, values, !own);
    long bytes = data.byteSize();
    if (bytes > RecursiveDoubling.CAPACITY) {
      group.rounds().agree(group, operation, kind, values.count());
      new CollectiveAlgorithms(group, operation).broadcast(root, data);
    } else if (own) {
      group.rounds().values().copyFrom(data);
      group.rounds().run(group, operation, kind, values.count(), bytes, Combiner.OR);
    } else {
      group.rounds().values().asSlice(0, bytes).fill((byte) 0);
      group.rounds().run(group, operation, kind, values.count(), bytes, Combiner.OR);
      MemorySegment.copy(group.rounds().values(), 0, data, 0, bytes);
    }
  }

  void gather(int root, Span own, Span all, int @Nullable [] counts) {
    var operation = Operation.GATHER;
    long rootBits = group.root(operation, root);
    Displacements blocks = blocks(operation, own, counts);
    MemorySegment from = readable(operation, own);
    MemorySegment into =
        group.rank() == root
            ? writable(operation, holding(operation, all, own, blocks))
            : MemorySegment.NULL;
    agree(operation, rootBits, own, counts).gather(root, from, into, blocks);
  }

  void scatter(int root, Span all, Span own, int @Nullable [] counts) {
    var operation = Operation.SCATTER;
    long rootBits = group.root(operation, root);
    Displacements blocks = blocks(operation, own, counts);
    MemorySegment into = writable(operation, own);
    MemorySegment from =
        group.rank() == root
            ? readable(operation, holding(operation, all, own, blocks))
            : MemorySegment.NULL;
    agree(operation, rootBits, own, counts).scatter(root, from, blocks, into);
  }

  void allGather(Span own, Span all, int @Nullable [] counts) {
    var operation = Operation.ALL_GATHER;
    Displacements blocks = blocks(operation, own, counts);
    MemorySegment from = readable(operation, own);
    MemorySegment into = writable(operation, holding(operation, all, own, blocks));
    CollectiveAlgorithms algorithms = agree(operation, 0, own, counts);
    blocks.slice(into, group.rank()).copyFrom(from);
    algorithms.allGather(into, blocks);
  }

  void allToAll(Span out, Span in) {
    var operation = Operation.ALL_TO_ALL;
    if (out.count() % group.size() != 0) {
      throw group.badInput(
          operation.method,
          "cannot cut %s into %d equal blocks; pass counts".formatted(out, group.size()));
    }
    Span block = out.slice(0, out.count() / group.size());
    Displacements blocks = blocks(operation, block, null);
    MemorySegment from = readable(operation, holding(operation, out, out, blocks));
    MemorySegment into = writable(operation, holding(operation, in, out, blocks));
    Buffers.requireApart(operation.method, from, into);
    agree(operation, 0, block, null).allToAll(from, into, block.segment().byteSize());
  }

  void allToAll(Span out, int[] outCounts, Span in, int[] inCounts) {
    var operation = Operation.ALL_TO_ALL;
    Displacements outBlocks = unequal(operation, outCounts, out.type());
    Displacements inBlocks = unequal(operation, inCounts, out.type());
    MemorySegment from = readable(operation, holding(operation, out, out, outBlocks));
    MemorySegment into = writable(operation, holding(operation, in, out, inBlocks));
    Buffers.requireApart(operation.method, from, into);
    agreeInPairs(out.type(), outCounts, inCounts);
    new CollectiveAlgorithms(group, operation).allToAll(from, outBlocks, into, inBlocks);
  }

  /** Each count is hashed by its sender and by its receiver, and over all ranks these cancel. */
  private void agreeInPairs(ScalarType type, int[] outCounts, int[] inCounts) {
    int rank = group.rank();
    long balance = 0;
    for (int peer = 0; peer < group.size(); peer++) {
      balance += Hash.of(rank, peer, outCounts[peer]) - Hash.of(peer, rank, inCounts[peer]);
    }
    long kind = CallHeader.of(Operation.ALL_TO_ALL, type) | CallHeader.UNEQUAL;
    if (group.rounds().reduce(group, Operation.ALL_TO_ALL, kind, balance, Reduction.SUM) != 0) {
      group.endMessages();
      Agreement.settle(comm, mismatch(outCounts, inCounts), IllegalArgumentException::new);
    }
  }

  private Optional<String> mismatch(int[] outCounts, int[] inCounts) {
    int[] coming = new int[group.size()];
    comm.allToAll(Span.of(outCounts), Span.of(coming));
    int peer = Arrays.mismatch(coming, inCounts);
    return peer < 0
        ? Optional.empty()
        : Optional.of(
            "in allToAll rank %d sends %d values to rank %d, which expects %d; make the counts match"
                .formatted(peer, coming[peer], group.rank(), inCounts[peer]));
  }

  private CollectiveAlgorithms agree(
      Operation operation, long rootBits, Span own, int @Nullable [] counts) {
    long kind = CallHeader.of(operation, own.type()) | rootBits;
    if (counts == null) {
      group.rounds().agree(group, operation, kind, own.count());
    } else {
      group.rounds().agree(group, operation, kind | CallHeader.UNEQUAL, Hash.of(counts));
    }
    return new CollectiveAlgorithms(group, operation);
  }

  private Displacements blocks(Operation operation, Span own, int @Nullable [] counts) {
    if (counts == null) {
      return Displacements.equal(group.size(), own.segment().byteSize());
    }
    Displacements blocks = unequal(operation, counts, own.type());
    if (counts[group.rank()] != own.count()) {
      throw group.badInput(
          operation.method,
          "got %s as this rank's own, but its count is %d; make them match"
              .formatted(own, counts[group.rank()]));
    }
    return blocks;
  }

  private Displacements unequal(Operation operation, int[] counts, ScalarType type) {
    if (counts.length != group.size()) {
      throw group.badInput(
          operation.method,
          "got %d counts; pass one for each of the %d ranks"
              .formatted(counts.length, group.size()));
    }
    for (int count : counts) {
      if (count < 0) {
        throw group.badInput(operation.method, "got the count " + count + "; pass 0 or more");
      }
    }
    return Displacements.of(counts, type.bytes());
  }

  /** Returns the part of {@code all} that the blocks take up. */
  private Span holding(Operation operation, Span all, Span like, Displacements blocks) {
    long count = blocks.total() / like.type().bytes();
    if (all.type() != like.type() || all.count() < count) {
      throw group.badInput(
          operation.method,
          "got %s for all ranks' blocks; pass at least %d %ss".formatted(all, count, like.type()));
    }
    return all.slice(0, count);
  }

  private MemorySegment readable(Operation operation, Span span) {
    return Buffers.usable(group.context(), operation.method, span, false);
  }

  private MemorySegment writable(Operation operation, Span span) {
    return Buffers.usable(group.context(), operation.method, span, true);
  }
}
