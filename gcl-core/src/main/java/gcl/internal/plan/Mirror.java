package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Split;
import gcl.internal.plan.AxisPlanner.Run;
import gcl.internal.plan.BoundaryRule.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A field's two walls on one axis. It traces each ghost beyond them back to the line of the domain
 * that its value comes from, by way of the opposite wall if the halo is wider than the domain.
 */
final class Mirror {
  /** A rule, applied at an index. */
  record Hop(int index, BoundaryRule rule) {}

  /**
   * How one component of one ghost line gets its value.
   *
   * @param source the line of the domain, unless the first hop gives a fixed value
   * @param hops in the order of their application
   */
  record Trail(int ghost, int component, OptionalInt source, List<Hop> hops) {}

  private final Split split;
  private final Axis axis;
  private final GhostSpec need;
  private final BoundarySet.Pair walls;
  private final int points;

  /** Takes the split of the field's own points. */
  Mirror(Split split, Axis axis, GhostSpec need) {
    this.split = split;
    this.axis = axis;
    this.need = need;
    this.walls = need.walls().along(axis);
    this.points = split.cells();
  }

  /** Returns the ghosts that a part needs beyond the walls, ascending. */
  IntStream ghosts(int part) {
    boolean idle = split.begin(part) == split.end(part);
    IntStream below = IntStream.range(first(part), Math.min(0, limit(part)));
    IntStream above = IntStream.range(Math.max(points, first(part)), limit(part));
    return IntStream.concat(
        idle || walls.minus().isEmpty() ? IntStream.empty() : below,
        idle || walls.plus().isEmpty() ? IntStream.empty() : above);
  }

  /** Returns the trails of those ghosts. */
  List<Trail> trails(int part) {
    List<Trail> trails = new ArrayList<>();
    long hops = 0;
    for (int ghost : ghosts(part).toArray()) {
      for (int component = 0; component < walls.facing(ghost).size(); component++) {
        trails.add(trace(ghost, component));
        hops += trails.getLast().hops().size();
        AxisPlanner.requireFew((double) hops, need);
      }
    }
    return trails;
  }

  /** Returns whether the exchange leaves a part with a line of the domain in its own place. */
  boolean holds(int part, int line) {
    return line >= first(part) && line < limit(part);
  }

  /**
   * Returns the sources that a part does not hold, as runs into the very ghosts that need them.
   * Only a halo that is lopsided, or cut by a window, has any.
   */
  List<Run> fetches(int part) {
    Map<Integer, Run> byGhost = new LinkedHashMap<>();
    for (Trail trail : trails(part)) {
      if (trail.source().isPresent() && !holds(part, trail.source().getAsInt())) {
        int line = trail.source().getAsInt();
        var run = new Run(split.partOf(line), line, trail.ghost(), 1, true);
        if (!byGhost.computeIfAbsent(trail.ghost(), _ -> run).equals(run)) {
          throw new IllegalArgumentException(
              ("the components of the boundary %s in %s need different lines that the exchange"
                      + " leaves out; exchange as many lines on both sides, at all levels")
                  .formatted(walls, axis));
        }
      }
    }
    return List.copyOf(byGhost.values());
  }

  /** Returns runs from each line of the domain to the ghosts of a part that depend on it. */
  List<Run> images(int part) {
    List<Run> runs = new ArrayList<>();
    for (Trail trail : trails(part)) {
      trail
          .source()
          .ifPresent(line -> runs.add(new Run(split.partOf(line), line, trail.ghost(), 1, true)));
    }
    return runs.stream().distinct().toList();
  }

  /** Returns the factor, 1, -1 or 0, with which a line enters one component of another line. */
  int factor(int line, int target, int component) {
    if ((target >= 0 && target < points) || walls.facing(target).isEmpty()) {
      return 1; // a plain copy
    }
    Trail trail = trace(target, component);
    long flips = trail.hops().stream().filter(hop -> hop.rule().kind() == Kind.ODD).count();
    return !trail.source().equals(OptionalInt.of(line)) ? 0 : flips % 2 == 0 ? 1 : -1;
  }

  /** Returns the parts that can have ghosts beyond a wall. */
  IntStream partsNearWalls() {
    if (!need.walls().pairs().containsKey(axis)) {
      return IntStream.empty();
    }
    int below = split.partOf(Math.min(need.widths().minus(axis), points - 1));
    int above = split.partOf(Math.max(points - 1 - need.widths().plus(axis), 0));
    return IntStream.concat(IntStream.rangeClosed(0, below), IntStream.range(above, split.parts()));
  }

  private Trail trace(int ghost, int component) {
    List<Hop> hops = new ArrayList<>();
    int index = ghost;
    while (index < 0 || index >= points) {
      if (walls.facing(index).isEmpty()) {
        throw new IllegalArgumentException(
            ("a mirror of the halo %s reaches across all %d points in %s, to a side with no"
                    + " boundary; give that side one, or use a narrower halo")
                .formatted(need.widths(), points, axis));
      }
      BoundaryRule rule = walls.facing(index).get(component);
      int source = sourceOf(index, rule);
      hops.add(new Hop(index, rule.over(index - source)));
      if (rule.kind() == Kind.FIXED) {
        return new Trail(ghost, component, OptionalInt.empty(), hops.reversed());
      }
      AxisPlanner.requireFew(hops.size(), need);
      index = source;
    }
    return new Trail(ghost, component, OptionalInt.of(index), hops.reversed());
  }

  /** The wall goes through the outermost point of a staggered field, and beside that of another. */
  private int sourceOf(int index, BoundaryRule rule) {
    int outermost = index < 0 ? 0 : points - 1;
    if (rule.kind() == Kind.GRADIENT) {
      return outermost;
    }
    int beyond = index - outermost;
    return outermost - beyond + (need.staggered().contains(axis) ? 0 : Integer.signum(beyond));
  }

  private int first(int part) {
    return Math.max(split.begin(part) - need.widths().minus(axis), need.window().begin(axis));
  }

  private int limit(int part) {
    return Math.min(split.end(part) + need.widths().plus(axis), need.window().end(axis));
  }
}
