package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.Grid;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One rank's fields. All filling and reading of cells outside an exchange goes through here, a
 * whole row at a time.
 */
final class Tracers {
  /** Something done with the values of one row, whose first is the leftmost ghost's. */
  @FunctionalInterface
  interface RowAction {
    void accept(int tracer, int j, int k, double[] row);
  }

  private final List<Tracer> all;
  private final Box owned;
  private final Box allocated;
  private final Box unsent;

  Tracers(Grid grid, CommTestSetup setup, int rank) {
    all =
        IntStream.range(0, setup.tracers())
            .mapToObj(number -> Tracer.allocate(grid, "tracer " + number, setup.precision()))
            .toList();
    owned = grid.owned();
    allocated = all.getFirst().field().allocated();
    unsent = withoutSent(withoutSent(owned, X, setup, rank), Y, setup, rank);
  }

  private static Box withoutSent(Box box, Axis axis, CommTestSetup setup, int rank) {
    int lines = setup.domain().exchanged();
    int below = setup.decomposition().neighbour(rank, axis, -1).isPresent() ? lines : 0;
    int above = setup.decomposition().neighbour(rank, axis, 1).isPresent() ? lines : 0;
    int begin = Math.min(box.begin(axis) + below, box.end(axis));
    return box.with(axis, begin, Math.max(begin, box.end(axis) - above));
  }

  List<Tracer> all() {
    return all;
  }

  Box allocated() {
    return allocated;
  }

  /** Sets every cell, ghosts included, to the rows that {@code source} fills in. */
  void write(RowAction source) {
    forEachRow(
        (tracer, j, k, row) -> {
          source.accept(tracer, j, k, row);
          all.get(tracer).writeRow(allocated.x0(), j, k, row);
        });
  }

  /** Hands every row to {@code sink}: j varies fastest, then k, then the tracer. */
  void read(RowAction sink) {
    forEachRow(
        (tracer, j, k, row) -> {
          all.get(tracer).readRow(allocated.x0(), j, k, row);
          sink.accept(tracer, j, k, row);
        });
  }

  private void forEachRow(RowAction action) {
    double[] row = new double[allocated.size(X)];
    for (int tracer = 0; tracer < all.size(); tracer++) {
      for (int k = allocated.z0(); k < allocated.z1(); k++) {
        for (int j = allocated.y0(); j < allocated.y1(); j++) {
          action.accept(tracer, j, k, row);
        }
      }
    }
  }

  /** Changes the cells that an exchange sends, as a solver's step would: caches then act alike. */
  void rewriteSent() {
    for (Tracer tracer : all) {
      rewriteSent(tracer);
    }
  }

  private void rewriteSent(Tracer tracer) {
    for (int k = owned.z0(); k < owned.z1(); k++) {
      for (int j = owned.y0(); j < owned.y1(); j++) {
        if (j < unsent.y0() || j >= unsent.y1()) {
          tracer.increment(owned.x0(), owned.x1(), j, k);
        } else {
          tracer.increment(owned.x0(), unsent.x0(), j, k);
          tracer.increment(unsent.x1(), owned.x1(), j, k);
        }
      }
    }
  }
}
