package gcl.halo;

import gcl.geometry.Axis;
import gcl.grid.BlockField;
import gcl.grid.DistributedField;
import gcl.internal.field.GridAccess;
import gcl.internal.plan.Copy;
import gcl.internal.plan.Plan;
import gcl.internal.topology.Interface;
import gcl.memory.Layout;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which field of an exchange each one reads where a seam swaps axes.
 *
 * @param directions the axis of each field that has one, by its place among the fields
 * @param places for each field, the places of its partners by their axes
 */
record Partners(Map<Integer, Axis> directions, List<Map<Axis, Integer>> places)
    implements Plan.Sources {
  private static final Axis[] AXES = Axis.values();

  /** Finds and freezes them, or throws if a seam leads to a field that is not among these. */
  static Partners of(List<BlockField<?>> fields, List<Interface> seams) {

    var partners = new Partners(new HashMap<>(), new ArrayList<>());
    for (int n = 0; n < fields.size(); n++) {
      BlockField<?> field = fields.get(n);
      Map<Axis, BlockField<?>> named = GridAccess.partners(field);
      Optional<Axis> direction =
          named.keySet().stream()
              .filter(axis -> field.equals(named.get(axis)))
              .findFirst()
              .or(
                  () ->
                      GridAccess.storage(GridAccess.anyPart(field)).signature().vector().stream()
                          .findFirst());
      Map<Axis, Integer> places = new EnumMap<>(Axis.class);
      if (direction.isPresent()) {
        named.forEach((axis, partner) -> places.put(axis, fields.indexOf(partner)));
        places.values().removeIf(place -> place < 0);
        places.put(direction.get(), n);
        partners.directions.put(n, direction.get());
      }
      partners.places.add(places);
      for (Interface seam : seams) {
        partners.requireSource(fields, n, seam);
      }
    }
    fields.forEach(GridAccess::freezePartners);
    return partners;
  }

  /** Throws unless other fields, in the places of those that it was found for, are paired alike. */
  void requireAlike(DistributedField[] others) {
    for (int n = 0; n < others.length; n++) {
      if (!isPairedAlike(others, n)) {
        throw new IllegalArgumentException(
            "the fields %s are not partners as those are that the exchange was planned for; plan one for them"
                .formatted(Stream.of(others).map(DistributedField::name).toList()));
      }
    }
    for (DistributedField other : others) {
      GridAccess.freezePartners((BlockField<?>) other);
    }
  }

  /** This is part of a step, and so allocates nothing. */
  private boolean isPairedAlike(DistributedField[] others, int field) {
    Map<Axis, BlockField<?>> named = GridAccess.partners((BlockField<?>) others[field]);
    Map<Axis, Integer> planned = places.get(field);
    if (named.isEmpty() || planned.isEmpty()) {
      return named.isEmpty() && planned.size() <= 1;
    }
    for (Axis axis : AXES) {
      Integer place = planned.get(axis);
      if (place != null && !others[place].equals(named.get(axis))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int of(int field, Copy copy) {
    Axis direction = directions.get(field);
    return direction == null
        ? field
        : Objects.requireNonNull(places.get(field).get(copy.sourceAxis(direction)));
  }

  private void requireSource(List<BlockField<?>> fields, int field, Interface seam) {
    Layout layout = GridAccess.anyPart(fields.get(field)).layout();
    if (!layout.axes().contains(seam.side().axis())) {
      return;
    }
    Axis direction = directions.get(field);
    Integer source =
        direction == null
            ? Integer.valueOf(field)
            : places.get(field).get(seam.map().apply(direction).axis());
    Set<Axis> needed =
        layout.staggered().stream()
            .map(axis -> seam.map().apply(axis).axis())
            .collect(Collectors.toCollection(TreeSet::new));
    if (source == null || !GridAccess.anyPart(fields.get(source)).staggered().equals(needed)) {
      BlockField<?> partner =
          direction == null
              ? null
              : GridAccess.partners(fields.get(field)).get(seam.map().apply(direction).axis());
      String remedy =
          partner == null
              ? "name both in BlockGrid.partners(), and exchange them together"
              : source == null
                  ? "add \"%s\" to the exchange".formatted(partner.name())
                  : "give \"%s\" that staggering".formatted(partner.name());
      throw new IllegalArgumentException(
          "%s swaps axes, so field \"%s\" needs its partner there, which is %s; %s"
              .formatted(
                  seam.name(),
                  fields.get(field).name(),
                  needed.isEmpty() ? "not staggered" : "staggered in " + needed,
                  remedy));
    }
  }
}
