package gcl.stencil.internal.lift;

import gcl.stencil.internal.graph.Graph;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Type;
import gcl.stencil.internal.lift.SymbolicValue.Closure;
import gcl.stencil.internal.lift.SymbolicValue.Comparison;
import gcl.stencil.internal.lift.SymbolicValue.LocalObject;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.NopInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;

/** Carries out the instructions that do not jump. */
final class Instructions {
  private static final String NO_THROWING =
      "throws an exception; check the values before the run, or with Stencil.min and Stencil.max";

  private final Lifting lifting;
  private final Graph graph;
  private final Heap heap;
  private final MethodCode code;

  Instructions(Lifting lifting, MethodCode code) {
    this.lifting = lifting;
    this.graph = lifting.graph;
    this.heap = lifting.heap;
    this.code = code;
  }

  void execute(Instruction instruction, Frame frame) {
    switch (instruction) {
      case LoadInstruction load -> frame.push(frame.get(load.slot()), isWide(load.typeKind()));
      case StoreInstruction store -> frame.set(store.slot(), frame.pop());
      case IncrementInstruction step ->
          frame.set(
              step.slot(),
              new NodeValue(
                  graph.apply(
                      Op.ADD,
                      lifting.number(frame.get(step.slot())),
                      graph.literal(step.constant()))));
      case ConstantInstruction constant -> frame.push(constant(constant));
      case StackInstruction shuffle -> frame.shuffle(shuffle.opcode());
      case ConvertInstruction cast ->
          frame.push(graph.cast(lifting.number(frame.pop()), cast.toType()));
      case OperatorInstruction operator -> operate(operator, frame);
      case ArrayLoadInstruction load -> {
        SymbolicValue index = frame.pop();
        frame.push(
            lifting.withEach(frame.pop(), array -> heap.element(array, index)),
            isWide(load.typeKind()));
      }
      case ArrayStoreInstruction _ -> {
        List<SymbolicValue> operands = frame.pop(3);
        lifting.withEach(
            operands.get(0), array -> heap.setElement(array, operands.get(1), operands.get(2)));
      }
      case FieldInstruction access -> accessField(access, frame);
      case NewObjectInstruction create ->
          frame.push(create(code.resolve(create.className().asSymbol())), false);
      case NewPrimitiveArrayInstruction create ->
          createArray(create.typeKind().upperBound().arrayType(), 1, frame);
      case NewReferenceArrayInstruction create ->
          createArray(create.componentType().asSymbol().arrayType(), 1, frame);
      case NewMultiArrayInstruction create ->
          createArray(create.arrayType().asSymbol(), create.dimensions(), frame);
      case TypeCheckInstruction check -> checkType(check, frame);
      case InvokeInstruction call -> invoke(call, frame);
      case InvokeDynamicInstruction call -> frame.push(closure(call, frame), false);
      case NopInstruction _ -> {}
      case ThrowInstruction _ -> throw lifting.refusal(NO_THROWING);
      default ->
          throw lifting.refusal(
              "has the instruction %s; move that code out of the body"
                  .formatted(instruction.opcode()));
    }
  }

  private Node constant(ConstantInstruction instruction) {
    Object value = instruction.opcode() == Opcode.ACONST_NULL ? null : instruction.constantValue();
    return switch (value) {
      case Number number ->
          graph.unboxed(Type.of(code.resolve(instruction.typeKind().upperBound())), number);
      case ClassDesc type -> graph.object(code.resolve(type));
      case String text -> graph.object(text.intern());
      case null, default -> graph.object(value);
    };
  }

  private void operate(OperatorInstruction operator, Frame frame) {
    switch (operator.opcode()) {
      case ARRAYLENGTH -> frame.push(lifting.withEach(frame.pop(), heap::length), false);
      case INEG, LNEG, FNEG, DNEG -> frame.push(graph.apply(Op.NEG, lifting.number(frame.pop())));
      case LCMP, FCMPL, DCMPL, FCMPG, DCMPG -> {
        Node right = lifting.number(frame.pop());
        boolean nanIsGreater =
            operator.opcode() == Opcode.FCMPG || operator.opcode() == Opcode.DCMPG;
        frame.push(new Comparison(lifting.number(frame.pop()), right, nanIsGreater), false);
      }
      default -> {
        Node right = lifting.number(frame.pop());
        Node left = lifting.number(frame.pop());
        Op op = binary(operator.opcode());
        frame.push(
            op == Op.DIV || op == Op.REM
                ? graph.divide(op, left, right, lifting.guard())
                : graph.apply(op, left, graph.convert(right, left.type())));
      }
    }
  }

