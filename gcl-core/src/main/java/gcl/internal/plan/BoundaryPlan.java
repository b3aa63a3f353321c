package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.internal.topology.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * One rank's physical boundaries in an exchange. The fills of one stage are independent of each
 * other, and may read what earlier stages have set.
 *
 * @param before the stages that set owned points on the walls, so that neighbours get them too
 * @param onArrival the stages that give their {@link DeviceSigns} to the values that have arrived
 *     on a device, before anything reads them
 * @param after the stages that set the ghosts beyond the walls, once all others are filled
 * @param beforeAlone takes the place of {@code before} where nothing is exchanged, and so also sets
 *     the ghosts on the walls
 */
public record BoundaryPlan(
    List<List<Fill>> before,
    List<List<Fill>> onArrival,
    List<List<Fill>> after,
    List<List<Fill>> beforeAlone) {
  /** The plan for fields with no boundaries. */
  public static final BoundaryPlan NONE =
      new BoundaryPlan(List.of(), List.of(), List.of(), List.of());

  /**
   * Returns a rank's plan, given the need in each place. Those of a field's blocks differ at most
   * in their boundaries' functions.
   */
  public static BoundaryPlan of(Blocks blocks, List<GhostSpec> specs) {
    var plan = new BoundaryPlan(new ArrayList<>(), List.of(), new ArrayList<>(), new ArrayList<>());
    int fields = specs.size() / blocks.count();
    for (int field = 0; field < fields; field++) {
      if (!specs.get(field).boundaries().isEmpty()) {
        for (Partition.Block block : blocks.partition(specs.get(field)).blocksOf(blocks.rank())) {
          int place = block.index() * fields + field;
          var planner = new BoundaryPlanner(blocks, block, place, specs.get(place));
          merge(plan.before, planner.onWalls());
          merge(plan.after, planner.beyondWalls());
          merge(plan.beforeAlone, planner.onWallsWithGhosts());
        }
      }
    }
    return plan;
  }

  /** Returns this plan with signs for what arrives. */
  public BoundaryPlan withSigns(List<List<Fill>> signs) {
    return new BoundaryPlan(before, signs, after, beforeAlone);
  }

  /** Returns this plan with a stage that sets what faces the gaps, which its walls may mirror. */
  public BoundaryPlan withGaps(List<Fill> fills) {
    return fills.isEmpty()
        ? this
        : new BoundaryPlan(
            before,
            onArrival,
            Stream.concat(Stream.of(fills), after.stream()).toList(),
            beforeAlone);
  }

  /** Returns the share of the fields in some places. */
  public BoundaryPlan only(IntPredicate places) {
    return new BoundaryPlan(
        only(before, places),
        only(onArrival, places),
        only(after, places),
        only(beforeAlone, places));
  }

  /**
   * Returns whether any rank lacks a cell that its boundaries need, so that only an exchange can
   * apply them.
   */
  public static boolean fetches(Blocks blocks, GhostSpec spec) {
    for (int tile = 0; tile < blocks.tiles().size() && !spec.boundaries().isEmpty(); tile++) {
      Decomposition points = spec.points().on(blocks.tiles().get(tile));
      GhostSpec own = spec.onTile(blocks, tile);
      for (Axis axis : own.boundaries().pairs().keySet()) {
        if (new Mirror(points.split(axis).cells(), axis, own).anyFetches(points.split(axis))) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<List<Fill>> only(List<List<Fill>> stages, IntPredicate places) {
    return stages.stream()
        .map(stage -> stage.stream().filter(fill -> places.test(fill.field())).toList())
        .filter(stage -> !stage.isEmpty())
        .toList();
  }

  /** Fields share their stages, since on a device each stage is a launch. */
  private static void merge(List<List<Fill>> stages, List<List<Fill>> more) {
    for (int n = 0; n < more.size(); n++) {
      if (n == stages.size()) {
        stages.add(new ArrayList<>());
      }
      stages.get(n).addAll(more.get(n));
    }
  }
}
