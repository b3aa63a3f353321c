package gcl.programs.check;

import gcl.grid.Boundary;
import java.util.List;

/**
 * The boundaries at the two ends of one axis of a field, as plain data. Each end has a rule for
 * every component, or none.
 */
record WallCase(List<WallRule> minus, List<WallRule> plus) {
  /** A function that tells every argument from the others. */
  static final Boundary.Formula FORMULA = (i, j, k, mirror) -> i + 3 * j - 7 * k - 0.5 * mirror;

  enum WallKind {
    FIXED,
    GRADIENT,
    EVEN,
    ODD,
    FUNCTION
  }

  record WallRule(WallKind kind, double value) {
    Boundary boundary() {
      return switch (kind) {
        case FIXED -> Boundary.fixed(value);
        case GRADIENT -> Boundary.gradient(value);
        case EVEN -> Boundary.even();
        case ODD -> Boundary.odd(value);
        case FUNCTION -> Boundary.of(FORMULA);
      };
    }
  }

  /** Returns the rules of one end as a solver would give them. */
  static Boundary boundary(List<WallRule> end) {
    return switch ((int) end.stream().distinct().count()) {
      case 0 -> Boundary.none();
      case 1 -> end.getFirst().boundary();
      default ->
          Boundary.perComponent(end.stream().map(WallRule::boundary).toArray(Boundary[]::new));
    };
  }

  /** Returns the lower end for an index on it or below it, and else the upper. */
  List<WallRule> end(int index) {
    return index <= 0 ? minus : plus;
  }
}
