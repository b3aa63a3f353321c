package gcl.internal.plan;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.ProcessGrid;
import gcl.internal.plan.AxisPlanner.Run;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * Plans a halo exchange by intersecting ghosts with their owners. Its cost follows the rank's
 * neighbours, not the number of ranks.
 */
public final class HaloPlanner {
  private final Decomposition decomposition;
  private final int rank;
  private final Draft draft = new Draft();

  private HaloPlanner(Decomposition decomposition, int rank) {
    this.decomposition = decomposition;
    this.rank = rank;
  }

  /** Returns a rank's plan for fields with these needs. */
  public static Plan plan(Decomposition decomposition, int rank, List<GhostSpec> needs) {
    return plan(decomposition, rank, needs, AxisPlanner::incoming);
  }

  /** Returns the plan in which each part gets the runs that {@code incoming} gives on each axis. */
  static Plan plan(
      Decomposition decomposition,
      int rank,
      List<GhostSpec> needs,
      BiFunction<AxisPlanner, Integer, List<Run>> incoming) {
    BiFunction<AxisPlanner, Integer, List<Run>> outgoing =
        (axis, part) -> axis.outgoing(part, receiver -> incoming.apply(axis, receiver));
    var planner = new HaloPlanner(decomposition, rank);
    for (int field = 0; field < needs.size(); field++) {
      GhostSpec need = needs.get(field);
      planner.add(field, need, incoming, peer -> planner.draft.with(peer).incoming());
      planner.add(field, need, outgoing, peer -> planner.draft.with(peer).outgoing());
    }
    return planner.draft.finish(rank);
  }

  /** Adds a copy for each product of three runs that is a wanted ghost. */
  private void add(
      int field,
      GhostSpec need,
      BiFunction<AxisPlanner, Integer, List<Run>> direction,
      IntFunction<List<Copy>> listOfPeer) {
    ProcessGrid ranks = decomposition.processGrid();
    Function<Axis, List<Run>> along =
        axis ->
            direction.apply(
                new AxisPlanner(decomposition, axis, need), ranks.coordinate(rank, axis));
    List<Run> xs = along.apply(X);
    List<Run> ys = along.apply(Y);
    List<Run> zs = along.apply(Z);
    AxisPlanner.requireFew((double) xs.size() * ys.size() * zs.size(), need);
    for (Run z : zs) {
      for (Run y : ys) {
        for (Run x : xs) {
          int outside = (x.ghost() ? 1 : 0) + (y.ghost() ? 1 : 0) + (z.ghost() ? 1 : 0);
          if (outside == 1 || (outside > 1 && need.corners())) {
            listOfPeer.apply(ranks.rank(x.peer(), y.peer(), z.peer())).add(copy(field, x, y, z));
          }
        }
      }
    }
  }

  private static Copy copy(int field, Run x, Run y, Run z) {
    Box size = Box.of(x.length(), y.length(), z.length());
    return new Copy(
        field,
        size.shift(X, x.from()).shift(Y, y.from()).shift(Z, z.from()),
        size.shift(X, x.to()).shift(Y, y.to()).shift(Z, z.to()));
  }
}
