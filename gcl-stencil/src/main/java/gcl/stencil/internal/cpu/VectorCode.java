package gcl.stencil.internal.cpu;

import static gcl.stencil.internal.cpu.Addresses.descriptor;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * Writes nodes as calls of the Vector API. All vectors of a loop have the same number of lanes, so
 * those of ints and floats are half as wide if there are doubles or longs. A test is a mask.
 */
final class VectorCode implements NodeCode {
  private static final ClassDesc VECTOR = api("Vector");
  private static final ClassDesc MASK = api("VectorMask");
  private static final ClassDesc SPECIES = api("VectorSpecies");
  private static final ClassDesc OPERATORS = api("VectorOperators");
  private static final ClassDesc SEGMENT = descriptor(MemorySegment.class);
  private static final ClassDesc BYTE_ORDER = descriptor(ByteOrder.class);

  /** A local variable with a vector of this type, or with a mask for such vectors. */
  private record Local(int slot, Type type) {}

  private final CodeBuilder code;
  private final LoopVariables variables;
  private final ScalarCode scalars;
  private final int lanes;
  private final Map<Node, Local> locals = new HashMap<>();

  VectorCode(CodeBuilder code, LoopVariables variables, ScalarCode scalars, int lanes) {
    this.code = code;
    this.variables = variables;
    this.scalars = scalars;
    this.lanes = lanes;
  }

  /** Fills a vector with a scalar that has been defined. */
  void broadcast(Node node) {
    Type type = laneType(node);
    pushBroadcast(type, () -> scalars.push(node));
    defineFromNumbers(node);
  }

  /** Defines the row's index in each lane, given what pushes that of the first. */
  void count(Node index, Runnable first) {
    pushBroadcast(Type.INT, first);
    code.iconst_1()
        .invokevirtual(vector(Type.INT), "addIndex", MethodTypeDesc.of(vector(Type.INT), CD_int));
    define(index, Type.INT);
  }

  /** Gives a node that has been defined the value of another. */
  void assign(Node to, Node from) {
    push(from);
    code.astore(local(to).slot());
  }

  @Override
  public void compute(Node node) {
    Node first = node.operand(0);
    Type type = local(first).type();
    if (node.op() == Op.SELECT) {
      type = node.type();
      push(node.operand(2));
      push(node.operand(1));
      pushMask(first, type);
      code.invokevirtual(vector(type), "blend", MethodTypeDesc.of(vector(type), VECTOR, MASK));
    } else if (first.type() == Type.BOOLEAN) {
      node.operands().forEach(operand -> pushMask(operand, local(first).type()));
      code.invokevirtual(
          MASK,
          node.op().name().toLowerCase(Locale.ROOT),
          MethodTypeDesc.of(MASK, Collections.nCopies(node.operands().size() - 1, MASK)));
    } else if (node.op() == Op.CONVERT) {
      push(first);
      convert(type, node.type());
      type = node.type();
    } else {
      lanewise(node, type);
    }
    define(node, type);
  }

  @Override
  public void load(Node node, MemoryOperand operand) {
    Type type = laneType(node);
    pushSpecies(type);
    operand.holder().run();
    operand.offset().run();
    if (operand.memory() == MemoryKind.ARRAY) {
      code.l2i()
          .invokestatic(
              vector(type),
              "fromArray",
              MethodTypeDesc.of(vector(type), SPECIES, element(type).arrayType(), CD_int));
    } else {
      pushByteOrder();
      code.invokestatic(
          vector(type),
          "fromMemorySegment",
          MethodTypeDesc.of(vector(type), SPECIES, SEGMENT, CD_long, BYTE_ORDER));
    }
    defineFromNumbers(node);
  }

  @Override
  public void store(Node node, MemoryOperand operand) {
    Type type = laneType(node);
    if (node.type() == Type.BOOLEAN) {
      pushBroadcast(type, code::iconst_0);
      pushBroadcast(type, code::iconst_1);
      pushMask(node, type);
      code.invokevirtual(vector(type), "blend", MethodTypeDesc.of(vector(type), VECTOR, MASK));
    } else {
      push(node);
    }
    operand.holder().run();
    operand.offset().run();
    if (operand.memory() == MemoryKind.ARRAY) {
      code.l2i()
          .invokevirtual(
              vector(type),
              "intoArray",
              MethodTypeDesc.of(CD_void, element(type).arrayType(), CD_int));
    } else {
      pushByteOrder();
      code.invokevirtual(
          vector(type),
          "intoMemorySegment",
          MethodTypeDesc.of(CD_void, SEGMENT, CD_long, BYTE_ORDER));
    }
  }

