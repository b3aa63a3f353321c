package gcl.stencil.internal.lift;

import gcl.geometry.Axis;
import gcl.grid.Grid;
import gcl.grid.IntField;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.GridAccess;
import gcl.internal.field.HostView;
import gcl.stencil.internal.graph.Neighbour;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The tables that the stencils of a sparse grid share. Each is a field with a number for each owned
 * cell, is made when it is first needed, and closes with the grid.
 */
final class SparseTables {
  private final Grid grid;
  private final ActiveCells cells;
  private final Map<Object, IntField> tables = new HashMap<>();

  private SparseTables(Grid grid) {
    this.grid = grid;
    this.cells = GridAccess.state(grid).space().activeCells().orElseThrow();
  }

  static SparseTables of(Grid grid) {
    return GridAccess.state(grid).attachment(SparseTables.class, () -> new SparseTables(grid));
  }

  /** Returns the global indices along an axis. */
  IntField coordinates(Axis axis) {
    return table(
        axis,
        () -> IntStream.range(0, cells.owned()).map(n -> cells.coordinate(n, axis)).toArray());
  }

  /** Returns a neighbour's local indices, with that of the fill value where it is inactive. */
  IntField neighbours(Neighbour at) {
    return table(at, () -> cells.neighbours(at.dx(), at.dy(), at.dz(), _ -> cells.absent()));
  }

  /** Does the same, with the cell's own index plus a distance where the neighbour is inactive. */
  IntField neighboursOrOwn(Neighbour at, int distance) {
    return table(
        List.of(at, distance),
        () -> cells.neighbours(at.dx(), at.dy(), at.dz(), own -> own + distance));
  }

  private IntField table(Object key, Supplier<int[]> numbers) {
    return tables.computeIfAbsent(
        key,
        _ -> {
          IntField table = grid.field("a table of the sparse grid").ints();
          try (HostView view = HostView.of(GridAccess.storage(table))) {
            view.all(true).copyFrom(MemorySegment.ofArray(numbers.get()));
            view.putBack();
          }
          return table;
        });
  }
}
