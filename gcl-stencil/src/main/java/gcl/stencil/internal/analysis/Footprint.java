package gcl.stencil.internal.analysis;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.GridAccess;
import gcl.internal.field.IndexSpace;
import gcl.internal.plan.BoundarySet;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.TileConnectivity;
import gcl.memory.Layout;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Neighbour;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a stencil reads and writes when it runs on the owned cells of every rank. */
public final class Footprint {
  /** How far reads go beyond the owned cells along one axis, on the rank where that is furthest. */
  private record Overhang(int minus, int plus) {}

  /** The reads of one field along one of its axes, by a loop over a box. */
  private record Reads(GridField field, Axis axis, Index index, Box box) {}

  private final IterationDomain domain;
  private final SequencedMap<GridField, Halo> reach = new LinkedHashMap<>();
  private final SequencedMap<GridField, GhostNeed> ghosts = new LinkedHashMap<>();
  private final SequencedSet<GridField> written = new LinkedHashSet<>();
  private final Set<GridField> indexedFreely = new HashSet<>();
  private final Map<Reads, Overhang> overhangs = new HashMap<>();
  private Box interior;

  /** Works it out, and refuses a body that reads beyond a halo or a table. */
  public Footprint(List<Region> regions, IterationDomain domain) {
    this.domain = domain;
    interior = domain.owned();
    for (Region region : regions) {
      Box box = region.box().intersect(domain.box());
      if (domain.activeCells().isPresent()) {
        addSparse(region, domain.activeCells().get());
      } else if (!box.isEmpty()) {
        region.stores().forEach(cell -> addStore(region, cell, box));
        region.loads().forEach(cell -> addLoad(region, cell, box));
        region.indexBounds().forEach(bound -> require(bound, box.intersect(domain.owned())));
      }
    }
  }

  /** Returns whether an exchange sets owned points of a field: those on a wall. */
  public static boolean hasWallPoints(GridField field) {
    return field.staggered().stream().anyMatch(boundaries(field)::bounds);
  }

  public static BoundarySet boundaries(GridField field) {
    return GridAccess.storage(field).signature().boundaries();
  }

  /** Returns the fields that it reads, each with the greatest offsets of its indices. */
  public SequencedMap<GridField, Halo> reach() {
    return Collections.unmodifiableSequencedMap(reach);
  }

  /** Returns the ghosts that must be exchanged first. */
  public SequencedMap<GridField, GhostNeed> ghosts() {
    return Collections.unmodifiableSequencedMap(ghosts);
  }

  public SequencedSet<GridField> written() {
    return Collections.unmodifiableSequencedSet(written);
  }

  /** Returns the fields that it writes or reads. */
  public List<GridField> fields() {
    return Stream.concat(written.stream(), reach.keySet().stream()).distinct().toList();
  }

  /** Returns whether it reads a field only at constant distances from the cell, on its own grid. */
  public boolean readsByOffsets(GridField field) {
    return !indexedFreely.contains(field);
  }

  /** Returns this rank's cells that read none of the {@link #ghosts}. */
  public Box interior() {
    return interior;
  }

  /** The lifter has proved that the halo reaches each neighbour. */
  private void addSparse(Region region, ActiveCells cells) {
    region.stores().forEach(cell -> written.add(cell.field()));
    region.loads().stream()
        .filter(region.positions()::containsKey)
        .forEach(cell -> reach.putIfAbsent(cell.field(), Halo.NONE));
    for (Cell cell : region.gathers()) {
      Halo lines = GhostSpec.linesFor(Neighbour.of(cells, cell).offset());
      reach.merge(cell.field(), lines, Extents::max);
      ghosts.merge(cell.field(), need(cell, lines, IterationDomain.EVERYWHERE), GhostNeed::union);
      interior = Box.of(cells.interior(), 1, 1);
    }
  }

  /** The domain comes from a first lifting, which may have missed an output. */
  private void addStore(Region region, Cell cell, Box box) {
    if (domain.isOnBlock()) {
      requireSameRanks(region, cell);
    }
    Box points = cell.field().domain();
    for (Axis axis : cell.axes()) {
      if (!domain.axes().contains(axis)
          || box.end(axis) > points.end(axis)
          || !isSplitAlike(cell.field(), axis, box)) {
        throw region.refusal(
            cell,
            "writes %s, which has other points along %s than the stencil covers; write that field in a stencil of its own"
                .formatted(cell, axis));
      }
    }
    written.add(cell.field());
  }

