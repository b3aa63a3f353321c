package gcl.stencil.internal.lift;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Type;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Turns nodes into {@link Index}es, and settles the tests of an index within one box. */
final class Indices {
  static final String ON_DATA =
      "has an index that depends on data; read all candidates, and choose among their values";

  /** A grid has at most 2^30 cells along an axis, so an index plus such an offset cannot wrap. */
  private static final int LARGEST_OFFSET = 1 << 29;

  private static final int LARGEST_SHIFT = 16;

  /** No index that a person writes nests deeper. */
  private static final int DEEPEST = 12;

  /**
   * Says that a test turns out one way below an index, and may turn out otherwise from there on.
   */
  static final class Cut extends RuntimeException {
    private static final long serialVersionUID = 1;

    final Axis axis;
    final int at;

    Cut(Axis axis, int at) {
      super(null, null, false, false);
      this.axis = axis;
      this.at = at;
    }
  }

  private final Lifting lifting;
  private final Box box;
  private final boolean maySplit;

  Indices(Lifting lifting, Box box, boolean maySplit) {
    this.lifting = lifting;
    this.box = box;
    this.maySplit = maySplit;
  }

  /** Returns an index into a field. The numbers in it are pinned. */
  Index of(SymbolicValue value) {
    Node node = lifting.number(value);
    if (node.dependsOnData()) {
      throw lifting.refusal(ON_DATA);
    }
    return parse(node, true, 0)
        .orElseThrow(
            () ->
                lifting.refusal(
                    "has an index that is not like i + 1, 2 * i or i >> 1; read a neighbour at a constant distance, and let the halo wrap around"));
  }

  /** Returns an index, if it is one whose numbers are {@linkplain Node#isFixed fixed}. */
  Optional<Index> ofFixed(Node node) {
    return node.type() == Type.INT && !node.dependsOnData()
        ? parse(node, false, 0)
        : Optional.empty();
  }

  /**
   * Returns the outcome of a comparison in the whole box, or empty if it is no test of one index.
   *
   * @throws Cut if the box has both outcomes
   */
  Optional<Boolean> decide(Op op, Node left, Node right) {
    return ofFixed(left).flatMap(a -> ofFixed(right).flatMap(b -> decide(op, a, b)));
  }

  private Optional<Boolean> decide(Op op, Index a, Index b) {
    if (a.isConstant() == b.isConstant()
        || Math.abs(a.scale() + b.scale()) != 1
        || a.shift() + b.shift() != 0) {
      return Optional.empty();
    }
    Axis axis = a.isConstant() ? b.axis() : a.axis();
    int meeting = (b.offset() - a.offset()) * (a.scale() - b.scale());
    IntPredicate holds =
        n ->
            op == Op.EQUAL
                ? a.at(n) == b.at(n)
                : op == Op.LESS ? a.at(n) < b.at(n) : a.at(n) <= b.at(n);
    for (int at = meeting; at <= meeting + 1; at++) {
      if (at > box.begin(axis) && at < box.end(axis) && holds.test(at - 1) != holds.test(at)) {
        if (maySplit) {
          throw new Cut(axis, at);
        }
        return Optional.empty();
      }
    }
    return Optional.of(holds.test(box.begin(axis)));
  }

  private Optional<Index> parse(Node node, boolean ofField, int depth) {
    if (depth > DEEPEST) {
      return Optional.empty();
    }
    if (node.isUniform()) {
      return ofField || node.isFixed()
          ? index(Axis.X, 0, lifting.graph.pin(node), 0)
          : Optional.empty();
    }
    return switch (node.op()) {
      case INDEX -> Optional.of(Index.of(node.axis()));
      case NEG -> parse(node.operand(0), ofField, depth + 1).flatMap(a -> times(a, -1));
      case ADD, SUB, MUL, SHIFT_LEFT, SHIFT_RIGHT -> parseBinary(node, ofField, depth);
      case DIV, MIN, MAX -> ofField ? parseBinary(node, true, depth) : Optional.empty();
      default -> Optional.empty();
    };
  }

  private Optional<Index> parseBinary(Node node, boolean ofField, int depth) {
    return parse(node.operand(0), ofField, depth + 1)
        .flatMap(
            a -> parse(node.operand(1), ofField, depth + 1).flatMap(b -> combine(node.op(), a, b)));
  }

  private Optional<Index> combine(Op op, Index a, Index b) {
    if (op == Op.MIN || op == Op.MAX) {
      return a.isConstant() && b.isConstant()
          ? Optional.of((a.offset() < b.offset()) == (op == Op.MIN) ? a : b)
          : decide(a.isConstant() ? Op.LESS : Op.LESS_OR_EQUAL, a, b)
              .map(less -> less == (op == Op.MIN) ? a : b);
    }
    if (op == Op.ADD || op == Op.SUB) {
      return op == Op.ADD ? plus(a, b) : times(b, -1).flatMap(negative -> plus(a, negative));
    }
    if (!b.isConstant()) {
      return op == Op.MUL && a.isConstant() ? times(b, a.offset()) : Optional.empty();
    }
    int by = b.offset();
    return switch (op) {
      case MUL -> times(a, by);
      case SHIFT_LEFT -> times(a, 1 << by);
      case SHIFT_RIGHT ->
          index(a.axis(), a.scale(), a.offset(), a.shift() + (by & (Integer.SIZE - 1)));
      default -> quotient(a, by);
    };
  }

  /** Java's division rounds towards zero, so it rounds a negative index up. */
  private Optional<Index> quotient(Index a, int divisor) {
    if (divisor <= 0 || Integer.bitCount(divisor) != 1) {
      return Optional.empty();
    }
    return decide(Op.LESS, a, Index.ZERO)
        .flatMap(
            negative ->
                index(
                    a.axis(),
                    a.scale(),
                    (long) a.offset() + (negative ? divisor - 1 : 0),
                    Integer.numberOfTrailingZeros(divisor)));
  }

  private static Optional<Index> plus(Index a, Index b) {
    if (b.isConstant()) {
      return index(a.axis(), a.scale(), a.offset() + ((long) b.offset() << a.shift()), a.shift());
    }
    if (a.isConstant()) {
      return plus(b, a);
    }
    return a.axis() == b.axis() && a.shift() + b.shift() == 0
        ? index(a.axis(), (long) a.scale() + b.scale(), (long) a.offset() + b.offset(), 0)
        : Optional.empty();
  }

  private static Optional<Index> times(Index a, long factor) {
    return a.shift() == 0
        ? index(a.axis(), a.scale() * factor, a.offset() * factor, 0)
        : Optional.empty();
  }

  private static Optional<Index> index(Axis axis, long scale, long offset, int shift) {
    return Math.abs(scale) <= 1 << LARGEST_SHIFT
            && Math.abs(offset) < LARGEST_OFFSET
            && shift <= LARGEST_SHIFT
        ? Optional.of(new Index(axis, (int) scale, (int) offset, shift))
        : Optional.empty();
  }
}
