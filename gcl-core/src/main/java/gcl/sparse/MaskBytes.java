package gcl.sparse;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.global.Redistribution;
import gcl.grid.BlockField;
import gcl.grid.ByteField;
import gcl.grid.DistributedField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.Mask;
import gcl.halo.HaloExchange;
import gcl.internal.field.GridAccess;
import gcl.memory.Layout;
import java.util.List;
import java.util.function.Function;

/** Brings a mask to the ranks' boxes and their halos. */
final class MaskBytes {
  private MaskBytes() {}

  /**
   * Returns the values of a field of bytes on the grid: 1 in each active cell, and else 0.
   * Collective.
   */
  static byte[] of(Mask mask, Grid grid) {
    GridAccess.MaskCells cells = GridAccess.cells(mask);
    FieldSpec spec = grid.field("mask");
    byte[] bytes = new byte[(int) spec.layout().length()];
    try (ByteField field = spec.in(bytes).bytes()) {
      if (cells.field().isEmpty()) {
        fill(bytes, field.layout(), cells.on().apply(grid));
      } else {
        Axis[] axes = GridAccess.anyPart(cells.field().get()).layout().axes().toArray(Axis[]::new);
        try (DistributedField there = beside(cells, axes);
            ByteField here = onHost(grid.field("mask").axes(axes), (_, _, _) -> false)) {
          try (Redistribution copy = Redistribution.plan(there, here)) {
            copy.run();
          }
          List<Axis> present = List.of(axes);
          int x = present.contains(Axis.X) ? 1 : 0;
          int y = present.contains(Axis.Y) ? 1 : 0;
          int z = present.contains(Axis.Z) ? 1 : 0;
          fill(bytes, field.layout(), (i, j, k) -> here.get(i * x, j * y, k * z) == 1);
        }
      }
      try (HaloExchange halo = HaloExchange.plan(field)) {
        halo.exchange();
      }
    }
    return bytes;
  }

  /** Returns a field's mask as bytes on that field's own grid. */
  private static DistributedField beside(GridAccess.MaskCells cells, Axis[] axes) {
    Function<FieldSpec, ByteField> part =
        spec ->
            onHost(
                spec.axes(axes),
                spec.grid().owned().isEmpty() ? (_, _, _) -> false : cells.on().apply(spec.grid()));
    return switch (cells.field().orElseThrow()) {
      case GridField one -> part.apply(one.grid().field("mask"));
      case BlockField<?> onBlocks -> onBlocks.grid().field("mask", part);
    };
  }

  private static ByteField onHost(FieldSpec spec, Mask.OfCell test) {
    byte[] bytes = new byte[Math.toIntExact(spec.layout().length())];
    fill(bytes, spec.layout(), test);
    return spec.in(bytes).bytes();
  }

  private static void fill(byte[] bytes, Layout layout, Mask.OfCell test) {
    Box owned = layout.owned();
    int step = (int) layout.stride(Axis.X);
    for (int k = owned.z0(); k < owned.z1() && !owned.isEmpty(); k++) {
      for (int j = owned.y0(); j < owned.y1(); j++) {
        int at = (int) layout.index(owned.x0(), j, k);
        for (int i = owned.x0(); i < owned.x1(); i++, at += step) {
          bytes[at] = (byte) (test.isActive(i, j, k) ? 1 : 0);
        }
      }
    }
  }
}