  private static Op binary(Opcode opcode) {
    return switch (opcode) {
      case IADD, LADD, FADD, DADD -> Op.ADD;
      case ISUB, LSUB, FSUB, DSUB -> Op.SUB;
      case IMUL, LMUL, FMUL, DMUL -> Op.MUL;
      case IDIV, LDIV, FDIV, DDIV -> Op.DIV;
      case IREM, LREM, FREM, DREM -> Op.REM;
      case IAND, LAND -> Op.AND;
      case IOR, LOR -> Op.OR;
      case IXOR, LXOR -> Op.XOR;
      case ISHL, LSHL -> Op.SHIFT_LEFT;
      case ISHR, LSHR -> Op.SHIFT_RIGHT;
      case IUSHR, LUSHR -> Op.SHIFT_RIGHT_UNSIGNED;
      default -> throw new AssertionError(opcode);
    };
  }

  private void accessField(FieldInstruction access, Frame frame) {
    Field field = Heap.field(code.resolve(access.owner().asSymbol()), access.name().stringValue());
    switch (access.opcode()) {
      case GETSTATIC -> frame.push(heap.staticField(field), field.getType());
      case GETFIELD ->
          frame.push(
              lifting.withEach(frame.pop(), object -> heap.field(object, field)), field.getType());
      case PUTFIELD -> {
        SymbolicValue value = frame.pop();
        lifting.withEach(frame.pop(), object -> heap.setField(object, field, value));
      }
      default -> throw heap.sideEffect("the variable " + field.getName());
    }
  }

  private SymbolicValue create(Class<?> type) {
    if (Throwable.class.isAssignableFrom(type)) {
      throw lifting.refusal(NO_THROWING);
    }
    return new LocalObject(type, new HashMap<>());
  }

  private void createArray(ClassDesc type, int dimensions, Frame frame) {
    List<Integer> lengths =
        frame.pop(dimensions).stream()
            .map(length -> lifting.constant(length, "an array with a length"))
            .toList();
    frame.push(heap.newArray(code.resolve(type), lengths), false);
  }

  /** A cast changes no value, and one that would fail is found at the first use of the object. */
  private void checkType(TypeCheckInstruction check, Frame frame) {
    if (check.opcode() == Opcode.INSTANCEOF) {
      Class<?> type = code.resolve(check.type().asSymbol());
      frame.push(
          lifting.withEach(
              frame.pop(),
              object ->
                  new NodeValue(
                      graph.literal(
                          heap.classOf(object).filter(type::isAssignableFrom).isPresent()
                              ? 1
                              : 0))),
          false);
    }
  }

  private void invoke(InvokeInstruction call, Frame frame) {
    Target.Kind kind =
        switch (call.opcode()) {
          case INVOKESTATIC -> Target.Kind.STATIC;
          case INVOKESPECIAL -> Target.Kind.SPECIAL;
          default -> Target.Kind.VIRTUAL;
        };
    Target target =
        Target.of(
            kind,
            code.resolve(call.owner().asSymbol()),
            call.name().stringValue(),
            call.type().stringValue(),
            code.owner);
    frame.push(
        lifting.calls.invoke(target, frame.pop(target.arguments().size())),
        target.type().returnType());
  }

  private Closure closure(InvokeDynamicInstruction call, Frame frame) {
    String factory = call.bootstrapMethod().owner().displayName();
    if (!factory.equals("LambdaMetafactory")) {
      throw lifting.refusal(
          switch (factory) {
            case "StringConcatFactory" ->
                "builds a string; to watch a body, call it from a plain loop";
            case "SwitchBootstraps" ->
                "switches on patterns; use instanceof, or call a method of the object";
            default -> "calls a record's equals, hashCode or toString; use its components";
          });
    }
    var handle = (DirectMethodHandleDesc) call.bootstrapArgs().get(1);
    return new Closure(
        code.resolve(call.typeSymbol().returnType()),
        Target.of(
            handle.refKind(),
            code.resolve(handle.owner()),
            handle.methodName(),
            handle.lookupDescriptor()),
        frame.pop(call.typeSymbol().parameterCount()));
  }

  private static boolean isWide(TypeKind kind) {
    return kind.slotSize() == 2;
  }
}
