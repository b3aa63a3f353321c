package gcl.gpu.exchange;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.gpu.exchange.DeviceFields.Place;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.IndexList;
import gcl.internal.plan.Indexing;
import gcl.internal.plan.Operator;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of planes of rows of words, each of which is one value of the field. Where a list picks
 * the cells, each is a row.
 *
 * @param face the side of a field that this rank's cells lie on; an edge goes with one of its faces
 */
record DeviceMove(
    ScalarType type,
    Operator operator,
    long width,
    int rows,
    int planes,
    Side from,
    Side to,
    Face face) {
  /**
   * Where the words lie in a slot: the first, and the distances between rows and planes.
   *
   * @param list picks the rows, from its position {@code firstListed} on
   */
  record Side(
      Slot slot, long start, long row, long plane, @Nullable IndexList list, int firstListed) {
    Side(Slot slot, long start, long row, long plane) {
      this(slot, start, row, plane, null, 0);
    }

    Side withRowsOf(int words) {
      return new Side(slot, start, words, 0, list, firstListed);
    }
  }

  record Face(int field, Axis axis, int begin) {}

  /** Returns the moves from fields into a buffer. */
  static List<DeviceMove> packing(List<Copy> copies, DeviceFields fields, Slot buffer) {
    List<DeviceMove> moves = new ArrayList<>();
    long offset = 0;
    for (Copy copy : copies) {
      Place field = fields.get(copy.field());
      Side from = side(fields, copy.source(), order(copy, field));
      moves.add(of(copy, field, copy.from(), from, dense(buffer, offset, copy, field)));
      offset += fields.bytes(copy);
    }
    return moves;
  }

  /** Returns the moves from a buffer into fields. */
  static List<DeviceMove> unpacking(List<Copy> copies, Slot buffer, DeviceFields fields) {
    List<DeviceMove> moves = new ArrayList<>();
    long offset = 0;
    for (Copy copy : copies) {
      Place field = fields.get(copy.field());
      Side to = side(fields, copy.target(), order(copy, field));
      moves.add(of(copy, field, copy.to(), dense(buffer, offset, copy, field), to));
      offset += fields.bytes(copy);
    }
    return moves;
  }

  /** Returns the moves from field to field. */
  static List<DeviceMove> direct(List<Copy> copies, DeviceFields sources, DeviceFields targets) {
    List<DeviceMove> moves = new ArrayList<>();
    for (Copy copy : copies) {
      Place field = sources.get(copy.field());
      List<Axis> order = order(copy, field);
      Side from = side(sources, copy.source(), order);
      moves.add(of(copy, field, copy.from(), from, side(targets, copy.target(), order)));
    }
    return moves;
  }

  long words() {
    return width * rows * planes;
  }

  private static DeviceMove of(Copy copy, Place field, Box box, Side from, Side to) {
    List<Axis> order = order(copy, field);
    Axis across =
        order.stream()
            .filter(axis -> field.layout.halo().minus(axis) + field.layout.halo().plus(axis) > 0)
            .min(Comparator.comparingInt(box::size))
            .orElse(order.getFirst());
    var face = new Face(copy.field(), across, box.begin(across));
    int cell = field.layout.components();
    int columns = box.size(order.get(0));
    if (from.list != null || to.list != null) {
      return new DeviceMove(
          field.type,
          copy.operator(),
          cell,
          columns,
          1,
          from.withRowsOf(cell),
          to.withRowsOf(cell),
          face);
    }
    long width = (long) columns * cell;
    if (width > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a device cannot exchange rows of more than 2^31 values; use more ranks");
    }
    int rows = box.size(order.get(1));
    return new DeviceMove(
        field.type, copy.operator(), width, rows, box.size(order.get(2)), from, to, face);
  }

  /** Kernels check nothing, so this throws for cells that leave the field. */
  private static Side side(DeviceFields fields, CopyRegion end, List<Axis> order) {
    Place field = fields.get(end.field());
    Layout layout = field.layout;
    Box box = end.box();
    return switch (end.indexing()) {
      case Indexing.Direct _ -> {
        long _ = layout.index(box.x1() - 1, box.y1() - 1, box.z1() - 1);
        long start = layout.index(box.x0(), box.y0(), box.z0());
        yield new Side(field, start, layout.stride(order.get(1)), layout.stride(order.get(2)));
      }
      case Indexing.Packed packed -> {
        long _ = layout.index(Math.toIntExact(packed.first() + packed.whole().cells() - 1), 0, 0);
        int cell = layout.components();
        long row = packed.stride(order.get(1)) * cell;
        yield new Side(field, packed.start(box) * cell, row, packed.stride(order.get(2)) * cell);
      }
      case IndexList list -> {
        long _ = layout.index(list.greatest(), 0, 0);
        yield new Side(field, layout.index(0, 0, 0), 0, 0, list, box.x0());
      }
    };
  }

  private static Side dense(Slot buffer, long offset, Copy copy, Place field) {
    List<Axis> order = order(copy, field);
    long width = (long) copy.from().size(order.get(0)) * field.layout.components();
    return new Side(
        buffer, offset / field.type.bytes(), width, width * copy.from().size(order.get(1)));
  }

  private static List<Axis> order(Copy copy, Place field) {
    return copy.order(field.layout.axes());
  }
}
