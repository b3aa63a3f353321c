package gcl.stencil.internal.cpu;

import static gcl.stencil.internal.cpu.Addresses.descriptor;
import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.foreign.ValueLayout.ADDRESS;

import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Writes nodes as plain bytecode. Each gets a local variable, and a test is an int of 0 or 1. */
final class ScalarCode implements NodeCode {
  private static final ClassDesc MATH = descriptor(Math.class);
  private static final ClassDesc ACCESS = descriptor(ScalarAccess.class);
  private static final ClassDesc SEGMENT = descriptor(MemorySegment.class);
  private static final ClassDesc LAYOUT = descriptor(ValueLayout.class);

  private final CodeBuilder code;
  private final LoopVariables variables;
  private final Map<Node, Integer> locals = new HashMap<>();

  ScalarCode(CodeBuilder code, LoopVariables variables) {
    this.code = code;
    this.variables = variables;
  }

  static TypeKind kind(Type type) {
    return switch (type) {
      case BOOLEAN, INT -> TypeKind.INT;
      case LONG -> TypeKind.LONG;
      case FLOAT -> TypeKind.FLOAT;
      case DOUBLE -> TypeKind.DOUBLE;
      case OBJECT -> TypeKind.REFERENCE;
    };
  }

  /** Takes a uniform node from a slot of the arguments. */
  void loadArgument(Node node, int slot) {
    if (node.type() == Type.OBJECT) {
      variables.object(slot, CD_Object);
    } else {
      variables.word(slot);
      switch (node.type()) {
        case DOUBLE ->
            code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
        case FLOAT ->
            code.l2i()
                .invokestatic(CD_Float, "intBitsToFloat", MethodTypeDesc.of(CD_float, CD_int));
        case LONG -> {}
        default -> code.l2i();
      }
    }
    define(node);
  }

  /** Pops a node's value. */
  void define(Node node) {
    locals.put(node, variables.store(kind(node.type())));
  }

  /** Pushes a node's value. */
  void push(Node node) {
    if (node.isLiteral()) {
      pushLiteral(node.type(), node.bits());
    } else {
      code.loadLocal(kind(node.type()), Objects.requireNonNull(locals.get(node)));
    }
  }

  @Override
  public void compute(Node node) {
    Runnable operation = () -> operate(node);
    node.guard()
        .ifPresentOrElse(
            guard -> choose(guard, operation, () -> pushLiteral(node.type(), 0)), operation);
    define(node);
  }

  @Override
  public void load(Node node, MemoryOperand operand) {
    TypeKind kind = operand.kind();
    push(operand);
    switch (operand.memory()) {
      case ADDRESS ->
          code.invokestatic(
              ACCESS, "load" + title(kind), MethodTypeDesc.of(kind.upperBound(), CD_long));
      case ARRAY -> code.arrayLoad(kind);
      case SEGMENT, BYTE_ARRAY ->
          code.invokeinterface(
              SEGMENT, "get", MethodTypeDesc.of(kind.upperBound(), layoutClass(kind), CD_long));
    }
    define(node);
  }

  @Override
  public void store(Node node, MemoryOperand operand) {
    TypeKind kind = operand.kind();
    push(operand);
    push(node);
    switch (operand.memory()) {
      case ADDRESS ->
          code.invokestatic(
              ACCESS, "store", MethodTypeDesc.of(CD_void, CD_long, kind.upperBound()));
      case ARRAY -> code.arrayStore(kind);
      case SEGMENT, BYTE_ARRAY ->
          code.invokeinterface(
              SEGMENT,
              "set",
              MethodTypeDesc.of(CD_void, layoutClass(kind), CD_long, kind.upperBound()));
    }
  }

  private void push(MemoryOperand operand) {
    if (operand.memory() != MemoryKind.ADDRESS) {
      operand.holder().run();
    }
    if (operand.memory() == MemoryKind.SEGMENT || operand.memory() == MemoryKind.BYTE_ARRAY) {
      pushLayout(operand.kind());
    }
    operand.offset().run();
    if (operand.memory() == MemoryKind.ARRAY) {
      code.l2i();
    }
  }

