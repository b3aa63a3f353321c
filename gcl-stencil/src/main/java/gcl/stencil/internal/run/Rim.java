package gcl.stencil.internal.run;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.stencil.internal.cpu.LoopOrder;
import gcl.stencil.internal.cpu.MutableBox;

/**
 * Goes through the cells of a box that lie outside an interior, as {@link Box#without} lists them.
 */
final class Rim {
  /** The most boxes that a rim has. */
  static final int SIDES = 6;

  private Rim() {}

  /** Sets {@code side} to one of the boxes, which may be empty. Most cells are in whole rows. */
  static MutableBox side(
      int number, MutableBox box, MutableBox interior, LoopOrder order, MutableBox side) {
    side.set(box);
    if (interior.isEmpty()) {
      return number == 0 ? side : side.set(order.row(), 0, 0);
    }
    for (int depth = 0; ; depth++) {
      Axis axis = depth == 0 ? order.outer() : depth == 1 ? order.middle() : order.row();
      if (depth == number / 2) {
        return number % 2 == 0
            ? side.clip(axis, box.begin(axis), interior.begin(axis))
            : side.clip(axis, interior.end(axis), box.end(axis));
      }
      side.clip(axis, interior.begin(axis), interior.end(axis));
    }
  }
}
