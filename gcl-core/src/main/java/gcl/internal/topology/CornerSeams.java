package gcl.internal.topology;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.CubeCorners;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Adds the ghosts that lie beyond a tile along several axes at once. Such a ghost is reached by
 * crossing any of those sides first. Where all those ways lead to one point, as when four tiles
 * meet, that is its source. Where they do not, {@link CubeCorners} chooses.
 */
public final class CornerSeams implements Topology {
  private final TileSeams sides;

  /** Knows the ghosts that are one crossing nearer to their sources. */
  private final Topology oneCrossingFewer;

  private final int reach;
  private final CubeCorners choice;
  private final Map<Lattice, List<Seam>> known = new HashMap<>();

  private CornerSeams(TileSeams sides, Topology oneCrossingFewer, int reach, CubeCorners choice) {
    this.sides = sides;
    this.oneCrossingFewer = oneCrossingFewer;
    this.reach = reach;
    this.choice = choice;
  }

  /**
   * Returns the topology with the corners of a halo.
   *
   * @param crossings the most sides that lie between such a ghost and its source
   */
  public static Topology of(TileSeams sides, int reach, int crossings, CubeCorners choice) {
    Topology topology = sides;
    for (int n = 1; n < crossings; n++) {
      topology = new CornerSeams(sides, topology, reach, choice);
    }
    return topology;
  }

  @Override
  public List<Lattice> lattices() {
    return sides.lattices();
  }

  @Override
  public Box domain(Lattice lattice) {
    return sides.domain(lattice);
  }

  @Override
  public List<Seam> seams(Lattice lattice) {
    return known.computeIfAbsent(
        lattice,
        _ -> {
          List<Seam> seams = new ArrayList<>(sides.seams(lattice));
          corners(lattice).forEach(corner -> seams.addAll(inCorner(lattice, corner)));
          return seams;
        });
  }

  /** Returns each set of two or three joined sides that meet. */
  private List<List<Direction>> corners(Lattice lattice) {
    List<List<Direction>> sets = new ArrayList<>(List.of(List.of()));
    for (Direction side : sides.sides(lattice).map(Interface::side).distinct().toList()) {
      for (List<Direction> set : List.copyOf(sets)) {
        if (set.stream().noneMatch(other -> other.axis() == side.axis())) {
          sets.add(Stream.concat(set.stream(), Stream.of(side)).toList());
        }
      }
    }
    return sets.stream().filter(set -> set.size() > 1).toList();
  }

  private List<Seam> inCorner(Lattice lattice, List<Direction> corner) {
    Axis first = choice == CubeCorners.FOR_X ? Axis.Y : Axis.X;
    boolean isChosen =
        choice != CubeCorners.UNTOUCHED
            && corner.stream().map(Direction::axis).toList().containsAll(List.of(Axis.X, Axis.Y));
    List<Direction> ways =
        corner.stream().sorted(Comparator.comparing(side -> side.axis() != first)).toList();
    List<Seam> found = across(lattice, ways.getFirst(), corner);
    for (Direction way : ways.subList(1, ways.size())) {
      List<Seam> common = new ArrayList<>();
      for (Seam other : across(lattice, way, corner)) {
        for (Seam seam : found) {
          Box both = seam.box().intersect(other.box());
          if (!both.isEmpty() && (isChosen || haveOneSource(seam.on(both), other.on(both)))) {
            common.add(seam.on(both));
          }
        }
      }
      found = common;
    }
    return found;
  }

  /**
   * Follows a corner's ghosts across one of its sides, whose seams go on straight beyond the tile.
   */
  private List<Seam> across(Lattice lattice, Direction way, List<Direction> corner) {
    Box domain = domain(lattice);
    List<Seam> found = new ArrayList<>();
    for (Interface side : sides.sides(lattice).filter(each -> each.side().equals(way)).toList()) {
      Seam seam = sides.beyond(lattice, side);
      Box box = seam.box();
      boolean touches = true;
      for (Direction out : corner) {
        Axis axis = out.axis();
        touches &=
            out.equals(way)
                || (out.descending() ? box.begin(axis) == 0 : box.end(axis) == domain.end(axis));
        int begin = out.descending() ? -reach : domain.end(axis);
        box = box.with(axis, begin, begin + reach);
      }
      if (touches) {
        found.addAll(oneCrossingFewer.resolve(seam.on(box)));
      }
    }
    return found;
  }

  private static boolean haveOneSource(Seam one, Seam other) {
    return one.lattice().equals(other.lattice())
        && one.source().equals(other.source())
        && one.turn().equals(other.turn());
  }
}
