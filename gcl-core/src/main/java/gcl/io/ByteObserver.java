package gcl.io;

import java.lang.foreign.MemorySegment;

/** Is shown ranges of a file as one rank reads or writes them, in their order. */
interface ByteObserver {
  ByteObserver NONE = (_, _) -> {};

  void see(long position, MemorySegment bytes);
}
