package gcl.internal.topology;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Points;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The topology of a field on joined tiles, without the ghosts that lie diagonally beyond a tile.
 *
 * <p>A staggered point on a side lies on two tiles, and on an edge or a corner on more. Its
 * original is one on a wall, which the boundary sets; else that on the fewest upper sides, and then
 * on the lowest tile. So a tile of the cubed sphere owns its western and southern lines, as a
 * periodic axis owns its first face.
 */
public final class TileSeams implements Topology {
  private final List<Box> tiles;
  private final Map<Integer, List<Interface>> interfaces;
  private final List<Axis> axes;
  private final Points points;
  private final Map<Lattice, List<Seam>> known = new HashMap<>();

  /**
   * Describes a field that every interface {@linkplain #requireFit fits}.
   *
   * @param tiles the cells of each
   * @param interfaces from both sides, by their tiles
   */
  public TileSeams(
      List<Box> tiles, Map<Integer, List<Interface>> interfaces, List<Axis> axes, Points points) {
    this.tiles = tiles;
    this.interfaces = interfaces;
    this.axes = axes;
    this.points = points;
  }

  /** Throws if a seam leads out of a field's axes or levels. */
  public static void requireFit(Interface seam, Box cells, List<Axis> axes, Points points) {
    for (Axis axis : Axis.values()) {
      boolean isWhole = seam.faces().size(axis) == cells.size(axis);
      if (!axes.contains(axis)
          && axis != seam.side().axis()
          && axes.contains(seam.side().axis())
          && (!isWhole || axes.contains(seam.map().apply(axis).axis()))) {
        throw new IllegalArgumentException(
            "lacks the axis %s, which %s turns or covers in part; give it that axis"
                .formatted(axis, seam.name()));
      }
    }
    if (points.levels().isPresent()
        && (seam.side().axis() == Axis.Z
            || seam.faces().size(Axis.Z) != cells.size(Axis.Z)
            || !seam.map().z().equals(IndexMap.IDENTITY.z()))) {
      throw new IllegalArgumentException(
          "has levels of its own, which %s does not join one to one; leave out levels()"
              .formatted(seam.name()));
    }
  }

  @Override
  public List<Lattice> lattices() {
    return IntStream.range(0, tiles.size())
        .mapToObj(tile -> new Lattice(tile, points.staggered()))
        .toList();
  }

  @Override
  public Box domain(Lattice lattice) {
    Box cells = tiles.get(lattice.tile());
    Box domain = cells.with(Axis.Z, 0, points.levels().orElse(cells.z1()));
    for (Axis axis : lattice.staggered()) {
      domain = domain.with(axis, 0, domain.end(axis) + 1);
    }
    return CartesianPartition.onAxes(domain, axes);
  }

  @Override
  public List<Seam> seams(Lattice lattice) {
    return known.computeIfAbsent(
        lattice,
        _ ->
            Stream.concat(
                    duplicates(lattice).stream(), sides(lattice).map(side -> beyond(lattice, side)))
                .toList());
  }

  /** Returns a lattice's interfaces, but for those across an axis that the field lacks. */
  Stream<Interface> sides(Lattice lattice) {
    return interfaces.getOrDefault(lattice.tile(), List.of()).stream()
        .filter(each -> axes.contains(each.side().axis()));
  }

  /** Returns the seam of all the ghosts straight beyond an interface. */
  Seam beyond(Lattice lattice, Interface side) {
    Axis normal = side.side().axis();
    int begin = side.side().descending() ? -BEYOND : domain(lattice).end(normal);
    return seam(lattice, side, begin, begin + BEYOND);
  }

  private List<Seam> onSides(Lattice lattice) {
    return sides(lattice)
        .filter(side -> lattice.staggered().contains(side.side().axis()))
        .map(
            side -> {
              int face = side.vertices().begin(side.side().axis());
              return seam(lattice, side, face, face + 1);
            })
        .toList();
  }

