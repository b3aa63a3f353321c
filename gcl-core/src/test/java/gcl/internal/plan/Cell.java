package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.topology.Direction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A point of one rank's field, with which tests carry out plans by hand. */
record Cell(int rank, int field, int i, int j, int k) {
  /** Returns the cells of a box, x fastest. */
  static List<Cell> of(int rank, int field, Box box) {
    List<Cell> cells = new ArrayList<>();
    box.forEach((i, j, k) -> cells.add(new Cell(rank, field, i, j, k)));
    return cells;
  }

  /** Returns the cells that one end of a copy names, in its order. */
  static List<Cell> of(int rank, CopyRegion end) {
    List<Cell> cells = new ArrayList<>(of(rank, end.field(), end.box()));
    for (Direction way : end.order()) { // stable sorts, of which the last counts most
      cells.sort(
          Comparator.comparingInt(cell -> (way.descending() ? -1 : 1) * cell.at(way.axis())));
    }
    return cells.stream().map(cell -> cell.through(end)).toList();
  }

  /** Returns a plain copy within the field in place 0, which has these axes. */
  static Copy copy(List<Axis> axes, Box from, Box to) {
    List<Direction> order = Direction.ascending(axes);
    return new Copy(new CopyRegion(0, from, order), new CopyRegion(0, to, order));
  }

  int at(Axis axis) {
    return switch (axis) {
      case X -> i;
      case Y -> j;
      case Z -> k;
    };
  }

  Cell with(Axis axis, int index) {
    int[] at = {i, j, k};
    at[axis.index()] = index;
    return new Cell(rank, field, at[0], at[1], at[2]);
  }

  private Cell through(CopyRegion end) {
    return switch (end.indexing()) {
      case Indexing.Direct _ -> this;
      case IndexList list -> new Cell(rank, field, list.indices()[i], 0, 0);
      case Indexing.Packed(Box whole, long first) -> {
        int index = 0;
        for (Direction way : end.order().reversed()) {
          Axis axis = way.axis();
          index = index * whole.size(axis) + at(axis) - whole.begin(axis);
        }
        yield new Cell(rank, field, (int) first + index, 0, 0);
      }
    };
  }
}
