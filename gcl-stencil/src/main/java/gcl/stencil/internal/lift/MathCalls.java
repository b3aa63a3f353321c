package gcl.stencil.internal.lift;

import gcl.stencil.internal.graph.Graph;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Type;
import gcl.stencil.internal.graph.UniformArithmetic;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lifts the pure methods of {@code Math} and the number classes. */
final class MathCalls {
  private static final Set<Class<?>> WRAPPERS =
      Set.of(
          Number.class,
          Double.class,
          Float.class,
          Long.class,
          Integer.class,
          Short.class,
          Byte.class,
          Boolean.class,
          Character.class);

  private final Lifting lifting;
  private final Graph graph;

  MathCalls(Lifting lifting) {
    this.lifting = lifting;
    this.graph = lifting.graph;
  }

  static boolean isWrapper(Class<?> type) {
    return WRAPPERS.contains(type);
  }

  /** Returns whether a method gives a number from one to three numbers, and does nothing else. */
  static boolean isPure(Method method) {
    Class<?> owner = method.getDeclaringClass();
    return (owner == Math.class || owner == StrictMath.class || isWrapper(owner))
        && takesNumbers(method)
        && method.getReturnType().isPrimitive();
  }

  static boolean isBoxing(Method method) {
    return isWrapper(method.getDeclaringClass())
        && method.getName().equals("valueOf")
        && takesNumbers(method);
  }

  /** Returns the operations that give a method's very bits, or else a call of it. */
  SymbolicValue lift(Method method, List<SymbolicValue> arguments) {
    List<Node> numbers = arguments.stream().map(lifting::number).toList();
    Node[] all = numbers.toArray(Node[]::new);
    Node first = numbers.getFirst();
    Node last = numbers.getLast();
    Node simple =
        switch (method.getName()) {
          case "abs" -> graph.apply(Op.ABS, all);
          case "sqrt" -> graph.apply(Op.SQRT, all);
          case "min" -> graph.apply(Op.MIN, all);
          case "max" -> graph.apply(Op.MAX, all);
          case "fma" -> graph.apply(Op.FMA, all);
          case "isNaN" ->
              graph.select(graph.apply(Op.EQUAL, first, first), graph.literal(0), graph.literal(1));
          case "toUnsignedInt" ->
              graph.apply(
                  Op.AND,
                  first,
                  graph.literal(method.getDeclaringClass() == Byte.class ? 0xff : 0xffff));
          case "pow" ->
              last.isLiteral() && UniformArithmetic.real(Type.DOUBLE, last.bits()) == 2
                  ? graph.apply(Op.MUL, first, first)
                  : null;
          case "floorDiv" ->
              dividesByPowerOfTwo(first, last)
                  ? graph.apply(
                      Op.SHIFT_RIGHT, first, graph.literal(Long.numberOfTrailingZeros(last.bits())))
                  : null;
          case "floorMod" ->
              dividesByPowerOfTwo(first, last)
                  ? graph.apply(Op.AND, first, graph.literal((int) last.bits() - 1))
                  : null;
          case "clamp" -> clamp(first, numbers.get(1), last);
          default -> null;
        };
    return new NodeValue(simple != null ? simple : graph.call(method, numbers, lifting.guard()));
  }

  /** Bounds that are in order cannot make it throw. */
  private @Nullable Node clamp(Node value, Node least, Node greatest) {
    if (!least.isUniform()
        || !greatest.isUniform()
        || graph.pin(
                graph.apply(
                    least.type().isFloating() ? Op.LESS : Op.LESS_OR_EQUAL, least, greatest))
            == 0) {
      return null;
    }
    Node narrow =
        value.op() == Op.CONVERT && value.operand(0).type() == Type.INT && least.type() == Type.INT
            ? value.operand(0)
            : value;
    return narrow.type() == least.type()
        ? graph.apply(Op.MIN, graph.apply(Op.MAX, narrow, least), greatest)
        : null;
  }

  private static boolean dividesByPowerOfTwo(Node dividend, Node divisor) {
    return dividend.type() == Type.INT && divisor.isLiteral() && Long.bitCount(divisor.bits()) == 1;
  }

  private static boolean takesNumbers(Method method) {
    return Modifier.isStatic(method.getModifiers())
        && method.getParameterCount() > 0
        && Stream.of(method.getParameterTypes()).allMatch(Class::isPrimitive);
  }
}
