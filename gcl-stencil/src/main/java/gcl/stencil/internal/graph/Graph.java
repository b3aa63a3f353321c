package gcl.stencil.internal.graph;

import gcl.geometry.Axis;
import java.lang.classfile.TypeKind;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes nodes. It shares those that are alike, folds constants, and simplifies only where no bit of
 * a result can change.
 */
public final class Graph {
  private record Key(
      Op op, Type type, @Nullable Object detail, List<Node> operands, @Nullable Node guard) {}

  private final Map<Key, Node> nodes = new HashMap<>();
  private final Uniforms uniforms = new Uniforms();

  public Uniforms uniforms() {
    return uniforms;
  }

  /** Returns a number that is encoded as {@link UniformArithmetic} describes. */
  public Node literal(Type type, long bits) {
    return node(Op.CONSTANT, type, bits, List.of(), null);
  }

  public Node literal(int value) {
    return literal(Type.INT, value);
  }

  /** Returns the value of a wrapper, such as a {@code Double}, as a constant. */
  public Node unboxed(Type type, Object wrapper) {
    return literal(type, UniformArithmetic.unbox(type, wrapper));
  }

  public Node truth(boolean value) {
    return literal(Type.BOOLEAN, UniformArithmetic.bits(value));
  }

  public Node object(@Nullable Object value) {
    return node(Op.CONSTANT, Type.OBJECT, new Uniforms.Identity(value), List.of(), null);
  }

  public Node index(Axis axis) {
    return node(Op.INDEX, Type.INT, axis, List.of(), null);
  }

  /** Returns what an input finds, given its holder and index. It throws what Java would now. */
  public Node input(Input input, Type type, Node... operands) {
    return known(node(Op.INPUT, type, input, List.of(operands), null));
  }

  public Node load(Cell cell) {
    return node(Op.LOAD, Type.of(cell.field().type()), cell, List.of(), null);
  }

  /** Returns what a sparse field holds at a neighbour, given its local index once that is known. */
  public Node gather(Cell cell, Node... index) {
    return node(Op.GATHER, Type.of(cell.field().type()), cell, List.of(index), null);
  }

  public Node isActive(Neighbour neighbour) {
    return node(Op.IS_ACTIVE, Type.BOOLEAN, neighbour, List.of(), null);
  }

  /** Returns the same operation on other values. */
  public Node rewritten(Node node, UnaryOperator<Node> values) {
    return node(
        node.op(),
        node.type(),
        node.detail(),
        node.operands().stream().map(values).toList(),
        node.guard().map(values).orElse(null));
  }

  public Node store(Cell cell, Node value) {
    return node(Op.STORE, value.type(), cell, List.of(value), null);
  }

  public Node term(Node value) {
    return node(Op.TERM, value.type(), null, List.of(value), null);
  }

  /** Returns an element of a table, which the loop reads where {@code when} is true. */
  public Node lookup(Class<?> tableClass, Type type, List<Node> tableAndIndices, Node when) {
    boolean varies = !tableAndIndices.stream().allMatch(Node::isUniform);
    return node(
        Op.LOOKUP, type, tableClass, tableAndIndices, varies && when.isLiteral() ? null : when);
  }

  /** Returns the result of a pure static method, which is called where {@code when} is true. */
  public Node call(Method method, List<Node> arguments, Node when) {
    return guarded(Op.CALL, Type.of(method.getReturnType()), method, arguments, when);
  }

  /** Returns a quotient or remainder, which is needed where {@code when} is true. */
  public Node divide(Op op, Node a, Node b, Node when) {
    if (!a.type().isFloating()) {
      return guarded(
          op, a.type(), null, List.of(a, b), b.isLiteral() && b.bits() != 0 ? truth(true) : when);
    }
    if (op == Op.DIV && b.isLiteral()) {
      double divisor = UniformArithmetic.real(b.type(), b.bits());
      int exponent = Math.getExponent(divisor);
      if (Math.abs(exponent) < Float.MAX_EXPONENT && divisor == Math.scalb(1.0, exponent)) {
        return apply(Op.MUL, a, literal(b.type(), UniformArithmetic.cast(b.type(), 1 / divisor)));
      }
    }
    return apply(op, a, b);
  }

  /** Returns arithmetic or a comparison that cannot throw. */
  public Node apply(Op op, Node... operands) {
    Node first = operands[0];
    if (operands.length == 1 && first.op() == op && (op == Op.NOT || op == Op.NEG)) {
      return first.operand(0);
    }
    if (operands.length == 2) {
      Node second = operands[1];
      if ((op == Op.ADD || op == Op.SUB) && second.op() == Op.NEG) {
        return apply(op == Op.ADD ? Op.SUB : Op.ADD, first, second.operand(0));
      }
      if (op == Op.ADD && first.op() == Op.NEG) {
        return apply(Op.SUB, second, first.operand(0));
      }
      if (op.isCommutative()
          && !second.isLiteral()
          && (first.isLiteral() || first.id() > second.id())) {
        return apply(op, second, first);
      }
      Node simpler =
          second.isLiteral() && !first.isLiteral() ? withLiteral(op, first, second) : null;
      if (simpler != null) {
        return simpler;
      }
    }
    return folded(
        node(op, op.isComparison() ? Type.BOOLEAN : first.type(), null, List.of(operands), null));
  }

