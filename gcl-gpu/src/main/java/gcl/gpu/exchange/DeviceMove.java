package gcl.gpu.exchange;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.gpu.exchange.DeviceFields.Place;
import gcl.internal.plan.Copy;
import gcl.internal.plan.Copy.Operator;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.StridedCopy;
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
    if (values.width() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a device cannot exchange rows of more than 2^31 values; use more ranks");
    }
  }

  /**
   * Returns the moves from field to field, of which a copy with dense rows at both ends has one.
   */
  static List<DeviceMove> direct(Copy copy, DeviceFields sources, DeviceFields targets) {
    Place from = sources.get(copy.source().field());
    Place to = targets.get(copy.target().field());
    Face face = Face.of(copy.source(), from.layout());
    return StridedCopy.between(sources.view(copy.source()), targets.view(copy.target())).stream()
        .map(values -> new DeviceMove(from.type(), copy.operator(), values, from, to, face))
        .toList();
  }

  /** Returns the moves of several copies from field to field. */
  static List<DeviceMove> direct(List<Copy> copies, DeviceFields sources, DeviceFields targets) {
    return copies.stream().flatMap(copy -> direct(copy, sources, targets).stream()).toList();
  }

  long words() {
    return values.from().values();
  }
}
