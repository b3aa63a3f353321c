package gcl.stencil.internal.run;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.runtime.RankContext;
import gcl.internal.spi.RankLock;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.cpu.MutableBox;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Applies a stencil to boxes of the user's, with no exchange. */
public final class BoxRunner {
  private static final String CALL = "running a stencil on these cells";
  private static final List<Axis> AXES = List.of(Axis.values());

  private final VersionCache cache;
  private final Map<Version, Prepared> prepared = new HashMap<>();
  private final MutableBox cells = new MutableBox();
  private final MutableBox part = new MutableBox();
  private final MutableBox touched = new MutableBox();

  private record Accesses(Region region, List<Cell> loads, List<Cell> stores) {}

  private record Prepared(
      BoundVersion bound,
      FieldChecks checks,
      List<Accesses> regions,
      Box covered,
      Box owned,
      RankContext context) {}

  public BoxRunner(VersionCache cache) {
    this.cache = cache;
  }

  public void run(Box box) {
    Optional<Version> found = cache.refresh();
    if (found.isEmpty() || box.isEmpty()) {
      return;
    }
    Version version = found.get();
    Prepared ready = prepared.computeIfAbsent(version, BoxRunner::prepare);
    try (RankLock _ = ready.context().enter()) {
      select(box, version.domain);
      if (cells.isEmpty()) {
        if (version.domain.limit().equals(IterationDomain.EVERYWHERE)) {
          throw new IndexOutOfBoundsException(
              "%s: the box %s lies beyond any field; give a box of this rank's cells"
                  .formatted(version.source.position(), box));
        }
        return;
      }
      requireWholeColumns(version, ready.covered(), box);
      if (!part.set(cells).clip(version.extent).isSame(cells)) {
        cache.extendTo(cells.toBox());
        prepared.clear();
        run(box);
        return;
      }
      ready.checks().requireApart();
      // Footprint has proved the bounds for the owned cells.
      boolean needsNoCheck =
          part.set(cells).clip(ready.owned()).isSame(cells) && !ready.checks().isAnyInFlight();
      for (int n = 0; n < ready.regions().size() && !needsNoCheck; n++) {
        requireAccess(ready.regions().get(n));
      }
      ready.bound().bind();
      ready.bound().run(cells);
      version.requireNoFault();
    }
  }

  private static Prepared prepare(Version version) {
    if (version.domain.activeCells().isPresent()) {
      throw new Refusal(
          version.source.position(),
          "is on a sparse grid, which has no boxes; call run(), and test the indices in the body");
    }
    return new Prepared(
        BoundVersion.of(version),
        new FieldChecks(
            List.of(version),
            version.regions().flatMap(region -> region.stores().stream()).map(Cell::field)),
        version
            .regions()
            .map(region -> new Accesses(region, region.loads(), region.stores()))
            .toList(),
        version.domain.box(),
        version.domain.owned(),
        GridResources.of(version.domain.grid()).context);
  }

  /** Along an axis that the loop does not run along, the box's range does not matter. */
  private void select(Box box, IterationDomain domain) {
    cells.set(box).clip(domain.limit());
    for (int n = 0; n < AXES.size(); n++) {
      if (!domain.axes().contains(AXES.get(n))) {
        cells.set(AXES.get(n), 0, 1);
      }
    }
  }

  /**
   * Sweeps of the parts of a column, such as its interior and its rim, are no sweep of the whole.
   */
  private void requireWholeColumns(Version version, Box covered, Box box) {
    if (version.source.sweep().isPresent()) {
      Axis axis = version.source.sweep().get().axis();
      if (cells.begin(axis) > covered.begin(axis) || cells.end(axis) < covered.end(axis)) {
        throw new IllegalArgumentException(
            "%s: the box %s cuts the columns that the stencil sweeps along %s; give whole columns, or limit the sweep with within()"
                .formatted(version.source.position(), box, axis));
      }
    }
  }

  private void requireAccess(Accesses accesses) {
    Region region = accesses.region();
    if (part.set(cells).clip(region.box()).isEmpty()) {
      return;
    }
    for (int n = 0; n < accesses.loads().size(); n++) {
      requireAccess(region, accesses.loads().get(n), false);
    }
    for (int n = 0; n < accesses.stores().size(); n++) {
      requireAccess(region, accesses.stores().get(n), true);
    }
    for (int n = 0; n < region.indexBounds().size(); n++) {
      Region.IndexBound bound = region.indexBounds().get(n);
      if ((least(bound.index()) < 0 || greatest(bound.index()) >= bound.length())) {
        throw new IndexOutOfBoundsException(
            "%s: on the box %s the stencil reads outside %s; give a smaller box"
                .formatted(bound.position(), cells.toBox(), bound.subject()));
      }
    }
  }

  private void requireAccess(Region region, Cell cell, boolean writes) {
    Box allocated = cell.field().allocated();
    for (int n = 0; n < AXES.size(); n++) {
      Axis axis = AXES.get(n);
      long least = least(cell.index(axis));
      long greatest = greatest(cell.index(axis));
      if (least < allocated.begin(axis) || greatest >= allocated.end(axis)) {
        throw new IndexOutOfBoundsException(
            "%s: on the box %s the stencil %s %s, but with its ghosts that field covers %s on this rank; give a smaller box"
                .formatted(
                    region.positions().get(cell),
                    cells.toBox(),
                    writes ? "writes" : "reads",
                    cell,
                    allocated));
      }
      touched.set(axis, (int) least, (int) greatest + 1);
    }
    FieldStorage field = GridAccess.storage(cell.field());
    field.requireUnheld(touched.begin(X), touched.begin(Y), touched.begin(Z), writes, CALL);
    field.requireUnheld(touched.end(X) - 1, touched.end(Y) - 1, touched.end(Z) - 1, writes, CALL);
  }

  private long least(Index index) {
    return index.least(part.begin(index.axis()), part.end(index.axis()));
  }

  private long greatest(Index index) {
    return index.greatest(part.begin(index.axis()), part.end(index.axis()));
  }
}
