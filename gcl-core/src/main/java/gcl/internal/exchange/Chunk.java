package gcl.internal.exchange;

import gcl.internal.kernel.Kernel;
import gcl.internal.kernel.Move;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;

/** Compiled copies that run as one piece of work, small enough to stay in a cache. */
final class Chunk {
  /** A move from the field at one place in the exchange to that at another, or the same. */
  record Op(int source, int target, Move move, Kernel kernel) {
    /** Returns one move that does this one and the next, if the next repeats it. */
    Optional<Op> repeatedWith(Op next) {
      boolean alike = source == next.source && target == next.target && kernel.equals(next.kernel);
      return alike && kernel.copiesBits()
          ? move.repeatedWith(next.move).map(both -> new Op(source, target, both, kernel))
          : Optional.empty();
    }
  }

  static final Chunk EMPTY = new Chunk(new Op[0], 0);

  private final Op[] ops;
  private final long bytes;

  Chunk(Op[] ops, long bytes) {
    this.ops = ops;
    this.bytes = bytes;
  }

  /** Returns these chunks followed by empty ones, {@code count} in all. */
  static Chunk[] padded(Chunk[] chunks, int count) {
    Chunk[] padded = Arrays.copyOf(chunks, count);
    Arrays.fill(padded, chunks.length, count, EMPTY);
    return padded;
  }

  /** Returns the size of a buffer that holds this chunk. */
  long bytes() {
    return bytes;
  }

  void pack(MemorySegment[] fields, MemorySegment buffer) {
    for (Op op : ops) {
      op.kernel.copy(op.move, fields[op.source], buffer);
    }
  }

  void unpack(MemorySegment buffer, MemorySegment[] fields) {
    for (Op op : ops) {
      op.kernel.copy(op.move, buffer, fields[op.target]);
    }
  }

  void copy(MemorySegment[] sources, MemorySegment[] targets) {
    for (Op op : ops) {
      op.kernel.copy(op.move, sources[op.source], targets[op.target]);
    }
  }
}
