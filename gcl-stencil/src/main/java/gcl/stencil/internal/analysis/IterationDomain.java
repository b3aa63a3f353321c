package gcl.stencil.internal.analysis;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Points;
import gcl.geometry.Split;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.GridAccess;
import gcl.internal.field.IndexSpace;
import gcl.internal.plan.GhostSpec;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Region;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The cells that a stencil's loop covers.
 *
 * @param points who owns which of the points that it may cover
 * @param kind their staggering and their levels
 * @param axes those that the loop runs along; on the others its index is 0
 * @param limit the box that the user has limited it to
 * @param anchor the cell whose field sets the order of the loops
 */
public record IterationDomain(
    Decomposition points, Points kind, List<Axis> axes, Box limit, Cell anchor) {
  /** The limit that leaves nothing out. */
  public static final Box EVERYWHERE = GhostSpec.EVERYWHERE;

  /**
   * Returns the points that all outputs have, or for a reduction all inputs. It is empty if there
   * are none.
   */
  public static Optional<IterationDomain> of(
      List<Region> regions, Box limit, Optional<Sweep> sweep) {
    List<Cell> stores = regions.stream().flatMap(region -> region.stores().stream()).toList();
    List<Cell> cells =
        regions.stream().anyMatch(Region::reduces)
            ? regions.stream().flatMap(region -> region.positions().keySet().stream()).toList()
            : stores;
    return cells.stream()
        .max(
            Comparator.comparingLong(
                cell ->
                    cell.axes().stream()
                        .filter(axis -> cell.index(axis).isTranslation(axis))
                        .count()))
        .map(anchor -> of(anchor, cells, regions, limit, sweep));
  }

  /** Returns the local indices of a sparse grid, as if one rank could have all of its cells. */
  public static IterationDomain ofSparse(Grid grid, Region region) {
    long all = GridAccess.state(grid).space().ids().orElseThrow().total();
    GridField any = region.positions().keySet().iterator().next().field();
    return new IterationDomain(
        Decomposition.of(List.of(Split.of((int) Math.min(all, 1 << 30))), Set.of()),
        Points.CENTRES,
        List.of(Axis.X),
        EVERYWHERE,
        new Cell(any, Index.of(Axis.X), Index.ZERO, Index.ZERO, 0));
  }

  private static IterationDomain of(
      Cell anchor, List<Cell> cells, List<Region> regions, Box limit, Optional<Sweep> sweep) {
    Grid grid = anchor.field().grid();
    Set<Axis> staggered = EnumSet.noneOf(Axis.class);
    List<Axis> axes = new ArrayList<>();
    for (Axis axis : grid.decomposition().axes()) {
      List<GridField> along =
          cells.stream()
              .filter(
                  cell -> cell.field().grid().equals(grid) && cell.index(axis).isTranslation(axis))
              .map(Cell::field)
              .toList();
      if (!along.isEmpty() && along.stream().allMatch(field -> field.staggered().contains(axis))) {
        staggered.add(axis);
      }
      if (!along.isEmpty()
          || sweep.filter(one -> one.axis() == axis).isPresent()
          || regions.stream()
              .anyMatch(
                  region ->
                      region.follows(axis) || region.box().size(axis) < EVERYWHERE.size(axis))) {
        axes.add(axis);
      }
    }
    var kind = new Points(staggered, levels(grid, cells, regions));
    return new IterationDomain(
        kind.on(grid.decomposition()), kind, List.copyOf(axes), limit, anchor);
  }

  /**
   * Returns the levels of the outputs, or else of the inputs. Where those differ it takes the most,
   * so that a field with fewer is refused and no level is left out in silence.
   */
  private static OptionalInt levels(Grid grid, List<Cell> cells, List<Region> regions) {
    return tallest(grid, cells.stream())
        .or(() -> tallest(grid, regions.stream().flatMap(region -> region.loads().stream())))
        .map(field -> field.layout().points().levels())
        .orElse(OptionalInt.empty());
  }

  private static Optional<GridField> tallest(Grid grid, Stream<Cell> cells) {
    return cells
        .filter(cell -> cell.field().grid().equals(grid) && cell.index(Axis.Z).follows(Axis.Z))
        .map(Cell::field)
        .max(Comparator.comparingInt(IterationDomain::levelsOf));
  }

  /** Returns a field's cells in z. */
  static int levelsOf(GridField field) {
    return field
        .layout()
        .points()
        .levels()
        .orElse(field.grid().decomposition().domain().size(Axis.Z));
  }

  public Grid grid() {
    return anchor.field().grid();
  }

  /** Returns the cells on all ranks together. */
  public Box box() {
    return clip(points.domain());
  }

  /** Returns this rank's cells. */
  public Box owned() {
    return clip(space().at(kind).owned());
  }

  /** Returns those of them that no seam duplicates, which a reduction counts. */
  public List<Box> originals() {
    return space().originalsIn(owned(), axes, kind);
  }

  /** Returns its cells in z, which may be those of a field with levels of its own. */
  int levels() {
    return kind.levels().orElse(grid().decomposition().domain().size(Axis.Z));
  }

  /** Returns the cells that its indices stand for, if it lies on a sparse grid. */
  public Optional<ActiveCells> activeCells() {
    return space().activeCells();
  }

  /** Returns whether its grid has all cells, and sides that are walls or simply wrap around. */
  public boolean isPlain() {
    return space()
        .global()
        .filter(cells -> cells.edges().arePlain() && !cells.hasGaps())
        .isPresent();
  }

  /** Returns whether it lies on one block of a grid of blocks. */
  public boolean isOnBlock() {
    return space() instanceof IndexSpace.Block;
  }

  private IndexSpace space() {
    return GridAccess.state(grid()).space();
  }

  /** Returns whether the user's limit leaves any point out. */
  public boolean isLimited() {
    return axes.stream().anyMatch(axis -> box().size(axis) < points.domain().size(axis));
  }

  /**
   * Refuses a reduction that may be meant for the cells or for the faces, of which there is one
   * more: one of staggered fields alone, which it reads at a distance.
   */
  public void requireClearPoints(Region region) {
    if (!region.reduces() || !limit.equals(EVERYWHERE) || activeCells().isPresent()) {
      return;
    }
    for (Axis axis : axes) {
      for (Cell cell : region.loads()) {
        var centres = new Points(Set.of(), cell.field().layout().points().levels());
        int cells = centres.on(grid().decomposition()).domain().size(axis);
        if (box().size(axis) == cells + 1
            && cell.index(axis).follows(axis)
            && cell.index(axis).offset() != 0) {
          throw region.refusal(
              cell,
              "reads %s and no field of the cells, so it could be meant for the %d cells or the %d faces along %s; choose with Stencil.within(grid.decomposition().domain()) or Stencil.within(field.domain())"
                  .formatted(cell, cells, cells + 1, axis));
        }
      }
    }
  }

  private Box clip(Box box) {
    Box clipped = box.intersect(limit);
    for (Axis axis : Axis.values()) {
      clipped = axes.contains(axis) ? clipped : clipped.with(axis, 0, 1);
    }
    return clipped;
  }
}