  /** Returns whether the ranks that run a box of the loop own those points of a field. */
  private boolean isSplitAlike(GridField field, Axis axis, Box box) {
    Split loop = domain.points().split(axis);
    Split own = field.decomposition().split(axis);
    IntUnaryOperator inBox = index -> Math.clamp(index, box.begin(axis), box.end(axis));
    return loop.parts() == own.parts()
        && IntStream.range(0, loop.parts())
            .allMatch(n -> inBox.applyAsInt(loop.end(n)) == inBox.applyAsInt(own.end(n)));
  }

  private void addLoad(Region region, Cell cell, Box box) {
    GridField field = cell.field();
    requireSameRanks(region, cell);
    requireEnoughLevels(region, cell, box);
    Halo lines = Halo.NONE;
    Box window = IterationDomain.EVERYWHERE;
    for (Axis axis : cell.axes()) {
      Index index = cell.index(axis);
      Overhang beyond =
          overhangs.computeIfAbsent(
              new Reads(field, axis, index, box), reads -> overhang(reads, region, cell));
      lines = lines.with(axis, beyond.minus(), beyond.plus());
      if (domain.isLimited()) {
        window = window.with(axis, (int) least(index, box), (int) greatest(index, box) + 1);
      }

      trimInterior(field, axis, index, beyond);
    }
    requireCornerChoice(region, cell, box);
    reach.merge(field, Extents.offsets(cell), Extents::max);
    if (!cell.isTranslation() || !field.grid().equals(domain.grid())) {
      indexedFreely.add(field);
    }
    // Duplicates and the points on a wall are set on any number of ranks, whether or not a ghost is
    // read.
    if (!lines.equals(Halo.NONE)
        || hasWallPoints(field)
        || !withoutDuplicates(field).equals(IterationDomain.EVERYWHERE)) {
      ghosts.merge(field, need(cell, lines, window), GhostNeed::union);
    }
  }

  private static void requireCornerChoice(Region region, Cell cell, Box box) {
    if (space(cell.field()) instanceof IndexSpace.Block block
        && block.tiles().connectivity() instanceof TileConnectivity joined
        && block.corners().isEmpty()
        && !box.isEmpty()) {
      Box read = Box.of(1, 1, 1);
      for (Axis axis : cell.axes()) {
        read =
            read.with(
                axis,
                (int) least(cell.index(axis), box),
                (int) greatest(cell.index(axis), box) + 1);
      }
      if (joined.reachesMissingCorner(block.tile(), cell.field().layout(), read)) {
        throw region.refusal(
            cell,
            "reads %s, which at a corner of tile %d lies where no cell is; choose what it gets with the grid's cubeCorners(), or UNTOUCHED to set it yourself"
                .formatted(cell, block.tile()));
      }
    }
  }

  private static GhostNeed need(Cell cell, Halo lines, Box window) {
    Layout layout = cell.field().layout();
    List<Halo> ofComponents =
        IntStream.range(0, layout.isPlanar() ? layout.components() : 0)
            .mapToObj(n -> n == cell.component() ? lines : Halo.NONE)
            .toList();
    return new GhostNeed(
        lines,
        Stream.of(Axis.values()).filter(axis -> Extents.width(lines, axis) > 0).count() > 1,
        window,
        ofComponents);
  }

  /** Ghosts beyond a side with no boundary are the solver's, and are read but not exchanged. */
  private Overhang overhang(Reads reads, Region region, Cell cell) {
    GridField field = reads.field();
    Axis axis = reads.axis();
    Split split = field.decomposition().split(axis);
    IndexSpace space = space(field);
    int minus = 0;
    int plus = 0;
    for (int part = 0; part < split.parts(); part++) {
      Box own = reads.box();
      if (domain.axes().contains(axis)) {
        Split loop = domain.points().split(axis);
        own = own.intersect(own.with(axis, loop.begin(part), loop.end(part)));
      }
      if (!own.isEmpty()) {
        long below = split.begin(part) - least(reads.index(), own);
        long above = greatest(reads.index(), own) + 1 - split.end(part);
        requireLines(region, cell, axis, below, above, split.begin(part) == split.end(part));
        if (space.joinsBelow(axis) || split.begin(part) > 0 || boundaries(field).hasBelow(axis)) {
          minus = (int) Math.max(minus, below);
        }
        if (space.joinsAbove(axis)
            || split.end(part) < split.cells()
            || boundaries(field).hasAbove(axis)) {
          plus = (int) Math.max(plus, above);
        }
      }
    }
    return new Overhang(minus, plus);
  }

