package gcl.grid;

import gcl.internal.plan.BoundaryRule;
import gcl.internal.plan.BoundaryRule.Kind;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What lies beyond one side of a field's domain: see {@link FieldSpec#boundary}. Each exchange of
 * the field fills the ghosts there, to the depth that it fills any others.
 *
 * <p>The wall lies between the outermost cell and the first ghost. A field that is staggered across
 * it has points on the wall itself, which are their own mirror images. {@link #fixed}, {@link #odd}
 * and {@link #of} set those too, at the start of each exchange; the others leave them to the
 * solver.
 */
public final class Boundary {
  /** A user's rule for a boundary. */
  @FunctionalInterface
  public interface Formula {
    /**
     * Returns the value of a point on the wall or beyond it. This runs on the rank's own thread,
     * inside the exchange. It may read fields, and any other call of the library throws.
     *
     * @param i with {@code j} and {@code k}, the point's global indices; on a periodic axis with no
     *     shift, those of its image in the domain
     * @param mirror the value at the point's mirror image
     */
    double at(int i, int j, int k, double mirror);
  }

  /** None, one for all components, or one for each. */
  final List<BoundaryRule> rules;

  private Boundary(List<BoundaryRule> rules) {
    this.rules = rules;
  }

  /** Leaves the ghosts to the solver, as for a field with no boundary. */
  public static Boundary none() {
    return new Boundary(List.of());
  }

  /**
   * Gives every ghost this value. To hold a cell-centred field at a value on the wall itself, half
   * a cell further in, use {@link #odd(double)}.
   */
  public static Boundary fixed(double value) {
    return of(Kind.FIXED, value);
  }

  /** Gives every ghost the value of the outermost point. */
  public static Boundary zeroGradient() {
    return gradient(0);
  }

  /**
   * Continues from the outermost point in a straight line.
   *
   * @param perCell the rise from one index to the next higher one, on either side of the domain
   */
  public static Boundary gradient(double perCell) {
    return of(Kind.GRADIENT, perCell);
  }

  /** Gives every ghost the value of its mirror image. */
  public static Boundary even() {
    return of(Kind.EVEN, 0);
  }

  /** Gives every ghost the negative of its mirror image, so that the wall is at 0. */
  public static Boundary odd() {
    return odd(0);
  }

  /** Gives every ghost {@code 2 * onWall} less its mirror image. */
  public static Boundary odd(double onWall) {
    return of(Kind.ODD, onWall);
  }

  /**
   * Gives every ghost what a function returns, cast to the field's type. The function is asked anew
   * in each exchange, so it may follow the time. It cannot serve a field on a device.
   */
  public static Boundary of(Formula formula) {
    var calling = new Calling(Objects.requireNonNull(formula));
    return new Boundary(List.of(new BoundaryRule(Kind.FORMULA, 0, calling)));
  }

  /**
   * Gives each component a boundary of its own. A velocity at a wall across x, along which it
   * slips, has {@code perComponent(odd(), even(), even())}.
   */
  public static Boundary perComponent(Boundary... each) {
    if (each.length == 0 || Stream.of(each).anyMatch(one -> one.rules.size() != 1)) {
      throw new IllegalArgumentException(
          "components cannot have the boundaries %s; give each one plain boundary other than none()"
              .formatted(List.of(each)));
    }
    return new Boundary(Stream.of(each).map(one -> one.rules.getFirst()).toList());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Boundary that && rules.equals(that.rules);
  }

  @Override
  public int hashCode() {
    return rules.hashCode();
  }

  @Override
  public String toString() {
    return rules.isEmpty() ? "none" : (rules.size() == 1 ? rules.getFirst() : rules).toString();
  }

  private static Boundary of(Kind kind, double value) {
    return new Boundary(List.of(BoundaryRule.of(kind, value)));
  }

  /** As a record it equals any other that calls the same function. */
  private record Calling(Formula formula) implements BoundaryRule.Formula {
    @Override
    public double at(int i, int j, int k, double source) {
      return formula.at(i, j, k, source);
    }
  }
}
