package gcl.stencil.internal.graph;

/** What a node does. Arithmetic has Java's meaning, and all its operands have one type. */
public enum Op {
  /** A number, or an object that is always the same. */
  CONSTANT,
  /** The loop's index along an axis. */
  INDEX,
  /** What an {@link Input} finds in the user's objects at the start of each run. */
  INPUT,
  /** What a {@link Cell} holds before the body writes it. */
  LOAD,
  /**
   * What a neighbour's {@link Cell} holds on a sparse grid. Its operand, once it is lowered, is
   * that neighbour's local index.
   */
  GATHER,
  /** Whether the cell at a {@link Neighbour} is active. It is lowered to a test of an index. */
  IS_ACTIVE,
  /** An element of a table. The operands are the table and an index for each of its dimensions. */
  LOOKUP,
  /** Writes its operand to a {@link Cell}. */
  STORE,
  /** Hands its operand to a reduction. */
  TERM,
  ADD,
  SUB,
  MUL,
  DIV,
  REM,
  NEG,
  ABS,
  MIN,
  MAX,
  SQRT,
  FMA,
  AND,
  OR,
  XOR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SHIFT_RIGHT_UNSIGNED,
  /** A cast to the node's type. */
  CONVERT,
  LESS,
  LESS_OR_EQUAL,
  EQUAL,
  NOT,
  /** The second operand if the first is true, and otherwise the third. */
  SELECT,
  /** A pure static method of the JDK, such as {@code Math.exp}. */
  CALL;

  public boolean isComparison() {
    return this == LESS || this == LESS_OR_EQUAL || this == EQUAL;
  }

  public boolean isCommutative() {
    return switch (this) {
      case ADD, MUL, MIN, MAX, AND, OR, XOR, EQUAL -> true;
      default -> false;
    };
  }
}
