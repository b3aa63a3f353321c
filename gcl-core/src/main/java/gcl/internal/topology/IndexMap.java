package gcl.internal.topology;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import java.util.ArrayList;
import java.util.List;

/**
 * A map of indices that permutes the axes, reverses some of them and shifts.
 *
 * @param terms what becomes of the index in x, in y and in z
 */
public record IndexMap(List<Term> terms) {
  /** Leaves every index as it is. */
  public static final IndexMap IDENTITY =
      new IndexMap(
          Direction.ascending(List.of(Axis.values())).stream()
              .map(way -> new Term(way, 0))
              .toList());

  /**
   * Takes an index {@code i} to {@code shift + i} on the direction's axis, or to {@code shift - i}
   * if the direction is descending.
   */
  public record Term(Direction direction, int shift) {
    private int apply(int index) {
      return direction.descending() ? shift - index : shift + index;
    }
  }

  /** Returns this map with another term for one axis. */
  public IndexMap with(Axis axis, Direction direction, int shift) {
    List<Term> changed = new ArrayList<>(terms);
    changed.set(axis.index(), new Term(direction, shift));
    return new IndexMap(List.copyOf(changed));
  }

  /** Returns the map that adds {@code shift} to the index on one axis. */
  public static IndexMap shift(Axis axis, int shift) {
    return IDENTITY.with(axis, new Direction(axis, false), shift);
  }

  /** Returns the images of a box's points, of which it has at least one. */
  public Box apply(Box box) {
    Box image = box;
    for (Axis axis : Axis.values()) {
      Term term = terms.get(axis.index());
      int first = term.apply(box.begin(axis));
      int last = term.apply(box.end(axis) - 1);
      image = image.with(term.direction.axis(), Math.min(first, last), Math.max(first, last) + 1);
    }
    return image;
  }

  /** Returns the way that a point's image moves while the point moves this way. */
  public Direction apply(Direction way) {
    Direction image = terms.get(way.axis().index()).direction;
    return new Direction(image.axis(), image.descending() != way.descending());
  }

  /** Returns the map that applies this one and then {@code next}. */
  public IndexMap andThen(IndexMap next) {
    List<Term> joined = new ArrayList<>();
    for (Term term : terms) {
      Term second = next.terms.get(term.direction.axis().index());
      joined.add(new Term(next.apply(term.direction), second.apply(term.shift)));
    }
    return new IndexMap(joined);
  }

  /** Returns the map that undoes this one. */
  public IndexMap inverse() {
    IndexMap inverse = IDENTITY;
    for (Axis axis : Axis.values()) {
      Term term = terms.get(axis.index());
      boolean descending = term.direction.descending();
      inverse =
          inverse.with(
              term.direction.axis(),
              new Direction(axis, descending),
              descending ? term.shift : -term.shift);
    }
    return inverse;
  }
}