  /** A halo could hide that the loop goes on beyond a field's last level. */
  private void requireEnoughLevels(Region region, Cell cell, Box box) {
    if (hasOtherLevels(cell.field())
        && cell.index(Axis.Z).isTranslation(Axis.Z)
        && box.size(Axis.Z) > cell.field().domain().size(Axis.Z)) {
      throw region.refusal(
          cell,
          "reads %s on %d levels, but that field has %d; limit the stencil with within()"
              .formatted(cell, box.size(Axis.Z), cell.field().domain().size(Axis.Z)));
    }
  }

  private boolean hasOtherLevels(GridField field) {
    return field.grid().equals(domain.grid()) && IterationDomain.levelsOf(field) != domain.levels();
  }

  private void requireLines(
      Region region, Cell cell, Axis axis, long below, long above, boolean ownsNone) {
    Halo halo = cell.field().layout().halo();
    if (ownsNone) {
      throw region.refusal(
          cell,
          "reads %s on a rank that owns none of that field along %s; open the grid with ranks() that keep that axis whole, or that split both grids alike"
              .formatted(cell, axis));
    }
    if (below > halo.minus(axis) || above > halo.plus(axis)) {
      Split split = cell.field().decomposition().split(axis);
      Index index = cell.index(axis);
      if (index.isConstant() && index.offset() >= 0 && index.offset() < split.cells()) {
        throw region.refusal(
            cell,
            "reads %s, which only some ranks have, as %s is split over %d ranks; open the grid with ranks() that keep that axis whole, or read a neighbour at a constant distance"
                .formatted(cell, axis, split.parts()));
      }
      if (axis == Axis.Z && split.parts() > 1 && hasOtherLevels(cell.field())) {
        throw region.refusal(
            cell,
            "reads %s, whose levels lie on other ranks than those that the stencil covers; open the grid with ranks(0, 0, 1)"
                .formatted(cell));
      }
      boolean lower = below > halo.minus(axis);
      throw region.refusal(
          cell,
          "reads %s, which is past its halo: that needs a halo of %d %s in %s, and the field has %d; allocate it with halo(%2$d), or limit the stencil with within()"
              .formatted(
                  cell,
                  lower ? below : above,
                  lower ? "below" : "above",
                  axis,
                  lower ? halo.minus(axis) : halo.plus(axis)));
    }
  }

  private void requireSameRanks(Region region, Cell cell) {
    Grid grid = cell.field().grid();
    if (!grid.equals(domain.grid())
        && (domain.isOnBlock() || space(cell.field()) instanceof IndexSpace.Block)) {
      throw region.refusal(
          cell, "uses %s, which lies on another block; use the parts of one block".formatted(cell));
    }
    if (!grid.communicator().equals(domain.grid().communicator())
        || !grid.decomposition().hasPartsOf(domain.points())) {
      throw region.refusal(
          cell,
          "reads %s, whose grid is shared among the ranks in another way than that of field \"%s\"; derive one grid from the other with Grids, or copy the field with a Redistribution"
              .formatted(cell, domain.anchor().field().name()));
    }
  }

  private void trimInterior(GridField field, Axis axis, Index index, Overhang beyond) {
    Box owned = field.owned();
    Box settled = withoutDuplicates(field);
    IntPredicate isGhost =
        n ->
            index.at(n) < settled.begin(axis)
                || index.at(n) >= settled.end(axis)
                || (beyond.minus() > 0 && index.at(n) < owned.begin(axis))
                || (beyond.plus() > 0 && index.at(n) >= owned.end(axis));
    int begin = interior.begin(index.axis());
    int end = interior.end(index.axis());
    while (begin < end && isGhost.test(begin)) {
      begin++;
    }
    while (begin < end && isGhost.test(end - 1)) {
      end--;
    }
    interior = interior.with(index.axis(), begin, end);
  }

  private static Box withoutDuplicates(GridField field) {
    return space(field).withoutDuplicates(field.layout().axes(), field.layout().points());
  }

  private static IndexSpace space(GridField field) {
    return GridAccess.state(field.grid()).space();
  }

  private static void require(Region.IndexBound bound, Box box) {
    if (!box.isEmpty()
        && (least(bound.index(), box) < 0 || greatest(bound.index(), box) >= bound.length())) {
      throw new Refusal(
          bound.position(),
          "reads outside %s at the index %s, which runs from %d to %d; %s"
              .formatted(
                  bound.subject(),
                  bound.index(),
                  least(bound.index(), box),
                  greatest(bound.index(), box),
                  bound.remedy()));
    }
  }

  private static long least(Index index, Box box) {
    return index.least(box.begin(index.axis()), box.end(index.axis()));
  }

  private static long greatest(Index index, Box box) {
    return index.greatest(box.begin(index.axis()), box.end(index.axis()));
  }
}
