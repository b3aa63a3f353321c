package gcl.kernel;

import java.lang.foreign.MemorySegment;

/** Code that carries out moves. */
public abstract class Kernel {
  Kernel() {}

  /** Returns the fastest kernel for moves like this one, between these kinds of memory. */
  public static Kernel of(Move move, Access source, Access target) {
    return Specialisation.of(move, source, target).kernel();
  }

  /** Copies from {@code source} to {@code target}, which the move is known to stay within. */
  public abstract void copy(Move move, MemorySegment source, MemorySegment target);
}
