package gcl.stencil.random;

import gcl.geometry.Axis;
import gcl.geometry.Halo;
import gcl.memory.ScalarType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Makes up the fields of a grid. */
record FieldChooser(Dice dice, GridShape grid, Set<Feature> features) {
  /**
   * Returns a field with at least this many ghost lines. It has all axes unless it may lack some.
   */
  FieldShape field(String name, int leastHalo, boolean mayLackAxes) {
    List<Axis> axes =
        new ArrayList<>(uses(Feature.LAYOUTS, 25) ? dice.shuffled(grid.order()) : grid.order());
    while (mayLackAxes && axes.size() > 1 && uses(Feature.SURFACES, 40)) {
      axes.remove(dice.among(axes));
    }
    Set<Axis> staggered =
        new TreeSet<>(uses(Feature.STAGGERING, 60) ? dice.some(axes, 50) : List.of());
    Halo halo = Halo.NONE;
    Halo padding = Halo.NONE;
    for (Axis axis : axes) {
      int lines = leastHalo + dice.oneOf(0, 1, 1, 2);
      halo = halo.with(axis, lines, dice.percent(75) ? lines : leastHalo + dice.between(0, 3));
      if (uses(Feature.LAYOUTS, 30)) {
        padding = padding.with(axis, dice.between(0, 2), dice.between(0, 3));
      }
    }
    return new FieldShape(
        name,
        type(),
        axes,
        staggered,
        halo,
        padding,
        uses(Feature.COMPONENTS, 35) ? dice.between(2, 3) : 1,
        uses(Feature.OWN_MEMORY, 70)
            ? dice.among(List.of(FieldShape.Memory.values()))
            : FieldShape.Memory.GRID,
        walls(
            axes.stream()
                .filter(axis -> !grid.periodic().contains(axis) && uses(Feature.BOUNDARIES, 75))
                .toList(),
            staggered));
  }

  /**
   * Returns a field to swap with. It has walls on the same axes, or else its ghosts beyond them
   * would tell which of them the other field's exchanges had filled.
   */
  FieldShape partner(FieldShape field) {
    return field.partner(walls(List.copyOf(field.walls().keySet()), field.staggered()));
  }

  private Map<Axis, List<Wall>> walls(List<Axis> axes, Set<Axis> staggered) {
    Map<Axis, List<Wall>> walls = new EnumMap<>(Axis.class);
    for (Axis axis : axes) {
      boolean any = !staggered.contains(axis) || features.contains(Feature.POINTS_ON_WALLS);
      List<Wall> kinds =
          Stream.of(Wall.values())
              .filter(wall -> any || !wall.setsPoints())
              .filter(
                  wall -> wall != Wall.FUNCTION || features.contains(Feature.BOUNDARY_FUNCTIONS))
              .toList();
      walls.put(axis, List.of(dice.among(kinds), dice.among(kinds)));
    }
    return walls;
  }

  private ScalarType type() {
    if (uses(Feature.SMALL_TYPES, 25)) {
      return dice.among(
          List.of(
              ScalarType.SHORT,
              ScalarType.BYTE,
              ScalarType.UNSIGNED_SHORT,
              ScalarType.UNSIGNED_BYTE));
    }
    return uses(Feature.MIXED_TYPES, 75)
        ? dice.among(List.of(ScalarType.FLOAT, ScalarType.FLOAT, ScalarType.LONG, ScalarType.INT))
        : ScalarType.DOUBLE;
  }

  private boolean uses(Feature feature, int chance) {
    return features.contains(feature) && dice.percent(chance);
  }
}
