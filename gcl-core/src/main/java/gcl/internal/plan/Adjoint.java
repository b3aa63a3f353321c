package gcl.internal.plan;

import gcl.geometry.Box;
import gcl.memory.Layout;
import java.util.ArrayList;
import java.util.List;

/**
 * What makes a summing reverse exchange the adjoint of an exchange with boundaries and seams.
 *
 * <p>Apart from constants, each value beyond a wall is plus or minus one value of the domain, or
 * depends on none. So those ghosts travel to their sources' owners like any others, and get their
 * {@link DeviceSigns} before they are added. An owned point that the exchange overwrites has no
 * effect, and so ends up as 0: one that a boundary sets on a wall, or a copy along a seam.
 */
public final class Adjoint {
  private static final BoundaryRule ZERO = BoundaryRule.of(BoundaryRule.Kind.FIXED, 0);

  private Adjoint() {}

  /**
   * Returns a copy to each ghost, beyond the walls too, straight from the cell it depends on. The
   * boundaries have no function.
   */
  public static Plan forward(Blocks blocks, List<GhostSpec> specs, Plan.Sources sources) {
    return Planner.halo(blocks, specs, sources, Mirror::images);
  }

  /**
   * Returns the stages that set those owned points to 0, given the need and the layout in each
   * place.
   */
  public static List<List<Fill>> clearing(
      Blocks blocks, List<GhostSpec> specs, Plan forward, List<Layout> layouts) {
    List<List<Fill>> stages = new ArrayList<>();
    for (List<Fill> stage : BoundaryPlan.of(blocks, specs).before()) {
      stages.add(stage.stream().map(fill -> fill.with(ZERO)).toList());
    }
    List<Fill> ofDuplicates = new ArrayList<>();
    for (Copy copy : forward.arriving()) {
      int place = copy.target().field();
      Box owned = copy.to().intersect(layouts.get(place).owned());
      if (!owned.isEmpty()) {
        copy.target()
            .components()
            .each(layouts.get(place))
            .forEach(one -> ofDuplicates.addAll(Fill.inPlace(place, one.first(), owned, ZERO)));
      }
    }
    if (!ofDuplicates.isEmpty()) {
      stages.add(ofDuplicates);
    }
    return stages;
  }
}
