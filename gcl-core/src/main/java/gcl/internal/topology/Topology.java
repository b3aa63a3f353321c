package gcl.internal.topology;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The points of a field, and the seams by which its edges are joined. A point in the box of a seam
 * is a copy, even if it lies in the domain. Where boxes overlap, the first seam counts.
 */
public record Topology(Box domain, List<Seam> seams) {
  /** Only a halo that wraps around its domain dozens of times comes near this. */
  private static final int MOST_PIECES = 1 << 17;

  /** As far as the widest halo reaches. */
  private static final Halo BEYOND = Halo.of(1 << 24);

  /** Returns a domain that wraps around along these axes. */
  public static Topology periodic(Box domain, List<Axis> axes) {
    Box all = domain.grow(BEYOND);
    List<Seam> seams = new ArrayList<>();
    for (Axis axis : axes) {
      Box below = all.with(axis, all.begin(axis), domain.begin(axis));
      Box above = all.with(axis, domain.end(axis), all.end(axis));
      seams.add(new Seam(below, IndexMap.shift(axis, domain.size(axis))));
      seams.add(new Seam(above, IndexMap.shift(axis, -domain.size(axis))));
    }
    return new Topology(domain, seams);
  }

  /** Returns the topology of a field that has these of the axes, given who owns its points. */
  public static Topology of(Decomposition points, List<Axis> axes) {
    return periodic(
        CartesianPartition.onAxes(points.domain(), axes),
        axes.stream().filter(points::isPeriodic).toList());
  }

  /** Refuses a halo that falls into more pieces than any sensible one. */
  public static void requireFew(double pieces) {
    if (pieces > MOST_PIECES) {
      throw new IllegalArgumentException(
          "the halo falls into more than %d pieces on this grid; use a narrower one"
              .formatted(MOST_PIECES));
    }
  }

  /**
   * Follows seams from the sources of {@code start} until they are points that have an owner, and
   * returns the pieces that it falls into. Points beyond an edge with no seam are left out.
   */
  public List<Seam> resolve(Seam start) {
    List<Seam> resolved = new ArrayList<>();
    Deque<Seam> open = new ArrayDeque<>(start.box().isEmpty() ? List.of() : List.of(start));
    for (int crossings = 0; !open.isEmpty(); ) {
      Seam piece = open.pop();
      Box source = piece.source();
      Optional<Seam> next =
          seams.stream().filter(seam -> !seam.box().intersect(source).isEmpty()).findFirst();
      if (next.isEmpty()) {
        piece.from(domain).ifPresent(resolved::add);
        continue;
      }
      requireFew(++crossings); // which also ends a chain of seams that goes in a circle
      Seam crossing = piece.from(next.get().box()).orElseThrow();
      open.push(new Seam(crossing.box(), crossing.map().andThen(next.get().map())));
      piece.box().without(crossing.box()).forEach(rest -> open.push(new Seam(rest, piece.map())));
    }
    return resolved;
  }
}
