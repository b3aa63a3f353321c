package gcl.internal.plan;

import static java.util.stream.Collectors.joining;

import gcl.geometry.Axis;
import gcl.internal.topology.Direction;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A field's physical boundaries, on the axes that have any. Questions are answered for all tiles
 * together.
 *
 * @param ofTiles those of the tiles that have others than {@code pairs}
 */
public record BoundarySet(Map<Axis, Pair> pairs, SortedMap<Integer, BoundarySet> ofTiles) {
  /** No boundary anywhere. */
  public static final BoundarySet NONE = new BoundarySet(Map.of());

  /** The two ends of an axis. Each has a rule for every component, or no rule. */
  public record Pair(List<BoundaryRule> minus, List<BoundaryRule> plus) {
    private static final Pair OPEN = new Pair(List.of(), List.of());

    /** Returns the rules of the end that an index outside the domain lies beyond. */
    List<BoundaryRule> facing(int index) {
      return index < 0 ? minus : plus;
    }

    @Override
    public String toString() {
      return minus.equals(plus) ? text(minus) : text(minus) + "/" + text(plus);
    }

    private static String text(List<BoundaryRule> rules) {
      return switch ((int) rules.stream().distinct().count()) {
        case 0 -> "none";
        case 1 -> rules.getFirst().toString();
        default -> rules.toString();
      };
    }
  }

  public BoundarySet {
    pairs = Map.copyOf(pairs);
  }

  /** Describes boundaries that are alike on all tiles. */
  public BoundarySet(Map<Axis, Pair> pairs) {
    this(pairs, Collections.emptySortedMap());
  }

  public boolean isEmpty() {
    return pairs.isEmpty() && ofTiles.values().stream().allMatch(BoundarySet::isEmpty);
  }

  /** Returns those of one tile. */
  public BoundarySet onTile(int tile) {
    return ofTiles.isEmpty() ? this : ofTiles.getOrDefault(tile, new BoundarySet(pairs));
  }

  /**
   * Returns whether a component has a constant other than 0 along an axis, on a set of one tile.
   */
  boolean hasConstant(Axis axis, int component) {
    return Stream.of(along(axis).minus, along(axis).plus)
        .anyMatch(rules -> !rules.isEmpty() && rules.get(component).value() != 0);
  }

  /** Returns whether there is a boundary at the lower end of an axis. */
  public boolean hasBelow(Axis axis) {
    return !along(axis).facing(-1).isEmpty()
        || ofTiles.values().stream().anyMatch(own -> own.hasBelow(axis));
  }

  /** Returns whether there is a boundary at the upper end of an axis. */
  public boolean hasAbove(Axis axis) {
    return !along(axis).facing(0).isEmpty()
        || ofTiles.values().stream().anyMatch(own -> own.hasAbove(axis));
  }

  /** Returns whether there is a boundary at either end of an axis. */
  public boolean bounds(Axis axis) {
    return hasBelow(axis) || hasAbove(axis);
  }

  /** Returns whether a user's function gives any value along an axis. */
  public boolean hasFormula(Axis axis) {
    return Stream.concat(along(axis).minus.stream(), along(axis).plus.stream())
            .anyMatch(rule -> rule.kind() == BoundaryRule.Kind.FORMULA)
        || ofTiles.values().stream().anyMatch(own -> own.hasFormula(axis));
  }

  /** Returns whether a user's function gives any value. */
  public boolean hasFormula() {
    return Stream.of(Axis.values()).anyMatch(this::hasFormula);
  }

  /** Returns the boundaries of all but some sides. */
  BoundarySet without(Predicate<Direction> sides) {
    Map<Axis, Pair> kept = new HashMap<>();
    pairs.forEach(
        (axis, pair) ->
            kept.put(
                axis,
                new Pair(
                    sides.test(new Direction(axis, true)) ? List.of() : pair.minus,
                    sides.test(new Direction(axis, false)) ? List.of() : pair.plus)));
    kept.values().removeIf(Pair.OPEN::equals);
    return new BoundarySet(kept);
  }

  Pair along(Axis axis) {
    return pairs.getOrDefault(axis, Pair.OPEN);
  }

  /** Returns a clause such as ", boundary odd/even in x" for each axis that has one. */
  @Override
  public String toString() {
    return Stream.of(Axis.values())
            .filter(pairs::containsKey)
            .map(axis -> ", boundary " + pairs.get(axis) + " in " + axis)
            .collect(joining())
        + ofTiles.entrySet().stream()
            .map(own -> "; on tile " + own.getKey() + own.getValue())
            .collect(joining());
  }
}
