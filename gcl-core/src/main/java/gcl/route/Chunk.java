package gcl.route;

import gcl.kernel.Kernel;
import gcl.kernel.Move;
import java.lang.foreign.MemorySegment;

/** Compiled copies that run as one piece of work, small enough to stay in a cache. */
final class Chunk {
  /** A move on the field at this place in the exchange. */
  record Op(int field, Move move, Kernel kernel) {}

  private final Op[] ops;
  private final long bytes;

  Chunk(Op[] ops, long bytes) {
    this.ops = ops;
    this.bytes = bytes;
  }

  /** Returns the size of a buffer that holds this chunk. */
  long bytes() {
    return bytes;
  }

  void pack(MemorySegment[] fields, MemorySegment buffer) {
    for (Op op : ops) {
      op.kernel.copy(op.move, fields[op.field], buffer);
    }
  }

  void unpack(MemorySegment buffer, MemorySegment[] fields) {
    for (Op op : ops) {
      op.kernel.copy(op.move, buffer, fields[op.field]);
    }
  }

  void copy(MemorySegment[] sources, MemorySegment[] targets) {
    for (Op op : ops) {
      op.kernel.copy(op.move, sources[op.field], targets[op.field]);
    }
  }
}
