package gcl.grid;

import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.internal.plan.BoundaryRule;
import gcl.internal.plan.BoundarySet;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The boundaries that a field is asked to have.
 *
 * @param named those below and above, of each axis that was named
 * @param others that of every other side that does not wrap around
 * @param ofTiles the axes that were named for one tile
 */
record BoundarySpec(
    Map<Axis, List<Boundary>> named, Boundary others, Map<Integer, BoundarySpec> ofTiles) {
  static final BoundarySpec NONE = new BoundarySpec(Map.of(), Boundary.none(), Map.of());

  /** The field that gets them, and the way to refuse it. */
  record Target(
      Layout layout,
      ScalarType type,
      boolean onDevice,
      Function<String, IllegalArgumentException> refusal) {}

  BoundarySpec with(Axis axis, Boundary minus, Boundary plus) {
    Map<Axis, List<Boundary>> more = new HashMap<>(named);
    more.put(axis, List.of(minus, plus));
    return new BoundarySpec(Map.copyOf(more), others, ofTiles);
  }

  BoundarySpec with(int tile, Axis axis, Boundary minus, Boundary plus) {
    Map<Integer, BoundarySpec> more = new HashMap<>(ofTiles);
    more.put(tile, ofTiles.getOrDefault(tile, NONE).with(axis, minus, plus));
    return new BoundarySpec(named, others, Map.copyOf(more));
  }

  /** Returns a rule for each component on each side, or says why the field cannot have them. */
  BoundarySet boundaries(Decomposition decomposition, Target field) {
    Edges edges = decomposition.edges();
    Map<Axis, BoundarySet.Pair> pairs = new HashMap<>();
    for (Axis axis : Axis.values()) {
      boolean present = field.layout.axes().contains(axis);
      boolean bounded = present && !edges.joinsBelow(axis);
      Boundary usual = bounded ? others : Boundary.none();
      List<Boundary> ends = named.getOrDefault(axis, List.of(usual, usual));
      if (ends.stream().anyMatch(end -> !end.rules.isEmpty())) {
        if (!bounded) {
          String joined =
              decomposition.isPeriodic(axis) ? "which is periodic" : "which ends in poles";
          throw field.refusal.apply(
              "cannot have a boundary in %s, %s; leave the boundary out"
                  .formatted(axis, present ? joined : "an axis that it lacks"));
        }
        Boundary above = edges.joinsAbove(axis) ? atFold(ends, field) : ends.get(1);
        pairs.put(axis, new BoundarySet.Pair(rules(ends.get(0), field), rules(above, field)));
      }
    }
    SortedMap<Integer, BoundarySet> exceptions = new TreeMap<>();
    ofTiles.forEach(
        (tile, own) -> {
          Map<Axis, List<Boundary>> all = new HashMap<>(named);
          all.putAll(own.named);
          exceptions.put(
              tile, new BoundarySpec(all, others, Map.of()).boundaries(decomposition, field));
        });
    return new BoundarySet(pairs, exceptions);
  }

  /** One boundary for both ends is meant for the one that the grid has. */
  private static Boundary atFold(List<Boundary> ends, Target field) {
    if (!ends.get(1).rules.isEmpty() && !ends.get(1).equals(ends.get(0))) {
      throw field.refusal.apply(
          "cannot have a boundary at the north fold; give that side Boundary.none()");
    }
    return Boundary.none();
  }

  private static List<BoundaryRule> rules(Boundary boundary, Target field) {
    int components = field.layout.components();
    List<BoundaryRule> rules = boundary.rules;
    if (rules.size() > 1 && rules.size() != components) {
      throw field.refusal.apply(
          "has %d component(s) but the boundary %s is for %d components; give one for each"
              .formatted(components, boundary, rules.size()));
    }
    for (BoundaryRule rule : rules) {
      if (field.onDevice && rule.kind() == BoundaryRule.Kind.FORMULA) {
        throw field.refusal.apply(
            "cannot have a function for a boundary, since a device runs no Java; give that side"
                + " Boundary.none() and set its ghosts with a stencil's run(box), or a kernel of your own");
      }
      // A gradient is a difference of two values, which can be negative where they cannot.
      boolean isDifference = rule.kind() == BoundaryRule.Kind.GRADIENT && field.type.isUnsigned();
      if (!holds(field.type, isDifference ? Math.abs(rule.value()) : rule.value())) {
        throw field.refusal.apply(
            "of %ss cannot have the boundary %s; give a whole number that the type holds"
                .formatted(field.type, rule));
      }
    }
    return rules.size() == 1 ? Collections.nCopies(components, rules.getFirst()) : rules;
  }

  static boolean holds(ScalarType type, double value) {
    boolean isLong = value == Math.rint(value) && value >= -0x1p63 && value < 0x1p63;
    return type.isFloating() || (isLong && type.wrap((long) value) == (long) value);
  }
}
