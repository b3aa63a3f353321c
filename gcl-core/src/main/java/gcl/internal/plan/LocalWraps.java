package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.topology.GridSeams;
import gcl.internal.topology.Seam;
import java.util.ArrayList;
import java.util.Comparator;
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

  /** Takes over what it can of a field's ghosts, and returns the rest. */
  public GhostSpec take(int field, GhostSpec spec) {
    Decomposition points = spec.points().on(decomposition);
    Box reach = points.domain().grow(spec.widths());
    if (!spec.corners()
        || !spec.offsets().isEmpty()
        || !decomposition.edges().arePlain()
        || !reach.intersect(spec.window()).equals(reach)
        || BoundaryPlan.fetches(
            Blocks.of(decomposition, rank), spec)) { // whose sources land beyond the wrapped box
      return spec;
    }
    // The fastest axis stays: its rows are short, and cheap only while their lines are in cache.
    List<Axis> axes = spec.axes().stream().skip(1).filter(this::wrapsWithinRank).toList();
    Halo rest = spec.widths();
    for (Axis axis : axes) {
      rest = rest.with(axis, 0, 0);
    }
    Box filled = filled(points, spec.axes(), rest);
    for (int stage = 0; stage < axes.size() && !filled.isEmpty(); stage++) {
      Axis axis = axes.get(stage);
      Box wrapped = filled.with(axis, reach.begin(axis), reach.end(axis));
      List<Seam> pieces =
          new ArrayList<>(
              GridSeams.periodic(filled, List.of(axis)).resolve(Seam.identity(wrapped)));
      pieces.remove(Seam.identity(filled));
      // The nth pieces of both sides follow each other, so that they are copied in one pass.
      int above = filled.end(axis);
      pieces.sort(
          Comparator.<Seam>comparingInt(
                  piece ->
                      piece.box().begin(axis)
                          - (piece.box().begin(axis) < above ? reach.begin(axis) : above))
              .thenComparingInt(piece -> piece.box().begin(axis)));
      for (Seam piece : pieces) {
        stages.get(stage).add(Copy.of(piece, spec.axes()).between(field, field));
      }
      filled = wrapped;
    }
    return spec.with(rest);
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