  private void lanewise(Node node, Type type) {
    Op op = node.op();
    List<Node> others = node.operands().subList(1, node.operands().size());
    ClassDesc kind =
        OPERATORS.nested(
            op.isComparison()
                ? "Comparison"
                : List.of("Unary", "Binary", "Ternary").get(others.size()));
    List<ClassDesc> parameters = new ArrayList<>(List.of(kind));
    push(node.operand(0));
    code.getstatic(
        OPERATORS, operator(op), isAssociative(op) ? OPERATORS.nested("Associative") : kind);
    for (Node other : others) {
      push(other);
      parameters.add(VECTOR);
    }
    code.invokevirtual(
        vector(type),
        op.isComparison() ? "compare" : "lanewise",
        MethodTypeDesc.of(op.isComparison() ? MASK : vector(type), parameters));
  }

  private void convert(Type from, Type to) {
    ClassDesc conversion = OPERATORS.nested("Conversion");
    code.getstatic(OPERATORS, from.name().charAt(0) + "2" + to.name().charAt(0), conversion);
    pushSpecies(to);
    code.iconst_0()
        .invokevirtual(
            VECTOR, "convertShape", MethodTypeDesc.of(VECTOR, conversion, SPECIES, CD_int))
        .checkcast(vector(to));
  }

  /** Pops a vector as a node's value. A test is true where that is not 0. */
  private void defineFromNumbers(Node node) {
    Type type = laneType(node);
    if (node.type() == Type.BOOLEAN) {
      ClassDesc comparison = OPERATORS.nested("Comparison");
      code.getstatic(OPERATORS, "NE", comparison);
      pushBroadcast(type, code::iconst_0);
      code.invokevirtual(vector(type), "compare", MethodTypeDesc.of(MASK, comparison, VECTOR));
    }
    define(node, type);
  }

  private void define(Node node, Type type) {
    locals.put(node, new Local(variables.store(TypeKind.REFERENCE), type));
  }

  private Local local(Node node) {
    return Objects.requireNonNull(locals.get(node));
  }

  private void push(Node node) {
    code.aload(local(node).slot());
  }

  private void pushMask(Node test, Type type) {
    push(test);
    if (local(test).type() != type) {
      pushSpecies(type);
      code.invokevirtual(MASK, "cast", MethodTypeDesc.of(MASK, SPECIES));
    }
  }

  private void pushBroadcast(Type type, Runnable scalar) {
    pushSpecies(type);
    scalar.run();
    code.invokestatic(
        vector(type), "broadcast", MethodTypeDesc.of(vector(type), SPECIES, element(type)));
  }

  private void pushSpecies(Type type) {
    code.getstatic(
        vector(type), "SPECIES_" + lanes * (type.isWide() ? Long.SIZE : Integer.SIZE), SPECIES);
  }

  private void pushByteOrder() {
    code.getstatic(BYTE_ORDER, ByteOrder.nativeOrder().toString(), BYTE_ORDER);
  }

  private static String operator(Op op) {
    return switch (op) {
      case SHIFT_LEFT -> "LSHL";
      case SHIFT_RIGHT -> "ASHR";
      case SHIFT_RIGHT_UNSIGNED -> "LSHR";
      case LESS -> "LT";
      case LESS_OR_EQUAL -> "LE";
      case EQUAL -> "EQ";
      default -> op.name();
    };
  }

  private static boolean isAssociative(Op op) {
    return op.isCommutative() && !op.isComparison();
  }

  /** In memory and as a scalar, a test is an int. */
  private static Type laneType(Node node) {
    return node.type() == Type.BOOLEAN ? Type.INT : node.type();
  }

  private static ClassDesc vector(Type type) {
    return api(ScalarCode.title(ScalarCode.kind(type)) + "Vector");
  }

  private static ClassDesc element(Type type) {
    return ScalarCode.kind(type).upperBound();
  }

  private static ClassDesc api(String name) {
    return ClassDesc.of(VectorApi.MODULE, name);
  }
}