  public Node convert(Node value, Type to) {
    if (value.type() == to) {
      return value;
    }
    // The root of a float, taken as a double and rounded again, is its root as a float.
    if (to == Type.FLOAT && value.op() == Op.SQRT) {
      Node square = value.operand(0);
      if (square.op() == Op.CONVERT && square.operand(0).type() == Type.FLOAT) {
        return apply(Op.SQRT, square.operand(0));
      }
    }
    return folded(node(Op.CONVERT, to, null, List.of(value), null));
  }

  /** Returns what Java's cast gives. A byte, short or char is held as an int. */
  public Node cast(Node value, TypeKind to) {
    return switch (to) {
      case BYTE, SHORT -> {
        Node unused = literal(Integer.SIZE - (to == TypeKind.BYTE ? Byte.SIZE : Short.SIZE));
        yield apply(Op.SHIFT_RIGHT, apply(Op.SHIFT_LEFT, value, unused), unused);
      }
      case CHAR -> apply(Op.AND, value, literal(Character.MAX_VALUE));
      case LONG -> convert(value, Type.LONG);
      case FLOAT -> convert(value, Type.FLOAT);
      case DOUBLE -> convert(value, Type.DOUBLE);
      default -> convert(value, Type.INT);
    };
  }

  public Node select(Node test, Node yes, Node no) {
    if (test.isLiteral() || yes.equals(no)) {
      return yes.equals(no) || test.bits() != 0 ? yes : no;
    }
    if (test.op() == Op.NOT) {
      return select(test.operand(0), no, yes);
    }
    if (yes.op() == Op.SELECT && yes.operand(0).equals(test)) {
      return select(test, yes.operand(1), no);
    }
    if (no.op() == Op.SELECT && no.operand(0).equals(test)) {
      return select(test, yes, no.operand(2));
    }
    return node(Op.SELECT, yes.type(), null, List.of(test, yes, no), null);
  }

  /** Returns a uniform number's present value, and has the graph hold only while it keeps that. */
  public long pin(Node number) {
    uniforms.pin(number);
    return uniforms.number(number);
  }

  /** Does the same for an object. */
  public @Nullable Object pinObject(Node object) {
    uniforms.pin(object);
    return uniforms.object(object);
  }

  /** Returns a constant in place of a number that has been pinned. */
  public Node known(Node node) {
    return node.type() != Type.OBJECT && uniforms.isPinned(node)
        ? literal(node.type(), uniforms.number(node))
        : node;
  }

  private @Nullable Node withLiteral(Op op, Node a, Node literal) {
    // This turns a boolean, which the JVM holds as 0 or 1, back into the test that it came from.
    if (op.isComparison()
        && a.op() == Op.SELECT
        && a.operand(1).isLiteral()
        && a.operand(2).isLiteral()) {
      boolean yes = apply(op, a.operand(1), literal).bits() != 0;
      boolean no = apply(op, a.operand(2), literal).bits() != 0;
      return yes == no ? truth(yes) : yes ? a.operand(0) : apply(Op.NOT, a.operand(0));
    }
    double value =
        a.type().isFloating()
            ? UniformArithmetic.real(a.type(), literal.bits())
            : (double) literal.bits();
    if (op == Op.MUL && Math.abs(value) == 1) {
      return value == 1 ? a : apply(Op.NEG, a);
    }
    if (a.type().isFloating()) { // a sum needs no register for the 2
      return op == Op.MUL && value == 2
          ? apply(Op.ADD, a, a)
          : op == Op.ADD && Double.compare(value, -0.0) == 0 ? a : null;
    }
    return switch (op) {
      case SUB -> apply(Op.ADD, a, apply(Op.NEG, literal));
      case ADD ->
          a.op() == Op.ADD && a.operand(1).isLiteral()
              ? apply(Op.ADD, a.operand(0), apply(Op.ADD, a.operand(1), literal))
              : value == 0 ? a : null;
      default -> null;
    };
  }

  /** A uniform operation is done before the loop, unless it throws at present. */
  private Node guarded(Op op, Type type, @Nullable Object detail, List<Node> operands, Node when) {
    if (!operands.stream().allMatch(Node::isUniform)) {
      return node(op, type, detail, operands, when.isLiteral() ? null : when);
    }
    try {
      return folded(node(op, type, detail, operands, null));
    } catch (ArithmeticException | IllegalArgumentException _) {
      return node(op, type, detail, operands, when);
    }
  }

  private Node folded(Node node) {
    return node.operands().stream().allMatch(Node::isLiteral)
        ? literal(node.type(), uniforms.number(node))
        : known(node);
  }

  private Node node(
      Op op, Type type, @Nullable Object detail, List<Node> operands, @Nullable Node guard) {
    var key = new Key(op, type, detail, operands, guard);
    Node node = nodes.get(key);
    if (node == null) {
      node = new Node(nodes.size(), op, type, detail, operands, guard);
      if (node.isUniform()) {
        uniforms.evaluate(node);
      }
      nodes.put(key, node);
    }
    return node;
  }
}
