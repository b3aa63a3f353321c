package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.DistributedField;
import gcl.programs.AnyGrid;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The fields on one subdomain. All filling and reading of cells outside an exchange goes through
 * here, a whole row at a time.
 */
final class Tracers {
  /** Something done with the values of one row, whose first is the leftmost ghost's. */
  @FunctionalInterface
  interface RowAction {
    void accept(int tracer, int j, int k, double[] row);
  }

  private final Subdomain subdomain;
  private final List<Tracer> all;
  private final Box owned;
  private final Box allocated;
  private final Box unsent;

  private Tracers(CommTestSetup setup, Subdomain subdomain, List<Tracer> all) {
    this.subdomain = subdomain;
    this.all = all;
    owned = subdomain.owned();
    allocated = all.getFirst().field().allocated();
    unsent = withoutSent(withoutSent(owned, X, setup.domain()), Y, setup.domain());
  }

  /** Returns the parts of some fields on each of a rank's subdomains. */
  static List<Tracers> of(CommTestSetup setup, int rank, List<DistributedField> fields) {
    List<Subdomain> subdomains = setup.subdomains().of(rank);
    return IntStream.range(0, subdomains.size())
        .mapToObj(
            n ->
                new Tracers(
                    setup,
                    subdomains.get(n),
                    fields.stream().map(field -> Tracer.of(AnyGrid.parts(field).get(n))).toList()))
        .toList();
  }

  private static Box withoutSent(Box box, Axis axis, Domain domain) {
    int lines = domain.exchanged();
    int below = box.begin(axis) > 0 || domain.isJoined(axis, false) ? lines : 0;
    int above = box.end(axis) < domain.cells(axis) || domain.isJoined(axis, true) ? lines : 0;
    int begin = Math.min(box.begin(axis) + below, box.end(axis));
    return box.with(axis, begin, Math.max(begin, box.end(axis) - above));
  }

  Subdomain subdomain() {
    return subdomain;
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
