package gcl.internal.kernel;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Code that carries out moves. */
public abstract class Kernel {
  /** Not final, so that the JIT cannot see through it. */
  @SuppressWarnings("FieldCanBeFinal")
  private static MethodHandle opaqueLoop = findLoop();

  Kernel() {}

  /**
   * Returns the fastest kernel for moves like this one, between these kinds of memory. It carries
   * out any other move too, if slowly.
   */
  public static Kernel of(Move move, Access source, Access target) {
    return Specialisation.kernel(move, source, target);
  }

  /** Returns a kernel for this move alone, each of whose rows is one value that gets a sign. */
  public static Kernel of(Move move, Access source, Access target, Sign sign) {
    return Specialisation.shortRows(move, source, target, sign);
  }

  /**
   * Copies from {@code source} to {@code target}, which the move is known to stay within.
   *
   * <p>The loop is never inlined here. A caller that had inlined a few would exhaust the JIT's
   * budget and make a call for each word, at a third of the speed. That would depend on the order
   * of compilation, and so strike in some runs only.
   */
  public final void copy(Move move, MemorySegment source, MemorySegment target) {
    try {
      opaqueLoop.invokeExact(this, move, source, target);
    } catch (RuntimeException e) {
      throw e; // a user's arena has closed
    } catch (Throwable t) {
      throw Raw.unexpected(t);
    }
  }

  /** Returns whether it copies rows as they are and where the move says, and so can take a twin. */
  public boolean copiesBits() {
    return true;
  }

  abstract void loop(Move move, MemorySegment source, MemorySegment target);

  private static MethodHandle findLoop() {
    var type =
        MethodType.methodType(void.class, Move.class, MemorySegment.class, MemorySegment.class);
    try {
      return MethodHandles.lookup().findVirtual(Kernel.class, "loop", type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a kernel has no loop", e);
    }
  }
}
