package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.comm.Reduction;
import gcl.internal.topology.ReductionTree;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** The collectives on values of unknown size: first the lengths go round, then the bytes. */
final class ValueCollectives {
  private final Group group;

  ValueCollectives(Group group) {
    this.group = group;
  }

  <T> T broadcast(Operation operation, int root, T value, Codec<T> codec) {
    long kind = CallHeader.of(operation) | CallHeader.ENCODED | group.root(operation, root);
    boolean own = group.rank() == root;
    byte[] encoded = own ? Encoding.encode(value, codec) : new byte[0];
    long length = group.rounds().reduce(group, operation, kind, encoded.length, Reduction.MAX);
    byte[] bytes = own ? encoded : Encoding.room(length);
    new CollectiveAlgorithms(group, operation).broadcast(root, MemorySegment.ofArray(bytes));
    return Encoding.decode(bytes, codec);
  }

  <T> List<T> gather(int root, T value, Codec<T> codec) {
    byte[] own = Encoding.encode(value, codec);
    CollectiveAlgorithms algorithms = begin(Operation.GATHER, group.root(Operation.GATHER, root));
    Displacements blocks = allLengths(algorithms, own.length);
    byte[] all = Encoding.room(group.rank() == root ? blocks.total() : 0);
    algorithms.gather(root, MemorySegment.ofArray(own), MemorySegment.ofArray(all), blocks);
    return group.rank() == root ? decode(all, blocks, codec) : List.of();
  }

  <T> T scatter(int root, List<T> values, Codec<T> codec) {
    long rootBits = group.root(Operation.SCATTER, root);
    int[] lengths = new int[group.size()];
    byte[] all =
        group.rank() == root ? encode(Operation.SCATTER, values, codec, lengths) : new byte[0];
    CollectiveAlgorithms algorithms = begin(Operation.SCATTER, rootBits);
    algorithms.broadcast(root, MemorySegment.ofArray(lengths));
    byte[] own = new byte[lengths[group.rank()]];
    algorithms.scatter(
        root, MemorySegment.ofArray(all), Displacements.of(lengths, 1), MemorySegment.ofArray(own));
    return Encoding.decode(own, codec);
  }

  <T> List<T> allGather(T value, Codec<T> codec) {
    byte[] own = Encoding.encode(value, codec);
    CollectiveAlgorithms algorithms = begin(Operation.ALL_GATHER, 0);
    Displacements blocks = allLengths(algorithms, own.length);
    byte[] all = Encoding.room(blocks.total());
    System.arraycopy(own, 0, all, (int) blocks.start(group.rank()), own.length);
    algorithms.allGather(MemorySegment.ofArray(all), blocks);
    return decode(all, blocks, codec);
  }

  <T> List<T> allToAll(List<T> values, Codec<T> codec) {
    int[] outLengths = new int[group.size()];
    int[] inLengths = new int[group.size()];
    byte[] out = encode(Operation.ALL_TO_ALL, values, codec, outLengths);
    CollectiveAlgorithms algorithms = begin(Operation.ALL_TO_ALL, 0);
    algorithms.allToAll(
        MemorySegment.ofArray(outLengths), MemorySegment.ofArray(inLengths), Integer.BYTES);
    Displacements inBlocks = Displacements.of(inLengths, 1);
    byte[] in = Encoding.room(inBlocks.total());
    algorithms.allToAll(
        MemorySegment.ofArray(out),
        Displacements.of(outLengths, 1),
        MemorySegment.ofArray(in),
        inBlocks);
    return decode(in, inBlocks, codec);
  }

  /** Combines in the order of every reduction, up to rank 0, whose result all ranks then get. */
  <T> T allReduce(T value, BinaryOperator<T> operator, Codec<T> codec) {
    begin(Operation.ALL_REDUCE, 0);
    ReductionTree.Node node = ReductionTree.rooted(group.size()).node(group.rank());
    T combined = value;
    for (int child : node.children()) {
      combined = operator.apply(combined, Encoding.decode(receive(child), codec));
    }
    if (node.parent() != ReductionTree.NOBODY) {
      send(node.parent(), Encoding.encode(combined, codec));
    }
    return broadcast(Operation.ALL_REDUCE, 0, combined, codec);
  }

  private void send(int to, byte[] bytes) {
    group.send(to, MemorySegment.ofArray(new int[] {bytes.length}));
    group.send(to, MemorySegment.ofArray(bytes));
    group.await(Operation.ALL_REDUCE.method);
  }

  private byte[] receive(int from) {
    int[] length = new int[1];
    group.receive(from, MemorySegment.ofArray(length));
    group.await(Operation.ALL_REDUCE.method);
    byte[] bytes = new byte[length[0]];
    group.receive(from, MemorySegment.ofArray(bytes));
    group.await(Operation.ALL_REDUCE.method);
    return bytes;
  }

  private CollectiveAlgorithms begin(Operation operation, long rootBits) {
    long kind = CallHeader.of(operation) | CallHeader.ENCODED | rootBits;
    group.rounds().agree(group, operation, kind, 0);
    return new CollectiveAlgorithms(group, operation);
  }

  private Displacements allLengths(CollectiveAlgorithms algorithms, int own) {
    int[] lengths = new int[group.size()];
    lengths[group.rank()] = own;
    algorithms.allGather(
        MemorySegment.ofArray(lengths), Displacements.equal(group.size(), Integer.BYTES));
    return Displacements.of(lengths, 1);
  }

  /** Returns one value for each rank, side by side, and fills in their lengths. */
  private <T> byte[] encode(Operation operation, List<T> values, Codec<T> codec, int[] lengths) {
    if (values.size() != group.size()) {
      throw group.badInput(
          operation.method,
          "got %d values; pass one for each of the %d ranks"
              .formatted(values.size(), group.size()));
    }
    List<byte[]> parts = values.stream().map(value -> Encoding.encode(value, codec)).toList();
    Arrays.setAll(lengths, n -> parts.get(n).length);
    ByteBuffer all = ByteBuffer.wrap(Encoding.room(Arrays.stream(lengths).asLongStream().sum()));
    parts.forEach(all::put);
    return all.array();
  }

  private <T> List<T> decode(byte[] all, Displacements blocks, Codec<T> codec) {
    return IntStream.range(0, group.size())
        .mapToObj(
            n -> Encoding.decode(all, (int) blocks.start(n), (int) blocks.start(n + 1), codec))
        .toList();
  }
}
