package gcl.group;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.comm.Codec;
import gcl.comm.Reduction;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** The collectives on values of unknown size: first the lengths go round, then the bytes. */
final class ValueCollectives {
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private final Group group;
  private final Rounds rounds;

  ValueCollectives(Group group) {
    this.group = group;
    this.rounds = group.local().rounds;
  }

  <T> T broadcast(int root, T value, Codec<T> codec) {
    boolean own = group.rank() == root;
    byte[] encoded = own ? Encoding.encode(value, codec) : new byte[0];
    rounds.values().set(JAVA_LONG, 0, encoded.length);
    var longest = Arithmetic.of(ScalarType.LONG, Reduction.MAX);
    rounds.run(group, Operation.BROADCAST, kind(Operation.BROADCAST, root), 0, Long.BYTES, longest);
    byte[] bytes = own ? encoded : new byte[(int) rounds.values().get(JAVA_LONG, 0)];
    new Mover(group, Operation.BROADCAST).broadcast(root, MemorySegment.ofArray(bytes));
    return Encoding.decode(bytes, 0, bytes.length, codec);
  }

  <T> List<T> gather(int root, T value, Codec<T> codec) {
    byte[] own = Encoding.encode(value, codec);
    Mover mover = begin(Operation.GATHER, kind(Operation.GATHER, root));
    Blocks blocks = lengths(mover, own.length);
    byte[] all = new byte[group.rank() == root ? (int) blocks.total() : 0];
    mover.gather(root, MemorySegment.ofArray(own), MemorySegment.ofArray(all), blocks);
    return group.rank() == root ? decode(all, blocks, codec) : List.of();
  }

  <T> List<T> allGather(T value, Codec<T> codec) {
    byte[] own = Encoding.encode(value, codec);
    Mover mover = begin(Operation.ALL_GATHER, Call.of(Operation.ALL_GATHER) | Call.ENCODED);
    Blocks blocks = lengths(mover, own.length);
    byte[] all = new byte[(int) blocks.total()];
    System.arraycopy(own, 0, all, (int) blocks.start(group.rank()), own.length);
    mover.allGather(MemorySegment.ofArray(all), blocks);
    return decode(all, blocks, codec);
  }

  private long kind(Operation operation, int root) {
    group.requireMember(operation.method, "root", root);
    return Call.of(operation) | Call.ENCODED | Call.root(root);
  }

  private Mover begin(Operation operation, long kind) {
    rounds.agree(group, operation, kind, 0);
    return new Mover(group, operation);
  }

  private Blocks lengths(Mover mover, int own) {
    long[] lengths = new long[group.size()];
    lengths[group.rank()] = own;
    mover.allGather(MemorySegment.ofArray(lengths), Blocks.equal(group.size(), Long.BYTES));
    return fitting(lengths);
  }

  private static Blocks fitting(long[] lengths) {
    Blocks blocks = Blocks.of(lengths, 1);
    if (blocks.total() > LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "the values of one collective take %d bytes, and a codec's limit is 2 GiB; use spans"
              .formatted(blocks.total()));
    }
    return blocks;
  }

  private <T> List<T> decode(byte[] all, Blocks blocks, Codec<T> codec) {
    return IntStream.range(0, group.size())
        .mapToObj(
            n -> Encoding.decode(all, (int) blocks.start(n), (int) blocks.start(n + 1), codec))
        .toList();
  }
}
