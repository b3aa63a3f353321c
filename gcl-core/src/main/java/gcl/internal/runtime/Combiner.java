package gcl.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** Combines two ranks' values, position by position. */
interface Combiner {
  /** For a collective with no values. */
  Combiner NONE = (_, _, _, _) -> {};

  /** Spreads one rank's bytes, when all the others pass zeros. */
  Combiner OR =
      (lower, higher, into, bytes) -> {
        for (long n = 0; n < bytes; n++) {
          into.set(JAVA_BYTE, n, (byte) (lower.get(JAVA_BYTE, n) | higher.get(JAVA_BYTE, n)));
        }
      };

  /** Combines the first {@code bytes} of each. {@code into} may be one of the other two. */
  void combine(MemorySegment lower, MemorySegment higher, MemorySegment into, long bytes);
}
