package gcl.stencil.random;

import gcl.grid.Boundary;

/** The kinds of boundary, with values that suit every type. */
enum Wall {
  ZERO_GRADIENT,
  GRADIENT,
  EVEN,
  ODD,
  FIXED,
  FUNCTION;

  /** Returns whether an exchange also sets a staggered field's points on the wall. */
  boolean setsPoints() {
    return this == ODD || this == FIXED || this == FUNCTION;
  }

  Boundary boundary() {
    return switch (this) {
      case ZERO_GRADIENT -> Boundary.zeroGradient();
      case GRADIENT -> Boundary.gradient(2);
      case EVEN -> Boundary.even();
      case ODD -> Boundary.odd(1);
      case FIXED -> Boundary.fixed(3);
      case FUNCTION ->
          Boundary.of((i, j, k, mirror) -> (i + 2 * j + 3 * k + (mirror > 0 ? 1 : 0)) & 7);
    };
  }
}
