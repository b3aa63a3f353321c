package gcl.stencil.internal.analysis;

import gcl.geometry.Axis;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Region;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses a body whose result would depend on the order of the cells. */
public final class CellOrder {
  private CellOrder() {}

  /** Throws unless the cells may be visited in any order, but for that of a sweep. */
  public static void requireIndependent(
      List<Region> regions, IterationDomain domain, Optional<Sweep> sweep) {
    Set<Axis> ordered = sweep.map(one -> Set.of(one.axis())).orElse(Set.of());
    Set<List<?>> written = new HashSet<>();
    for (Region region : regions) {
      for (Cell cell : region.stores()) {
        requireOnce(region, cell, domain, ordered);
        written.add(List.of(cell.field(), cell.component()));
      }
    }
    for (Region region : regions) {
      Stream<Cell> ofOthers =
          region.loads().stream()
              .filter(
                  cell ->
                      !cell.axes().stream()
                          .allMatch(
                              axis ->
                                  ordered.contains(axis)
                                      || cell.index(axis).equals(Index.of(axis))));
      for (Cell cell : Stream.concat(ofOthers, region.gathers().stream()).toList()) {
        if (written.contains(List.of(cell.field(), cell.component()))) {
          throw region.refusal(
              cell,
              "reads %s and also writes that field, so it depends on the order of the cells; write to a second field and swap, or sweep along a column with Stencil.up or Stencil.down"
                  .formatted(cell));
        }
      }
    }
  }

  private static void requireOnce(
      Region region, Cell cell, IterationDomain domain, Set<Axis> ordered) {
    if (!cell.field().grid().equals(domain.grid())) {
      throw region.refusal(
          cell,
          "writes the fields \"%s\" and \"%s\", which are on different grids; give each grid a stencil of its own"
              .formatted(domain.anchor().field().name(), cell.field().name()));
    }
    for (Axis axis : domain.axes()) {
      boolean split = domain.points().split(axis).parts() > 1;
      if (ordered.contains(axis) && split) {
        throw region.refusal(
            cell,
            "sweeps along %s, which is split over %d ranks; open the grid with ranks() that keep that axis whole"
                .formatted(axis, domain.points().split(axis).parts()));
      }
      if (!cell.axes().contains(axis)
          && !ordered.contains(axis)
          && (split || domain.box().size(axis) > 1)) {
        throw region.refusal(
            cell,
            "writes field \"%s\", which lacks the axis %s, from every cell along that axis, so it depends on the order of the cells; sweep along it with Stencil.up, or write only fields that lack that axis, from constant indices along it"
                .formatted(cell.field().name(), axis));
      }
    }
  }
}
