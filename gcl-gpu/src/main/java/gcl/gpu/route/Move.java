package gcl.gpu.route;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.gpu.route.Fields.Place;
import gcl.plan.Copy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A copy of planes of rows of words, each of which is one value of the field.
 *
 * @param face the side of a field that this rank's cells lie on; an edge goes with one of its faces
 */
record Move(int wordBytes, long width, int rows, int planes, Side from, Side to, Face face) {
  /** Where the words lie in a slot: the first, and the distances between rows and planes. */
  record Side(Slot slot, long start, long row, long plane) {}

  record Face(int field, Axis axis, int begin) {}

  /** Returns the moves from fields into a buffer. */
  static List<Move> packing(List<Copy> copies, Fields fields, Slot buffer) {
    List<Move> moves = new ArrayList<>();
    long offset = 0;
    for (Copy copy : copies) {
      Place field = fields.get(copy.field());
      Side dense = dense(buffer, offset, field, copy.from());
      moves.add(of(copy, field, copy.from(), side(field, copy.from()), dense));
      offset += fields.bytes(copy);
    }
    return moves;
  }

  /** Returns the moves from a buffer into fields. */
  static List<Move> unpacking(List<Copy> copies, Slot buffer, Fields fields) {
    List<Move> moves = new ArrayList<>();
    long offset = 0;
    for (Copy copy : copies) {
      Place field = fields.get(copy.field());
      Side dense = dense(buffer, offset, field, copy.to());
      moves.add(of(copy, field, copy.to(), dense, side(field, copy.to())));
      offset += fields.bytes(copy);
    }
    return moves;
  }

  /** Returns the moves from field to field. */
  static List<Move> direct(List<Copy> copies, Fields sources, Fields targets) {
    List<Move> moves = new ArrayList<>();
    for (Copy copy : copies) {
      Place source = sources.get(copy.field());
      Place target = targets.get(copy.field());
      moves.add(of(copy, source, copy.from(), side(source, copy.from()), side(target, copy.to())));
    }
    return moves;
  }

  long words() {
    return width * rows * planes;
  }

  private static Move of(Copy copy, Place field, Box box, Side from, Side to) {
    List<Axis> order = order(field);
    if (width(field, box) > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a device cannot exchange rows of more than 2^31 values; use more ranks");
    }
    Axis across =
        order.stream()
            .filter(axis -> field.layout.halo().minus(axis) + field.layout.halo().plus(axis) > 0)
            .min(Comparator.comparingInt(box::size))
            .orElseThrow();
    return new Move(
        field.type.bytes(),
        width(field, box),
        box.size(order.get(1)),
        box.size(order.get(2)),
        from,
        to,
        new Face(copy.field(), across, box.begin(across)));
  }

  private static Side side(Place field, Box box) {
    List<Axis> order = order(field);
    // Kernels check nothing, so this throws for a box that leaves the field.
    long _ = field.layout.index(box.x1() - 1, box.y1() - 1, box.z1() - 1);
    return new Side(
        field,
        field.layout.index(box.x0(), box.y0(), box.z0()),
        field.layout.stride(order.get(1)),
        field.layout.stride(order.get(2)));
  }

  private static Side dense(Slot buffer, long offset, Place field, Box box) {
    long width = width(field, box);
    return new Side(
        buffer, offset / field.type.bytes(), width, width * box.size(order(field).get(1)));
  }

  private static long width(Place field, Box box) {
    return (long) box.size(field.layout.axes().getFirst()) * field.layout.components();
  }

  /** Returns all three axes, the field's own first. */
  private static List<Axis> order(Place field) {
    return Stream.concat(field.layout.axes().stream(), Stream.of(Axis.values()))
        .distinct()
        .toList();
  }
}
