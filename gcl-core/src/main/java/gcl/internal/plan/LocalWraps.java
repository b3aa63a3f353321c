package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.plan.AxisPlanner.Run;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes periodic axes that are not split out of an exchange, to be wrapped once the rest is done.
 * Their edges and corners then need not cross between ranks, and come with a few long copies of
 * whole rows or planes instead of many short ones.
 */
public final class LocalWraps {
  private final Decomposition decomposition;
  private final int rank;
  private final List<List<Copy>> stages = List.of(new ArrayList<>(), new ArrayList<>());

  /** Starts with no copies, for one rank. */
  public LocalWraps(Decomposition decomposition, int rank) {
    this.decomposition = decomposition;
    this.rank = rank;
  }

  /** Returns lists of copies within the rank. Each reads ghosts that all before it have filled. */
  public List<List<Copy>> stages() {
    return stages.stream().filter(stage -> !stage.isEmpty()).toList();
  }

  /** Takes over what it can of a field's need, and returns the rest. */
  public GhostSpec take(int field, GhostSpec need) {
    Decomposition points = decomposition.staggered(need.staggered());
    Box reach = points.domain().grow(need.widths());
    if (!need.corners()
        || !reach.intersect(need.window()).equals(reach)
        || BoundaryPlan.fetches(decomposition, need)) { // whose sources land beyond the wrapped box
      return need;
    }
    // The fastest axis stays: its rows are short, and cheap only while their lines are in cache.
    List<Axis> axes = need.axes().stream().skip(1).filter(this::wrapsWithinRank).toList();
    Halo rest = need.widths();
    for (Axis axis : axes) {
      rest = rest.with(axis, 0, 0);
    }
    Box filled = filled(points, need.axes(), rest);
    for (int stage = 0; stage < axes.size() && !filled.isEmpty(); stage++) {
      Axis axis = axes.get(stage);
      for (Run run : new AxisPlanner(decomposition, axis, need).incoming(0)) {
        if (run.ghost()) {
          Box from = filled.with(axis, run.from(), run.from() + run.length());
          stages.get(stage).add(new Copy(field, from, from.shift(axis, run.to() - run.from())));
        }
      }
      filled = filled.with(axis, reach.begin(axis), reach.end(axis));
    }
    return need.with(rest);
  }

  private boolean wrapsWithinRank(Axis axis) {
    return decomposition.isPeriodic(axis) && decomposition.split(axis).parts() == 1;
  }

  /** Returns a field's owned cells with the ghosts that an exchange of these widths fills. */
  private Box filled(Decomposition points, List<Axis> axes, Halo widths) {
    Box owned = points.owned(rank);
    Box grown = owned.grow(widths);
    Box bounded = grown.intersect(points.domain());
    Box filled = Box.of(1, 1, 1);
    for (Axis axis : axes) {
      Box range = owned.size(axis) == 0 ? owned : decomposition.isPeriodic(axis) ? grown : bounded;
      filled = filled.with(axis, range.begin(axis), range.end(axis));
    }
    return filled;
  }
}
