package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import java.util.ArrayList;
import java.util.List;

/** A point of one rank's field, with which tests carry out plans by hand. */
record Cell(int rank, int field, int i, int j, int k) {
  /** Returns the cells of a box, x fastest. */
  static List<Cell> of(int rank, int field, Box box) {
    List<Cell> cells = new ArrayList<>();
    box.forEach((i, j, k) -> cells.add(new Cell(rank, field, i, j, k)));
    return cells;
  }

  /** Returns the cells that one end of a copy names. */
  static List<Cell> of(int rank, CopyRegion end) {
    return of(rank, end.field(), end.box()).stream().map(c -> c.through(end.indexing())).toList();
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

  private Cell through(Indexing indexing) {
    return switch (indexing) {
      case Indexing.Direct _ -> this;
      case IndexList list -> new Cell(rank, field, list.indices()[i], 0, 0);
      case Indexing.Packed(Box whole, List<Axis> axes, long first) -> {
        int index = 0;
        for (Axis axis : axes.reversed()) {
          index = index * whole.size(axis) + at(axis) - whole.begin(axis);
        }
        yield new Cell(rank, field, (int) first + index, 0, 0);
      }
    };
  }
}
