package gcl.internal.topology;

import gcl.geometry.Axis;
import gcl.geometry.Box;

/** A map of indices that permutes the axes, reverses some of them and shifts. */
public record IndexMap(Term x, Term y, Term z) {
  /** Leaves every index as it is. */
  public static final IndexMap IDENTITY =
      new IndexMap(Term.shift(Axis.X, 0), Term.shift(Axis.Y, 0), Term.shift(Axis.Z, 0));

  /**
   * What becomes of an index {@code i}: it is {@code shift + i} on the direction's axis, or {@code
   * shift - i} if the direction is descending.
   */
  public record Term(Direction direction, int shift) {
    private static Term shift(Axis axis, int shift) {
      return new Term(new Direction(axis, false), shift);
    }

    private int apply(int index) {
      return direction.descending() ? shift - index : shift + index;
    }
  }

  /** Returns the map that adds {@code shift} to the index on one axis. */
  public static IndexMap shift(Axis axis, int shift) {
    return IDENTITY.with(axis, Term.shift(axis, shift));
  }

  /** Returns this map with another term for one axis. */
  public IndexMap with(Axis axis, Term term) {
    return new IndexMap(
        axis == Axis.X ? term : x, axis == Axis.Y ? term : y, axis == Axis.Z ? term : z);
  }

  /** Returns this map with one that takes an index {@code i} on an axis to {@code shift - i}. */
  public IndexMap reversing(Axis axis, int shift) {
    return with(axis, new Term(new Direction(axis, true), shift));
  }

  /** Returns the map that turns the axes alike, about the index 0. */
  public IndexMap withoutShift() {
    return new IndexMap(
        new Term(x.direction, 0), new Term(y.direction, 0), new Term(z.direction, 0));
  }

  /** Returns the way that a point's image moves while the point moves up an axis. */
  public Direction apply(Axis axis) {
    return of(axis).direction;
  }

  /** Returns the images of a box's points, of which it has at least one. */
  public Box apply(Box box) {
    Box image = box;
    for (Axis axis : Axis.values()) {
      Term term = of(axis);
      int first = term.apply(box.begin(axis));
      int last = term.apply(box.end(axis) - 1);
      image = image.with(term.direction.axis(), Math.min(first, last), Math.max(first, last) + 1);
    }
    return image;
  }

  /** Returns the way that a point's image moves while the point moves this way. */
  public Direction apply(Direction way) {
    Direction image = of(way.axis()).direction;
    return way.descending() ? new Direction(image.axis(), !image.descending()) : image;
  }

  /** Returns the map that applies this one and then {@code next}. */
  public IndexMap andThen(IndexMap next) {
    return next.equals(IDENTITY) ? this : new IndexMap(next.after(x), next.after(y), next.after(z));
  }

  /** Returns the map that undoes this one. */
  public IndexMap inverse() {
    IndexMap inverse = IDENTITY;
    for (Axis axis : Axis.values()) {
      Term term = of(axis);
      boolean descending = term.direction.descending();
      inverse =
          inverse.with(
              term.direction.axis(),
              new Term(new Direction(axis, descending), descending ? term.shift : -term.shift));
    }
    return inverse;
  }

  /** Returns what becomes of the index on an axis. */
  Term of(Axis axis) {
    return axis == Axis.X ? x : axis == Axis.Y ? y : z;
  }

  /** Keeps a term that stays the same, since a wide halo has a map for each of its many pieces. */
  private Term after(Term first) {
    var both = new Term(apply(first.direction), of(first.direction.axis()).apply(first.shift));
    return both.equals(first) ? first : both;
  }
}
