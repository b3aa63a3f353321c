package gcl.gpu.exchange;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.gpu.exchange.DeviceFields.FieldSlot;
import gcl.internal.plan.Copy;
import gcl.internal.plan.Copy.Operator;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.StridedCopy;
import gcl.internal.plan.StridedView;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.Comparator;
import java.util.List;

/**
 * A copy of planes of rows of words, each of which is one value of the field, between two slots.
 *
 * @param face the side of a field that this rank's cells lie on; an edge goes with one of its faces
 */
record DeviceMove(
    ScalarType type, Operator operator, StridedCopy values, Slot from, Slot to, Face face) {
  record Face(int field, Axis axis, int begin) {
    static Face of(CopyRegion region, Layout layout) {
      Box box = region.box();
      Axis across =
          layout.axes().stream()
              .filter(axis -> layout.halo().minus(axis) + layout.halo().plus(axis) > 0)
              .min(Comparator.comparingInt(box::size))
              .orElse(layout.axes().getFirst());
      return new Face(region.field(), across, box.begin(across));
    }
  }

  DeviceMove {
    if (Math.max(values.width(), values.rows()) > Integer.MAX_VALUE - LaunchTable.TILE_WORDS) {
      throw new IllegalArgumentException(
          "a device cannot exchange a side of about 2^31 values or more; use more ranks");
    }
  }

  /**
   * Returns the moves from field to field, of which a copy with dense rows at both ends has one.
   */
  static List<DeviceMove> direct(Copy copy, DeviceFields sources, DeviceFields targets) {
    FieldSlot from = sources.get(copy.source().field());
    FieldSlot to = targets.get(copy.target().field());
    Face face = Face.of(copy.source(), from.layout());
    return StridedCopy.between(sources.view(copy.source()), targets.view(copy.target())).stream()
        .map(values -> new DeviceMove(from.type(), copy.operator(), values, from, to, face))
        .toList();
  }

  /** Returns the moves of several copies from field to field. */
  static List<DeviceMove> direct(List<Copy> copies, DeviceFields sources, DeviceFields targets) {
    return copies.stream().flatMap(copy -> direct(copy, sources, targets).stream()).toList();
  }

  /** Returns the words in a wide access if every row is made of whole, aligned ones, or else 0. */
  int wordsPerWideAccess() {
    int words = DeviceFields.WIDE_BYTES / type.bytes();
    long steps = values.width() | steps(values.from()) | steps(values.to());
    return steps % words == 0 ? words : 0;
  }

  /** Returns the bits of all the numbers that a row's start is a sum of multiples of. */
  private long steps(StridedView side) {
    return side.start()
        | (values.rows() > 1 || side.list() != null ? side.stride(0) : 0)
        | (values.planes() > 1 ? side.stride(1) : 0);
  }

  long words() {
    return values.from().values();
  }
}
