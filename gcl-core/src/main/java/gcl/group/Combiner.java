package gcl.group;

import java.lang.foreign.MemorySegment;

/** Combines two ranks' values, position by position. */
interface Combiner {
  /** For a collective with no values. */
  Combiner NONE = (_, _, _, _) -> {};

  /** Combines the first {@code bytes} of each. {@code into} may be one of the other two. */
  void combine(MemorySegment lower, MemorySegment higher, MemorySegment into, long bytes);
}