  /** Returns the seam of the lines from {@code begin} up to {@code end} across an interface. */
  private Seam seam(Lattice lattice, Interface side, int begin, int end) {
    Box box = domain(lattice);
    IndexMap map = IndexMap.IDENTITY;
    Set<Axis> staggered = new HashSet<>();
    for (Axis axis : axes) {
      IndexMap.Term term = side.map().of(axis);
      boolean isStaggered = lattice.staggered().contains(axis);
      if (isStaggered) {
        staggered.add(term.direction().axis());
      }
      // A cell lies above its vertex, and so below it where the axis is reversed.
      int below = term.direction().descending() && !isStaggered ? 1 : 0;
      map = map.with(axis, new IndexMap.Term(term.direction(), term.shift() - below));
      if (axis != Axis.Z || points.levels().isEmpty()) {
        box =
            box.with(
                axis,
                side.vertices().begin(axis),
                side.vertices().end(axis) - (isStaggered ? 0 : 1));
      }
    }
    return new Seam(
        box.with(side.side().axis(), begin, end),
        new Lattice(side.donor(), staggered),
        map,
        side.map().withoutShift());
  }

  /** Returns a seam straight to its original for each point of a lattice that is a duplicate. */
  private List<Seam> duplicates(Lattice lattice) {
    List<Box> shared = List.of();
    for (Seam side : onSides(lattice)) {
      shared =
          Stream.concat(
                  shared.stream().flatMap(box -> box.without(side.box()).stream()),
                  Stream.of(side.box()))
              .toList();
    }
    List<Seam> duplicates = new ArrayList<>();
    for (Deque<Box> open = new ArrayDeque<>(shared); !open.isEmpty(); ) {
      Box box = open.pop();
      List<Seam> images = new ArrayList<>(List.of(Seam.identity(lattice, box)));
      Box alike = findImages(images);
      if (alike.equals(box)) {
        Seam original = Collections.min(images, byOwnership());
        if (!original.equals(images.getFirst())) {
          duplicates.add(original);
        }
      } else {
        open.addAll(box.without(alike));
        open.add(alike);
      }
    }
    return duplicates;
  }

  /**
   * Adds all places of a box's points to the one that is given, and returns the box. If only a part
   * of it lies on some side, it gives up and returns that part.
   */
  private Box findImages(List<Seam> images) {
    Box box = images.getFirst().box();
    for (int n = 0; n < images.size(); n++) {
      Seam image = images.get(n);
      List<Seam> sides = onSides(image.lattice());
      Optional<Box> part =
          Stream.of(
                  sides.stream().map(Seam::box),
                  upperSides(image.lattice()),
                  walls(image.lattice()))
              .flatMap(boxes -> boxes)
              .flatMap(side -> image.from(side).stream())
              .map(Seam::box)
              .filter(some -> !some.equals(box))
              .findFirst();
      if (part.isPresent()) {
        return part.get();
      }
      for (Seam side : sides) {
        Seam next = image.andThen(side);
        if (image.from(side.box()).isPresent()
            && images.stream()
                .noneMatch(
                    seen ->
                        seen.lattice().equals(next.lattice())
                            && seen.source().equals(next.source()))) {
          images.add(next);
        }
      }
    }
    return box;
  }

  private Comparator<Seam> byOwnership() {
    return Comparator.<Seam, Boolean>comparing(
            image -> walls(image.lattice()).allMatch(wall -> image.from(wall).isEmpty()))
        .thenComparingLong(
            image ->
                upperSides(image.lattice()).filter(side -> image.from(side).isPresent()).count())
        .thenComparingInt(image -> image.lattice().tile())
        .thenComparing(image -> new TreeSet<>(image.lattice().staggered()).toString())
        .thenComparingInt(image -> image.source().z0())
        .thenComparingInt(image -> image.source().y0())
        .thenComparingInt(image -> image.source().x0());
  }

  /** Returns a lattice's points on the sides that have no seam. */
  private Stream<Box> walls(Lattice lattice) {
    Box domain = domain(lattice);
    return axes.stream()
        .filter(lattice.staggered()::contains)
        .flatMap(axis -> Stream.of(new Direction(axis, true), new Direction(axis, false)))
        .filter(way -> sides(lattice).map(Interface::side).noneMatch(way::equals))
        .map(
            way -> {
              int line = way.descending() ? 0 : domain.end(way.axis()) - 1;
              return domain.with(way.axis(), line, line + 1);
            });
  }

  private Stream<Box> upperSides(Lattice lattice) {
    Box domain = domain(lattice);
    return axes.stream()
        .filter(lattice.staggered()::contains)
        .map(axis -> domain.with(axis, domain.end(axis) - 1, domain.end(axis)));
  }
}
