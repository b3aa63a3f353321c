package gcl.internal.plan;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Plans the copy of a field from one decomposition to another. A rank's box is intersected with the
 * other side's one axis at a time, so the cost follows its peers and not the number of ranks.
 *
 * <p>Of ranks along an axis that the field lacks, those that own index 0 send, and all receive.
 */
public final class RedistributionPlanner {
  /** The indices along one axis that a rank has in common with one part of the other side. */
  private record Overlap(int part, int begin, int end) {}

  private final int rank;
  private final List<Axis> axes;
  private final Draft draft = new Draft();

  private RedistributionPlanner(int rank, List<Axis> axes) {
    this.rank = rank;
    this.axes = axes;
  }

  /**
   * Returns a rank's plan, whose copies go from the field in place 0 to that in place 1.
   *
   * @param axes those that the field has, along which both sides have the same indices
   */
  public static Plan plan(Decomposition from, Decomposition to, List<Axis> axes, int rank) {
    var planner = new RedistributionPlanner(rank, axes);
    planner.add(to, axis -> planner.outgoing(from, to, axis), PeerCopies::outgoing);
    planner.add(from, axis -> planner.incoming(from, to, axis), PeerCopies::incoming);
    return planner.draft.finish(rank);
  }

  private List<Overlap> outgoing(Decomposition from, Decomposition to, Axis axis) {
    if (axes.contains(axis)) {
      return overlaps(from.owned(rank), to.split(axis), axis);
    }
    boolean sends = from.processGrid().coordinate(rank, axis) == from.split(axis).partOf(0);
    return IntStream.range(0, sends ? to.split(axis).parts() : 0)
        .mapToObj(part -> new Overlap(part, 0, 1))
        .toList();
  }

  private List<Overlap> incoming(Decomposition from, Decomposition to, Axis axis) {
    return axes.contains(axis)
        ? overlaps(to.owned(rank), from.split(axis), axis)
        : List.of(new Overlap(from.split(axis).partOf(0), 0, 1));
  }

  private static List<Overlap> overlaps(Box own, Split other, Axis axis) {
    List<Overlap> overlaps = new ArrayList<>();
    for (int at = own.begin(axis); at < own.end(axis); at = overlaps.getLast().end()) {
      int part = other.partOf(at);
      overlaps.add(new Overlap(part, at, Math.min(other.end(part), own.end(axis))));
    }
    return overlaps;
  }

  private void add(
      Decomposition other,
      Function<Axis, List<Overlap>> along,
      Function<PeerCopies, List<Copy>> direction) {
    List<Overlap> xs = along.apply(X);
    List<Overlap> ys = along.apply(Y);
    List<Overlap> zs = along.apply(Z);
    for (Overlap x : xs) {
      for (Overlap y : ys) {
        for (Overlap z : zs) {
          var box = new Box(x.begin(), x.end(), y.begin(), y.end(), z.begin(), z.end());
          int peer = other.processGrid().rank(x.part(), y.part(), z.part());
          direction.apply(draft.with(peer)).add(new Copy(0, box, box).into(1));
        }
      }
    }
  }
}
