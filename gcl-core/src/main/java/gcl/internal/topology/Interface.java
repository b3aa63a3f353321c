package gcl.internal.topology;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A part of a tile's side that touches a side of another tile, or of the same one. It is CGNS's
 * one-to-one interface, with indices from 0.
 *
 * @param vertices those of the part, which are one thick across the side
 * @param side the way out of the tile
 * @param map takes each vertex, and those beyond the side, to the donor's
 * @param name tells the user's seam in errors
 */
public record Interface(
    int tile, Box vertices, Direction side, int donor, IndexMap map, String name) {
  /**
   * Reads an interface as CGNS gives it, or throws.
   *
   * @param tiles the cells of each
   * @param range the first vertex and then the last, counted from 1; likewise {@code donorRange}
   * @param transform for each axis, the donor's axis that runs with it, from 1, or its negative
   */
  public static Interface fromCgns(
      List<Box> tiles,
      List<Axis> axes,
      int tile,
      List<Integer> range,
      int donor,
      List<Integer> donorRange,
      List<Integer> transform) {
    String name =
        "the seam from tile %d at %s to tile %d at %s".formatted(tile, range, donor, donorRange);
    int count = axes.size();
    require(
        Math.min(tile, donor) >= 0 && Math.max(tile, donor) < tiles.size(),
        name,
        "names a tile that is not there; count them from 0 to " + (tiles.size() - 1));
    require(
        range.size() == 2 * count && donorRange.size() == 2 * count && transform.size() == count,
        name,
        "does not fit tiles of %d axes; give ranges of %d numbers and a transform of %1$d"
            .formatted(count, 2 * count));
    Box vertices = box(range);
    Direction out = side(vertices, tiles.get(tile), axes, name);
    Direction donorsOut = side(box(donorRange), tiles.get(donor), axes, name);
    IndexMap map = IndexMap.IDENTITY;
    Set<Axis> reached = new HashSet<>();
    for (Axis axis : axes) {
      int entry = transform.get(axis.index());
      Direction way =
          axis == out.axis()
              ? new Direction(donorsOut.axis(), out.descending() == donorsOut.descending())
              : new Direction(
                  axes.get(Math.clamp(Math.abs((long) entry) - 1, 0, count - 1)), entry < 0);
      int sign = way.descending() ? -1 : 1;
      int from = axis.index();
      int to = way.axis().index();
      require(
          axis != out.axis() || entry == 0 || entry == sign * (to + 1),
          name,
          "does not fit the transform %s across its side; give %s the entry %d, or 0"
              .formatted(transform, axis, sign * (to + 1)));
      require(
          (axis == out.axis() || entry == sign * (to + 1))
              && reached.add(way.axis())
              && donorRange.get(count + to) - donorRange.get(to)
                  == sign * (range.get(count + from) - range.get(from)),
          name,
          "does not fit the transform %s along %s; let both ranges begin at one point and end at one point"
              .formatted(transform, axis));
      map =
          map.with(
              axis, new IndexMap.Term(way, donorRange.get(to) - 1 - sign * (range.get(from) - 1)));
    }
    return new Interface(tile, vertices, out, donor, map, name);
  }

  /** Returns each interface once from either side, or throws if two cannot both hold. */
  public static List<Interface> fromBothSides(List<Interface> given) {
    Map<List<?>, List<Interface>> bySide = new LinkedHashMap<>();
    for (Interface each : given) {
      require(
          each.tile != each.donor
              || !each.side.equals(each.inverse().side)
              || !each.overlaps(each.inverse()),
          each.name,
          "joins a part of a side to itself; join one half of it to the other");
      for (Interface next : List.of(each, each.inverse())) {
        List<Interface> known =
            bySide.computeIfAbsent(List.of(next.tile, next.side), _ -> new ArrayList<>());
        Optional<Interface> met = known.stream().filter(next::overlaps).findFirst();
        if (met.isEmpty()) {
          known.add(next);
        } else {
          next.requireSame(met.get());
        }
      }
    }
    return bySide.values().stream().flatMap(List::stream).toList();
  }

  /** Returns the cell faces that it covers, as a box that is one thick across the side. */
  public Box faces() {
    Box faces = vertices;
    for (Axis axis : Axis.values()) {
      faces =
          faces.with(axis, faces.begin(axis), Math.max(faces.begin(axis) + 1, faces.end(axis) - 1));
    }
    return faces;
  }

  Interface named(String other) {
    return new Interface(tile, vertices, side, donor, map, other);
  }

  private Interface inverse() {
    Direction inwards = map.apply(side);
    return new Interface(
        donor,
        map.apply(vertices),
        new Direction(inwards.axis(), !inwards.descending()),
        tile,
        map.inverse(),
        name);
  }

  private boolean overlaps(Interface other) {
    return !faces().intersect(other.faces()).isEmpty();
  }

  private void requireSame(Interface other) {
    require(
        vertices.equals(other.vertices),
        name,
        "overlaps %s on tile %d; give each part of a side one seam".formatted(other.name, tile));
    require(
        donor == other.donor && map.equals(other.map),
        name,
        "disagrees with %s on what lies beyond tile %d; give a seam once, or alike from both sides"
            .formatted(other.name, tile));
  }

  private static Box box(List<Integer> range) {
    Box box = Box.of(1, 1, 1);
    int count = range.size() / 2;
    for (Axis axis : List.of(Axis.values()).subList(0, count)) {
      int first = range.get(axis.index());
      int last = range.get(count + axis.index());
      box =
          box.with(
              axis, Math.max(0, Math.min(first, last)) - 1, Math.max(0, Math.max(first, last)));
    }
    return box;
  }

  private static Direction side(Box vertices, Box cells, List<Axis> axes, String name) {
    List<Axis> flat = axes.stream().filter(axis -> vertices.size(axis) == 1).toList();
    require(
        flat.size() == 1
            && axes.stream()
                .allMatch(a -> vertices.begin(a) >= 0 && vertices.end(a) <= cells.end(a) + 1)
            && vertices.begin(flat.getFirst()) % cells.end(flat.getFirst()) == 0,
        name,
        "has a range that is no part of a side of its tile; count vertices from 1 to one more than the cells");
    return new Direction(flat.getFirst(), vertices.begin(flat.getFirst()) == 0);
  }

  private static void require(boolean holds, String name, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(name + " " + otherwise);
    }
  }
}
