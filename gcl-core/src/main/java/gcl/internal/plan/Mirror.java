package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Split;
import gcl.internal.plan.BoundaryRule.Kind;
import gcl.internal.topology.Topology;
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
  /**
   * Consecutive lines of a block.
   *
   * @param from the first of the lines that they are copies of
   * @param to the first of them
   * @param ghost whether they lie outside the block's own range on this axis
   * @param factors as a {@link Copy} has them
   */
  record Run(int from, int to, int length, boolean ghost, List<Integer> factors) {
    Run(int from, int to, int length, boolean ghost) {
      this(from, to, length, ghost, List.of());
    }
  }

  /** A rule, applied at an index. */
  record Hop(int index, BoundaryRule rule) {}

  /**
   * How one component of one ghost line gets its value.
   *
   * @param source the line of the domain, unless the first hop gives a fixed value
   * @param hops in the order of their application
   */
  record Trail(int ghost, int component, OptionalInt source, List<Hop> hops) {}

  private final Axis axis;
  private final GhostSpec spec;
  private final BoundarySet.Pair walls;
  private final int points;

  /** Takes the number of the field's points on the axis. */
  Mirror(int points, Axis axis, GhostSpec spec) {

    this.axis = axis;
    this.spec = spec;
    this.walls = spec.boundaries().along(axis);
    this.points = points;
  }

  /** Returns a block's own lines, and the wanted ghosts on each side, whatever they stand for. */
  List<Run> around(Box owned) {
    int[] cuts = {first(owned), owned.begin(axis), owned.end(axis), limit(owned)};
    List<Run> runs = new ArrayList<>();
    for (int n = 0; n < 3 && owned.size(axis) > 0; n++) {
      int begin = Math.max(cuts[n], first(owned));
      int end = Math.min(cuts[n + 1], limit(owned));
      if (begin < end) {
        runs.add(new Run(begin, begin, end - begin, n != 1));
      }
    }
    return runs;
  }

  /** Returns the ghosts that a block needs beyond the walls, ascending. */
  IntStream ghosts(Box owned) {
    boolean idle = owned.size(axis) == 0;
    IntStream below = IntStream.range(first(owned), Math.min(0, limit(owned)));
    IntStream above = IntStream.range(Math.max(points, first(owned)), limit(owned));
    return IntStream.concat(
        idle || walls.minus().isEmpty() ? IntStream.empty() : below,
        idle || walls.plus().isEmpty() ? IntStream.empty() : above);
  }

  /** Returns the trails of those ghosts. */
  List<Trail> trails(Box owned) {
    List<Trail> trails = new ArrayList<>();
    long hops = 0;
    for (int ghost : ghosts(owned).toArray()) {
      for (int component = 0; component < walls.facing(ghost).size(); component++) {
        trails.add(trace(ghost, component));
        hops += trails.getLast().hops().size();
        Topology.requireFew((double) hops);
      }
    }
    return trails;
  }

  /** Returns whether the exchange leaves a block with a line of the domain in its own place. */
  boolean holds(Box owned, int line) {
    return line >= first(owned) && line < limit(owned);
  }

  /**
   * Returns the sources that a block does not hold, as runs into the very ghosts that need them.
   * Only a halo that is lopsided, or cut by a window, has any.
   */
  List<Run> fetches(Box owned) {
    Map<Integer, Run> byGhost = new LinkedHashMap<>();
    for (Trail trail : trails(owned)) {
      if (trail.source().isPresent() && !holds(owned, trail.source().getAsInt())) {
        int line = trail.source().getAsInt();
        var run = new Run(line, trail.ghost(), 1, true);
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

  /** Returns runs from each line of the domain to the ghosts of a block that depend on it. */
  List<Run> images(Box owned) {
    List<Run> runs = new ArrayList<>();
    for (Trail trail : trails(owned)) {
      trail
          .source()
          .ifPresent(
              line ->
                  runs.add(new Run(line, trail.ghost(), 1, true, factors(line, trail.ghost()))));
    }
    return runs.stream().distinct().toList();
  }

  /** Returns whether any of the parts of a split lacks a source. */
  boolean anyFetches(Split split) {
    int below = split.partOf(Math.min(spec.widths().minus(axis), points - 1));
    int above = split.partOf(Math.max(points - 1 - spec.widths().plus(axis), 0));
    return IntStream.concat(IntStream.rangeClosed(0, below), IntStream.range(above, split.parts()))
        .mapToObj(part -> Box.of(1, 1, 1).with(axis, split.begin(part), split.end(part)))
        .anyMatch(owned -> !fetches(owned).isEmpty());
  }

  /** Returns the factor, 1, -1 or 0, with which a line enters each component of a ghost line. */
  private List<Integer> factors(int line, int ghost) {
    return IntStream.range(0, walls.facing(ghost).size())
        .mapToObj(component -> trace(ghost, component))
        .map(
            trail -> {
              long flips =
                  trail.hops().stream().filter(hop -> hop.rule().kind() == Kind.ODD).count();
              return !trail.source().equals(OptionalInt.of(line)) ? 0 : flips % 2 == 0 ? 1 : -1;
            })
        .toList();
  }

  private Trail trace(int ghost, int component) {
    List<Hop> hops = new ArrayList<>();
    int index = ghost;
    while (index < 0 || index >= points) {
      if (walls.facing(index).isEmpty()) {
        throw new IllegalArgumentException(
            ("a mirror of the halo %s reaches across all %d points in %s, to a side with no"
                    + " boundary; give that side one, or use a narrower halo")
                .formatted(spec.widths(), points, axis));
      }
      BoundaryRule rule = walls.facing(index).get(component);
      int source = sourceOf(index, rule);
      hops.add(new Hop(index, rule.over(index - source)));
      if (rule.kind() == Kind.FIXED) {
        return new Trail(ghost, component, OptionalInt.empty(), hops.reversed());
      }
      Topology.requireFew(hops.size());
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
    return outermost - beyond + (spec.staggered().contains(axis) ? 0 : Integer.signum(beyond));
  }

  private int first(Box owned) {
    return Math.max(owned.begin(axis) - spec.widths().minus(axis), spec.window().begin(axis));
  }

  private int limit(Box owned) {
    return Math.min(owned.end(axis) + spec.widths().plus(axis), spec.window().end(axis));
  }
}