  private void operate(Node node) {
    switch (node.op()) {
      case SELECT ->
          choose(node.operand(0), () -> push(node.operand(1)), () -> push(node.operand(2)));
      case LOOKUP -> lookUp(node);
      default -> {
        node.operands().forEach(this::push);
        apply(node, kind(node.operand(0).type()));
      }
    }
  }

  private void apply(Node node, TypeKind kind) {
    Op op = node.op();
    switch (op) {
      case CONVERT -> code.conversion(kind, kind(node.type()));
      case NOT -> code.iconst_1().ixor();
      case LESS, LESS_OR_EQUAL, EQUAL -> compare(op, kind);
      case CALL -> {
        Method method = node.method();
        code.invokestatic(
            descriptor(method.getDeclaringClass()),
            method.getName(),
            MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                .describeConstable()
                .orElseThrow());
      }
      case ABS, MIN, MAX, FMA ->
          code.invokestatic(
              MATH,
              op.name().toLowerCase(Locale.ROOT),
              MethodTypeDesc.of(
                  kind.upperBound(),
                  Collections.nCopies(node.operands().size(), kind.upperBound())));
      case SQRT ->
          code.conversion(kind, TypeKind.DOUBLE)
              .invokestatic(MATH, "sqrt", MethodTypeDesc.of(CD_double, CD_double))
              .conversion(TypeKind.DOUBLE, kind);
      case SHIFT_LEFT -> code.conversion(kind, TypeKind.INT).with(instruction(kind, "SHL"));
      case SHIFT_RIGHT -> code.conversion(kind, TypeKind.INT).with(instruction(kind, "SHR"));
      case SHIFT_RIGHT_UNSIGNED ->
          code.conversion(kind, TypeKind.INT).with(instruction(kind, "USHR"));
      default -> code.with(instruction(kind, op.name()));
    }
  }

  /** Returns an instruction such as {@code DADD}, whose name begins as that of its type does. */
  private static OperatorInstruction instruction(TypeKind kind, String operation) {
    return OperatorInstruction.of(Opcode.valueOf(kind.name().charAt(0) + operation));
  }

  private void compare(Op op, TypeKind kind) {
    switch (kind) {
      case DOUBLE -> code.dcmpg().iconst_0();
      case FLOAT -> code.fcmpg().iconst_0();
      case LONG -> code.lcmp().iconst_0();
      default -> {}
    }
    code.ifThenElse(
        op == Op.EQUAL ? Opcode.IF_ICMPEQ : op == Op.LESS ? Opcode.IF_ICMPLT : Opcode.IF_ICMPLE,
        CodeBuilder::iconst_1,
        CodeBuilder::iconst_0);
  }

  private void lookUp(Node node) {
    Class<?> type = node.tableClass();
    push(node.operand(0));
    code.checkcast(descriptor(type));
    for (Node index : node.operands().subList(1, node.operands().size())) {
      type = Objects.requireNonNull(type.componentType());
      push(index);
      code.arrayLoad(TypeKind.from(type));
    }
  }

  private void choose(Node test, Runnable yes, Runnable no) {
    push(test);
    code.ifThenElse(_ -> yes.run(), _ -> no.run());
  }

  private void pushLiteral(Type type, long bits) {
    switch (type) {
      case DOUBLE -> code.loadConstant(Double.longBitsToDouble(bits));
      case FLOAT -> code.loadConstant(Float.intBitsToFloat((int) bits));
      case LONG -> code.loadConstant(bits);
      default -> code.loadConstant((int) bits);
    }
  }

  private void pushLayout(TypeKind kind) {
    code.getstatic(
        LAYOUT,
        "JAVA_" + kind.name() + (kind == TypeKind.BYTE ? "" : "_UNALIGNED"),
        layoutClass(kind));
  }

  private static ClassDesc layoutClass(TypeKind kind) {
    return LAYOUT.nested("Of" + title(kind));
  }

  /** Returns a type's name as the JDK's class names have it, such as {@code Int}. */
  static String title(TypeKind kind) {
    return kind.name().charAt(0) + kind.name().substring(1).toLowerCase(Locale.ROOT);
  }
}
