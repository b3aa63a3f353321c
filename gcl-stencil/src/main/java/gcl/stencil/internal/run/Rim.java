package gcl.stencil.internal.run;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.stencil.internal.cpu.LoopOrder;
import gcl.stencil.internal.cpu.MutableBox;

/** Goes through the cells of a box that lie outside a core, as {@link Box#without} lists them. */
final class Rim {
  /** The most boxes that a rim has. */
  static final int SIDES = 6;

  private Rim() {}

  /** Sets {@code side} to one of the boxes, which may be empty. Most cells are in whole rows. */
  static MutableBox side(
      int number, MutableBox box, MutableBox core, LoopOrder order, MutableBox side) {
    side.set(box);
    if (core.isEmpty()) {
      return number == 0 ? side : side.set(order.row(), 0, 0);
    }
    for (int depth = 0; ; depth++) {
      Axis axis = depth == 0 ? order.outer() : depth == 1 ? order.middle() : order.row();
      if (depth == number / 2) {
        return number % 2 == 0
            ? side.clip(axis, box.begin(axis), core.begin(axis))
            : side.clip(axis, core.end(axis), box.end(axis));
      }
      side.clip(axis, core.begin(axis), core.end(axis));
    }
  }
}
