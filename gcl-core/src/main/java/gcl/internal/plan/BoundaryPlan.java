package gcl.internal.plan;

import gcl.geometry.Decomposition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * One rank's physical boundaries in an exchange. The fills of one stage are independent of each
 * other, and may read what earlier stages have set.
 *
 * @param before the stages that set owned points on the walls, so that neighbours get them too
 * @param onStaged the stages that an {@link Adjoint} runs on the ghosts that have arrived, before
 *     they are added
 * @param after the stages that set the ghosts beyond the walls, once all others are filled
 * @param beforeAlone takes the place of {@code before} where nothing is exchanged, and so also sets
 *     the ghosts on the walls
 */
public record BoundaryPlan(
    List<List<Fill>> before,
    List<List<Fill>> onStaged,
    List<List<Fill>> after,
    List<List<Fill>> beforeAlone) {
  /** The plan for fields with no boundaries. */
  public static final BoundaryPlan NONE =
      new BoundaryPlan(List.of(), List.of(), List.of(), List.of());

  /** Returns a rank's plan for fields with these needs. */
  public static BoundaryPlan of(Decomposition decomposition, int rank, List<GhostSpec> specs) {
    var plan = new BoundaryPlan(new ArrayList<>(), List.of(), new ArrayList<>(), new ArrayList<>());
    for (int field = 0; field < specs.size(); field++) {
      if (!specs.get(field).walls().isEmpty()) {
        var planner = new BoundaryPlanner(decomposition, rank, field, specs.get(field));
        merge(plan.before, planner.onWalls());
        merge(plan.after, planner.beyondWalls());
        merge(plan.beforeAlone, planner.onWallsWithGhosts());
      }
    }
    return plan;
  }

  /** Returns the share of the fields in some places. */
  public BoundaryPlan only(IntPredicate places) {
    return new BoundaryPlan(
        only(before, places),
        only(onStaged, places),
        only(after, places),
        only(beforeAlone, places));
  }

  /**
   * Returns whether any rank lacks a cell that its boundaries need, so that only an exchange can
   * apply them.
   */
  public static boolean fetches(Decomposition decomposition, GhostSpec spec) {
    Decomposition points = spec.points().on(decomposition);
    return spec.walls().pairs().keySet().stream()
        .anyMatch(
            axis ->
                new Mirror(points.split(axis).cells(), axis, spec).anyFetches(points.split(axis)));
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
