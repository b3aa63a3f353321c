package gcl.internal.kernel;

import java.lang.foreign.MemorySegment;

/**
 * A kind of memory, as a kernel reaches it.
 *
 * @param checked true for a user's memory, since an array can move and an arena can close
 * @param type the class of its segments, which lets the JIT inline a checked access
 */
public record Access(boolean checked, Class<? extends MemorySegment> type) {
  /** The library's own blocks. */
  public static final Access UNCHECKED = new Access(false, MemorySegment.class);

  /** A device's memory, which no kernel of the host can reach. */
  public static final Access NONE = new Access(true, MemorySegment.class);

  /** A user's {@code double[]}. */
  static final Access DOUBLES = checked(MemorySegment.ofArray(new double[0]));

  /** Returns the access to a user's segment. */
  public static Access checked(MemorySegment segment) {
    return new Access(true, segment.getClass());
  }
}
