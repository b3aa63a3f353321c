package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.internal.topology.CornerSeams;
import gcl.internal.topology.Direction;
import gcl.internal.topology.Interface;
import gcl.internal.topology.Lattice;
import gcl.internal.topology.Seam;
import gcl.internal.topology.TileSeams;
import gcl.internal.topology.Topology;
import gcl.memory.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The seams of tiles that are joined side to side. One thread at a time may use it. */
public final class TileConnectivity implements Connectivity {
  private record FieldPoints(List<Axis> axes, Points points) {}

  private final List<Box> cells;
  private final List<Interface> interfaces;
  private final Map<Integer, List<Interface>> byTile;

  /** The axes that any seam lies across. */
  private final List<Axis> joined;

  private final Map<FieldPoints, TileSeams> seams = new HashMap<>();

  /** Takes the interfaces from both of their sides. */
  public TileConnectivity(List<Box> cells, List<Interface> interfaces) {
    this.cells = cells;
    this.interfaces = interfaces;
    this.byTile = interfaces.stream().collect(Collectors.groupingBy(Interface::tile));
    this.joined = interfaces.stream().map(each -> each.side().axis()).distinct().toList();
  }

  @Override
  public List<Interface> interfaces() {
    return interfaces;
  }

  @Override
  public Topology topology(GhostSpec spec) {
    TileSeams sides = seams(spec.axes(), spec.points());
    int reach = widestAcrossSeams(spec.widths());
    int narrowest =
        cells.stream().flatMapToInt(tile -> joined.stream().mapToInt(tile::size)).min().orElse(1);
    long crossings = spec.corners() ? (long) joined.size() * Math.ceilDiv(reach, narrowest) : 0;
    Topology.requireFew(Math.pow((double) crossings, 3));
    return CornerSeams.of(sides, reach, (int) crossings, spec.cubeCorners());
  }

  @Override
  public boolean isJoined(int tile, Direction side) {
    return joinedFaces(tile, side) > 0;
  }

  /** Returns the most of these ghost lines that lie beyond any seam. */
  public int widestAcrossSeams(Halo widths) {
    return joined.stream()
        .mapToInt(axis -> Math.max(widths.minus(axis), widths.plus(axis)))
        .max()
        .orElse(0);
  }

  /** Returns how many faces of cells on one side of a tile have a seam. */
  public long joinedFaces(int tile, Direction side) {
    return byTile.getOrDefault(tile, List.of()).stream()
        .filter(each -> each.side().equals(side))
        .mapToLong(each -> each.faces().cells())
        .sum();
  }

  @Override
  public boolean turnsVectorAtWall(int tile, Axis wall, Axis direction) {
    return byTile.getOrDefault(tile, List.of()).stream()
        .anyMatch(
            seam ->
                seam.side().axis() != wall
                    && !seam.map().apply(direction).equals(new Direction(direction, false)));
  }

  @Override
  public boolean isPlain() {
    return false;
  }

  /**
   * Duplicates lie on the sides, and on the lower ones only where the upper ones do not suffice.
   */
  @Override
  public Box withoutDuplicates(int tile, GhostSpec spec) {
    var lattice = new Lattice(tile, spec.staggered());
    TileSeams topology = seams(spec.axes(), spec.points());
    Box domain = topology.domain(lattice);
    Box originals = GhostSpec.EVERYWHERE;
    for (Axis axis : spec.staggered()) {
      if (isJoined(tile, new Direction(axis, false))) {
        originals = originals.with(axis, originals.begin(axis), domain.end(axis) - 1);
      }
    }
    for (Axis axis : spec.staggered()) {
      Box side = domain.intersect(originals).with(axis, 0, 1);
      if (topology.originalsIn(lattice, side).stream().mapToLong(Box::cells).sum() < side.cells()) {
        originals = originals.with(axis, 1, originals.end(axis));
      }
    }
    return originals;
  }

  /**
   * Returns whether a box holds a ghost that lies beyond two joined sides of a tile, where no cell
   * is.
   */
  public boolean reachesMissingCorner(int tile, Layout field, Box box) {
    var spec =
        new GhostSpec(
            field.axes(),
            field.points(),
            field.halo(),
            true,
            GhostSpec.EVERYWHERE,
            BoundarySet.NONE);
    var lattice = new Lattice(tile, field.staggered());
    Box domain = seams(field.axes(), field.points()).domain(lattice);
    List<Direction> sides =
        byTile.getOrDefault(tile, List.of()).stream().map(Interface::side).distinct().toList();
    for (Direction one : sides) {
      for (Direction other : sides) {
        Box corner = box.intersect(beyond(beyond(domain, one), other));
        if (one.axis().compareTo(other.axis()) < 0
            && !corner.isEmpty()
            && topology(spec).resolve(Seam.identity(lattice, corner)).stream()
                    .mapToLong(piece -> piece.box().cells())
                    .sum()
                < corner.cells()) {
          return true;
        }
      }
    }
    return false;
  }

  private static Box beyond(Box box, Direction side) {
    Axis axis = side.axis();
    Box all = GhostSpec.EVERYWHERE;
    return side.descending()
        ? box.with(axis, all.begin(axis), box.begin(axis))
        : box.with(axis, box.end(axis), all.end(axis));
  }

  /** Returns the seams of a field, without those of its corners. */
  private TileSeams seams(List<Axis> axes, Points points) {
    return seams.computeIfAbsent(
        new FieldPoints(axes, points), _ -> new TileSeams(cells, byTile, axes, points));
  }
}
