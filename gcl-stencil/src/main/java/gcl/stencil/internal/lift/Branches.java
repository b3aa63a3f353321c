package gcl.stencil.internal.lift;

import gcl.stencil.internal.graph.Graph;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Type;
import gcl.stencil.internal.lift.SymbolicValue.Choice;
import gcl.stencil.internal.lift.SymbolicValue.Comparison;
import gcl.stencil.internal.lift.SymbolicValue.LocalArray;
import gcl.stencil.internal.lift.SymbolicValue.LocalObject;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import java.lang.classfile.Opcode;

/** Works out at which cells a branch is taken. */
final class Branches {
  private final Lifting lifting;
  private final Graph graph;
  private final Conditions conditions;

  Branches(Lifting lifting) {
    this.lifting = lifting;
    this.graph = lifting.graph;
    this.conditions = lifting.conditions;
  }

  /** Pops the operands of a branch, and returns where it jumps. */
  Condition of(Opcode opcode, Frame frame) {
    return switch (opcode) {
      case GOTO, GOTO_W -> Condition.ALWAYS;
      case IFNULL -> same(frame.pop(), new NodeValue(graph.object(null)));
      case IFNONNULL -> conditions.not(of(Opcode.IFNULL, frame));
      case IF_ACMPEQ -> same(frame.pop(), frame.pop());
      case IF_ACMPNE -> conditions.not(of(Opcode.IF_ACMPEQ, frame));
      case IFEQ, IFNE, IFLT, IFLE, IFGT, IFGE -> {
        SymbolicValue operand = frame.pop();
        yield of(
            opcode,
            operand instanceof Comparison pair
                ? pair
                : new Comparison(lifting.number(operand), graph.literal(0), false));
      }
      default -> {
        Node right = lifting.number(frame.pop());
        yield of(opcode, new Comparison(lifting.number(frame.pop()), right, false));
      }
    };
  }

  /**
   * Returns where a comparison is true. One of an index is settled by splitting the region. One of
   * uniform whole numbers is settled by pinning its outcome, which unrolls a loop. One of floating
   * numbers that can change is left to the loop, as those change all the time.
   */
  Condition compare(Op op, Node left, Node right) {
    Node test = graph.apply(op, left, right);
    if (test.isFixed()
        || (test.isUniform()
            && !left.type().isFloating()
            && test.op().isComparison()
            && !test.operand(0).type().isFloating())) {
      return graph.pin(test) != 0 ? Condition.ALWAYS : Condition.NEVER;
    }
    return conditions.of(lifting.indices.decide(op, left, right).map(graph::truth).orElse(test));
  }

  private Condition of(Opcode opcode, Comparison pair) {
    Node left = pair.left();
    Node right = pair.right();
    boolean nanIsGreater = pair.nanIsGreater();
    return switch (opcode) {
      case IFEQ, IF_ICMPEQ -> compare(Op.EQUAL, left, right);
      case IFNE, IF_ICMPNE -> conditions.not(compare(Op.EQUAL, left, right));
      case IFLT, IF_ICMPLT -> less(left, right, nanIsGreater);
      case IFGE, IF_ICMPGE -> conditions.not(less(left, right, nanIsGreater));
      case IFGT, IF_ICMPGT -> less(right, left, !nanIsGreater);
      default -> conditions.not(less(right, left, !nanIsGreater));
    };
  }

  private Condition less(Node one, Node other, boolean falseForNan) {
    return falseForNan || !one.type().isFloating()
        ? compare(Op.LESS, one, other)
        : conditions.not(compare(Op.LESS_OR_EQUAL, other, one));
  }

  private Condition same(SymbolicValue one, SymbolicValue other) {
    if (one instanceof Choice(Condition test, SymbolicValue yes, SymbolicValue no)) {
      return conditions.or(
          conditions.and(test, same(yes, other)),
          conditions.and(conditions.not(test), same(no, other)));
    }
    if (other instanceof Choice) {
      return same(other, one);
    }
    if (one instanceof NodeValue(Node a)
        && other instanceof NodeValue(Node b)
        && a.type() == Type.OBJECT
        && b.type() == Type.OBJECT) {
      return compare(Op.EQUAL, a, b);
    }
    if (!hasIdentity(one) || !hasIdentity(other)) {
      throw lifting.refusal(
          "compares boxed numbers, lambdas or rows of a table by identity; compare their values");
    }
    return one.equals(other) ? Condition.ALWAYS : Condition.NEVER;
  }

  private static boolean hasIdentity(SymbolicValue value) {
    return value instanceof LocalObject
        || value instanceof LocalArray
        || (value instanceof NodeValue(Node node) && node.type() == Type.OBJECT);
  }
}
