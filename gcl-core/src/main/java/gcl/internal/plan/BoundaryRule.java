package gcl.internal.plan;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a value beyond a wall follows from one on the inner side, its source. */
public record BoundaryRule(Kind kind, double value, @Nullable Formula formula) {
  /** What a rule does with its source {@code s}. */
  public enum Kind {
    /** Ignores it and gives {@code value}. */
    FIXED,
    /** Gives {@code s + value}, where the source is the outermost point of the domain. */
    GRADIENT,
    /** Gives the mirror image {@code s}, bit for bit. */
    EVEN,
    /** Gives {@code 2 * value - s}, where the source is the mirror image. */
    ODD,
    /** Passes the mirror image to the user's function. */
    FORMULA
  }

  /** A user's function of a position and a source. */
  public interface Formula {
    double at(int i, int j, int k, double source);
  }

  /** Returns a rule that needs no function. */
  public static BoundaryRule of(Kind kind, double value) {
    return new BoundaryRule(kind, value, null);
  }

  /** Calls the function of a {@link Kind#FORMULA}. */
  public double call(int i, int j, int k, double source) {
    return Objects.requireNonNull(formula).at(i, j, k, source);
  }

  /** Returns the one number that the arithmetic takes. */
  public double operand() {
    return kind == Kind.ODD ? 2 * value : value;
  }

  /** Returns whether the rule says what a point on the wall itself holds. */
  boolean bindsWall() {
    return kind != Kind.GRADIENT && kind != Kind.EVEN;
  }

  /** Returns the rule for a point on the wall, which is its own source. */
  BoundaryRule onWall() {
    return kind == Kind.ODD ? of(Kind.FIXED, value) : this;
  }

  /** Returns the rule for a ghost whose index is {@code distance} above its source's. */
  BoundaryRule over(int distance) {
    if (kind != Kind.GRADIENT) {
      return this;
    }
    return value == 0 ? of(Kind.EVEN, 0) : of(kind, value * distance);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case FIXED -> "fixed(" + value + ")";
      case GRADIENT -> "gradient(" + value + ")";
      case EVEN -> "even";
      case ODD -> value == 0 ? "odd" : "odd(" + value + ")";
      case FORMULA -> "a function";
    };
  }
}
