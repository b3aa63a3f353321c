package gcl.stencil.internal.graph;

import static java.lang.invoke.MethodType.methodType;

import gcl.internal.kernel.Raw;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Does an operation on numbers that are known before the loop runs. Each number is one {@code
 * long}: a whole number is its value, a floating one its raw bits, and a test 0 or 1.
 */
public final class UniformArithmetic {
  private static final Map<Method, MethodHandle> CALLS = new ConcurrentHashMap<>();

  private UniformArithmetic() {}

  static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }

  static long bits(float value) {
    return Float.floatToRawIntBits(value);
  }

  static long bits(boolean value) {
    return value ? 1 : 0;
  }

  /** Returns a floating number of either type. */
  public static double real(Type type, long bits) {
    return type == Type.FLOAT ? toFloat(bits) : Double.longBitsToDouble(bits);
  }

  /** Encodes a wrapper's value as a type. */
  static long unbox(Type type, Object wrapper) {
    return switch (wrapper) {
      case Boolean value -> bits(value.booleanValue());
      case Character value -> convert(Type.INT, type, value.charValue());
      case Double value -> cast(type, value.doubleValue());
      case Float value -> cast(type, value.doubleValue());
      default -> convert(Type.LONG, type, ((Number) wrapper).longValue());
    };
  }

  /** Returns a node's value, given those of its operands. */
  static long evaluate(Node node, long a, long b, long c) {
    Type from = node.operand(0).type();
    return switch (node.op()) {
      case SELECT -> a != 0 ? b : c;
      case NOT -> a ^ 1;
      case CONVERT -> convert(from, node.type(), a);
      case CALL -> call(node.method(), a, b, c);
      case FMA ->
          from == Type.FLOAT
              ? bits(Math.fma(toFloat(a), toFloat(b), toFloat(c)))
              : bits(Math.fma(real(from, a), real(from, b), real(from, c)));
      default ->
          from.isFloating()
              ? floating(node.op(), from, real(from, a), real(from, b))
              : from == Type.LONG ? whole(node.op(), a, b) : narrow(node.op(), a, b);
    };
  }

  /** A double is so much wider that rounding twice gives what float arithmetic would. */
  private static long floating(Op op, Type type, double a, double b) {
    return switch (op) {
      case ADD -> cast(type, a + b);
      case SUB -> cast(type, a - b);
      case MUL -> cast(type, a * b);
      case DIV -> cast(type, a / b);
      case REM -> cast(type, a % b);
      case NEG -> cast(type, -a);
      case ABS -> cast(type, Math.abs(a));
      case MIN -> cast(type, Math.min(a, b));
      case MAX -> cast(type, Math.max(a, b));
      case SQRT -> cast(type, Math.sqrt(a));
      case LESS -> bits(a < b);
      case LESS_OR_EQUAL -> bits(a <= b);
      case EQUAL -> bits(a == b);
      default -> throw new AssertionError(op);
    };
  }

  private static long narrow(Op op, long a, long b) {
    return switch (op) {
      case SHIFT_LEFT -> (long) ((int) a << b);
      case SHIFT_RIGHT -> (long) ((int) a >> b);
      case SHIFT_RIGHT_UNSIGNED -> (long) ((int) a >>> b);
      default -> (int) whole(op, a, b);
    };
  }

  private static long whole(Op op, long a, long b) {
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case REM -> a % b;
      case NEG -> -a;
      case ABS -> a < 0 ? -a : a;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case SHIFT_LEFT -> a << b;
      case SHIFT_RIGHT -> a >> b;
      case SHIFT_RIGHT_UNSIGNED -> a >>> b;
      case LESS -> bits(a < b);
      case LESS_OR_EQUAL -> bits(a <= b);
      case EQUAL -> bits(a == b);
      default -> throw new AssertionError(op);
    };
  }

  private static long convert(Type from, Type to, long bits) {
    if (from.isFloating()) {
      return cast(to, real(from, bits));
    }
    return switch (to) {
      case DOUBLE -> bits((double) bits);
      case FLOAT -> bits((float) bits);
      case LONG -> bits;
      default -> (int) bits;
    };
  }

  /** Encodes what Java's cast of a double to a type gives. */
  static long cast(Type to, double value) {
    return switch (to) {
      case DOUBLE -> bits(value);
      case FLOAT -> bits((float) value);
      case LONG -> (long) value;
      default -> (int) value;
    };
  }

  private static float toFloat(long bits) {
    return Float.intBitsToFloat((int) bits);
  }

  private static long call(Method method, long a, long b, long c) {
    try {
      return (long) CALLS.computeIfAbsent(method, UniformArithmetic::onBits).invokeExact(a, b, c);
    } catch (RuntimeException e) {
      throw e;
    } catch (Throwable t) {
      throw Raw.unexpected(t);
    }
  }

  /** Returns a handle that takes three encoded numbers and gives one, so that none is boxed. */
  private static MethodHandle onBits(Method method) {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      MethodHandle handle = lookup.unreflect(method);
      Class<?>[] parameters = method.getParameterTypes();
      for (int n = 0; n < parameters.length; n++) {
        if (parameters[n] == double.class) {
          handle =
              MethodHandles.filterArguments(
                  handle,
                  n,
                  lookup.findStatic(
                      Double.class, "longBitsToDouble", methodType(double.class, long.class)));
        } else if (parameters[n] == float.class) {
          handle =
              MethodHandles.filterArguments(
                  handle,
                  n,
                  lookup.findStatic(
                      UniformArithmetic.class, "toFloat", methodType(float.class, long.class)));
        }
      }
      Class<?> result = method.getReturnType();
      if (Type.of(result).isFloating()) {
        handle =
            MethodHandles.filterReturnValue(
                handle,
                lookup.findStatic(UniformArithmetic.class, "bits", methodType(long.class, result)));
      }
      handle =
          MethodHandles.dropArguments(
              handle, parameters.length, Collections.nCopies(3 - parameters.length, long.class));
      return MethodHandles.explicitCastArguments(
          handle, methodType(long.class, long.class, long.class, long.class));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
