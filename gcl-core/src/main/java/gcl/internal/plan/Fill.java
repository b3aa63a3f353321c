package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.memory.Layout;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One component of one line of points, on a wall or beyond it, that a rank sets from another line
 * of the same field or from itself. The three boxes have one size, and are one point thick.
 *
 * @param field the field's place in the exchange
 * @param from the sources
 * @param to the points that are set
 * @param at the positions that a user's function is told
 */
public record Fill(int field, int component, Box from, Box to, Box at, BoundaryRule rule) {
  /** Returns the fills that apply a rule to the points of any box, each from its own value. */
  public static List<Fill> inPlace(int field, int component, Box box, BoundaryRule rule) {
    Axis thinnest =
        Stream.of(Axis.Z, Axis.Y, Axis.X).min(Comparator.comparingInt(box::size)).orElseThrow();
    return IntStream.range(box.begin(thinnest), box.end(thinnest))
        .mapToObj(index -> box.with(thinnest, index, index + 1))
        .map(plane -> new Fill(field, component, plane, plane, plane, rule))
        .toList();
  }

  /** Returns the fill of the same points by another rule. */
  Fill with(BoundaryRule other) {
    return new Fill(field, component, from, to, at, other);
  }

  /** Returns a field's axes, fastest first, but for those with one point, which come last. */
  public List<Axis> order(List<Axis> fieldAxes) {
    return fieldAxes.stream().sorted(Comparator.comparing(axis -> to.size(axis) == 1)).toList();
  }

  /** Returns where its sources and its points lie in a field of this layout. Each is a row. */
  public StridedCopy in(Layout layout) {
    List<Axis> order = order(layout.axes());
    return new StridedCopy(
        StridedView.of(layout, from, order, Components.only(component)),
        StridedView.of(layout, to, order, Components.only(component)));
  }
}
