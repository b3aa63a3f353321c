package gcl.stencil.internal.cpu;

import org.jspecify.annotations.Nullable;

/**
 * A generated loop over some rows of cells. A call through a class is cheaper than through an
 * interface.
 */
abstract class Loop {
  /**
   * Does its part of the body for {@code rows} rows of {@code cells} cells, from {@code (i, j, k)}
   * on. {@link Loops#take} says how many cells a row may have.
   *
   * @param words with {@code objects}, the {@link LoopArguments}
   * @param buffers the address of the row buffers, through which the loops of a kernel pass values
   */
  abstract void run(
      long[] words,
      @Nullable Object[] objects,
      long buffers,
      int i,
      int j,
      int k,
      int cells,
      int rows);
}
