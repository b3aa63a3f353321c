package gcl.kernel;

import java.lang.foreign.MemorySegment;

/** Unchecked access, for memory that stays mapped while it is reachable ({@code gcl.os.Block}). */
public final class Raw {
  /**
   * All memory, by address. As a constant it lets the JIT drop every check, whichever other kinds
   * of segment the program has taught the JDK's shared access code to expect.
   */
  @SuppressWarnings("restricted")
  public static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private Raw() {}
}
