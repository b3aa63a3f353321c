package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.CubeCorners;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.internal.topology.Topology;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The ghosts that every rank needs of one field.
 *
 * @param axes the axes that the field has; ranks along any other each hold a field of their own
 * @param points its staggering and its levels
 * @param widths the lines to fill
 * @param corners whether ghosts beyond the owned cells on several axes at once are filled
 * @param window the box outside which nothing is filled
 * @param boundaries what lies beyond the domain
 * @param vector the direction of each component, or none for a scalar
 * @param offsets for each component that is exchanged alone, its distances from the owned cells;
 *     none if whole cells are exchanged, to the full widths
 */
public record GhostSpec(
    List<Axis> axes,
    Points points,
    Halo widths,
    boolean corners,
    Box window,
    BoundarySet boundaries,
    List<Axis> vector,
    CubeCorners cubeCorners,
    List<Box> offsets) {
  private static final int MOST_POINTS = (1 << 30) + 1;
  private static final int WIDEST_HALO = Topology.BEYOND;

  /** The window that leaves nothing out: the nodes of the largest grid, with the widest halo. */
  public static final Box EVERYWHERE =
      Box.of(MOST_POINTS, MOST_POINTS, MOST_POINTS).grow(Halo.of(WIDEST_HALO));

  /** Describes the need of a scalar at the cells' centres, with no boundaries. */
  public GhostSpec(List<Axis> axes, Halo widths, boolean corners, Box window) {
    this(axes, Points.CENTRES, widths, corners, window, BoundarySet.NONE);
  }

  /** Describes the need of any scalar. */
  public GhostSpec(
      List<Axis> axes,
      Points points,
      Halo widths,
      boolean corners,
      Box window,
      BoundarySet boundaries) {
    this(
        axes,
        points,
        widths,
        corners,
        window,
        boundaries,
        List.of(),
        CubeCorners.UNTOUCHED,
        List.of());
  }

  /** Returns the need of a field's duplicates alone. */
  public static GhostSpec ofNoGhosts(List<Axis> axes, Points points) {
    return new GhostSpec(axes, points, Halo.NONE, false, EVERYWHERE, BoundarySet.NONE);
  }

  public Set<Axis> staggered() {
    return points.staggered();
  }

  /**
   * Returns whether serving this and another need of the same field would set a point twice.
   *
   * @param hasDuplicates whether seams duplicate some of its own points, which both would set
   */
  public boolean meets(GhostSpec other, boolean hasDuplicates) {
    boolean sameSide = hasDuplicates;
    boolean sameLevels = true;
    for (int n = 0; n < axes.size(); n++) {
      Axis axis = axes.get(n);
      if (staggered().contains(axis) && boundaries.hasFormula(axis)) {
        return true; // on the wall itself
      }
      sameSide |= Math.min(widths.minus(axis), other.widths.minus(axis)) > 0;
      sameSide |= Math.min(widths.plus(axis), other.widths.plus(axis)) > 0;
      sameLevels &=
          Math.max(window.begin(axis), other.window.begin(axis))
              < Math.min(window.end(axis), other.window.end(axis));
    }
    return sameSide && sameLevels;
  }

  /** Returns this need with other widths. */
  GhostSpec with(Halo lines) {
    return new GhostSpec(
        axes, points, lines, corners, window, boundaries, vector, cubeCorners, offsets);
  }

  /** Returns the need of all ghosts within these widths that have an owner. */
  public GhostSpec widenedTo(Halo lines) {
    return new GhostSpec(
        axes,
        points,
        lines,
        true,
        EVERYWHERE,
        BoundarySet.NONE,
        vector,
        cubeCorners,
        Collections.nCopies(offsets.size(), offsetsWithin(lines)));
  }

  /** Returns the offsets that a halo reaches. */
  public static Box offsetsWithin(Halo lines) {
    return Box.of(1, 1, 1).grow(lines);
  }

  /** Returns the narrowest halo that reaches some offsets. */
  public static Halo linesFor(Box offsets) {
    Halo lines = Halo.NONE;
    for (Axis axis : offsets.isEmpty() ? List.<Axis>of() : List.of(Axis.values())) {
      lines =
          lines.with(axis, Math.max(0, -offsets.begin(axis)), Math.max(0, offsets.end(axis) - 1));
    }
    return lines;
  }

  /**
   * Gives the full widths to each component whose own lines would lack the source of a mirror. The
   * boundaries are planned for whole cells, and look for it there.
   */
  GhostSpec withMirrorSources(Blocks blocks) {
    List<Box> widened =
        IntStream.range(0, offsets.size())
            .mapToObj(
                n ->
                    BoundaryPlan.fetches(blocks, ofComponent(n))
                        ? offsetsWithin(widths)
                        : offsets.get(n))
            .toList();
    return new GhostSpec(
        axes, points, widths, corners, window, boundaries, vector, cubeCorners, widened);
  }

  /** Returns the need of one component, as if whole cells had it. */
  public GhostSpec ofComponent(int component) {
    Box own = offsets.get(component);
    Halo lines = linesFor(offsetsWithin(linesFor(own)).intersect(offsetsWithin(widths)));
    return new GhostSpec(
        axes, points, lines, corners, window, boundaries, vector, cubeCorners, List.of(own));
  }

  /**
   * Returns a box, with no bounds where it needs none, that holds all ghosts that a block needs of
   * a single component. Mirrors at the walls may read the others.
   */
  Box reachedFrom(Box owned) {
    Box reached = EVERYWHERE;
    for (Axis axis :
        offsets.size() == 1 && boundaries.isEmpty() && !offsets.getFirst().isEmpty()
            ? axes
            : List.<Axis>of()) {
      Box own = offsets.getFirst();
      reached =
          reached.with(
              axis, owned.begin(axis) + own.begin(axis), owned.end(axis) + own.end(axis) - 1);
    }
    return reached;
  }

  /** Returns the need of the ghosts that have an owner. */
  public GhostSpec withoutBoundaries() {
    return with(BoundarySet.NONE);
  }

  /** Returns the need on one tile, whose joined sides have no boundary. */
  GhostSpec onTile(Blocks blocks, int tile) {
    return with(
        boundaries.onTile(tile).without(side -> blocks.connectivity().isJoined(tile, side)));
  }

  /**
   * Returns whether a ghost lies beyond both a seam that turns a vector and a wall with a constant,
   * which would have to turn as well.
   */
  public boolean turnsConstant(Blocks blocks) {
    for (int tile = 0; tile < blocks.tiles().size() && !boundaries.isEmpty(); tile++) {
      BoundarySet own = onTile(blocks, tile).boundaries;
      for (Axis wall : axes) {
        boolean hasGhosts = corners && widths.minus(wall) + widths.plus(wall) > 0;
        for (int n = 0; n < vector.size() && (hasGhosts || staggered().contains(wall)); n++) {
          if (own.hasConstant(wall, n)
              && blocks.connectivity().turnsVectorAtWall(tile, wall, vector.get(n))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private GhostSpec with(BoundarySet others) {
    return new GhostSpec(
        axes, points, widths, corners, window, others, vector, cubeCorners, offsets);
  }
}
