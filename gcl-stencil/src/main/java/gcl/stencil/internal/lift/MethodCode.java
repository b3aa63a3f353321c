package gcl.stencil.internal.lift;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The instructions of one method, read from its class file. They are numbered from 0. */
final class MethodCode {
  private static final ClassValue<Optional<byte[]>> CLASS_FILES =
      new ClassValue<>() {
        @Override
        protected Optional<byte[]> computeValue(Class<?> type) {
          try (InputStream in =
              type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
          } catch (IOException e) {
            throw new UncheckedIOException("cannot read the class file of " + type.getName(), e);
          }
        }
      };

  final Class<?> owner;
  final int locals;
  final int stack;
  final boolean catches;

  private final String file;
  private final List<Instruction> instructions = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();
  private final Map<Label, Integer> labels = new HashMap<>();

  /** The last instruction of each loop, by its first. */
  private final NavigableMap<Integer, Integer> loops = new TreeMap<>();

  private MethodCode(Class<?> owner, String file, CodeAttribute code) {
    this.owner = owner;
    this.file = file;
    locals = code.maxLocals();
    stack = code.maxStack();

    int line = 0;
    for (CodeElement element : code) {
      switch (element) {
        case LabelTarget target -> labels.put(target.label(), instructions.size());
        case LineNumber number -> line = number.line();
        case Instruction instruction -> {
          targets(instruction)
              .filter(labels::containsKey)
              .forEach(back -> loops.put(place(back), instructions.size()));
          instructions.add(instruction);
          lines.add(line);
        }
        default -> {}
      }
    }
    catches = !code.exceptionHandlers().stream().allMatch(this::isOfRecordPattern);
    // An inner loop's exit may be the last jump back to the start of the outer one.
    for (int first : loops.descendingKeySet()) {
      loops.compute(
          first, (_, last) -> Collections.max(loops.subMap(first, true, last, true).values()));
    }
  }

  /** Returns a method's code, unless its class file is out of reach or it has none. */
  static Optional<MethodCode> of(Class<?> owner, String name, String descriptor) {
    return CLASS_FILES
        .get(owner)
        .map(ClassFile.of()::parse)
        .flatMap(
            model -> {
              String file =
                  model
                      .findAttribute(Attributes.sourceFile())
                      .map(source -> source.sourceFile().stringValue())
                      .orElse(owner.getName());
              return model.methods().stream()
                  .filter(
                      method ->
                          method.methodName().equalsString(name)
                              && method.methodType().equalsString(descriptor))
                  .findAny()
                  .flatMap(method -> method.findAttribute(Attributes.code()))
                  .map(code -> new MethodCode(owner, file, code));
            });
  }

  Instruction instruction(int place) {
    return instructions.get(place);
  }

  int place(Label label) {
    return Objects.requireNonNull(labels.get(label));
  }

  /** Returns the last instruction of the loop that begins at a place. */
  int endOfLoop(int first) {
    return Objects.requireNonNull(loops.get(first));
  }

  /** Returns the file and line of an instruction. */
  String position(int place) {
    return lines.get(place) == 0 ? file : file + ":" + lines.get(place);
  }

  /** Returns a class that this code names. */
  Class<?> resolve(ClassDesc type) {
    return MethodType.fromMethodDescriptorString(
            "()" + type.descriptorString(), owner.getClassLoader())
        .returnType();
  }

  /** The compiler wraps what a record's accessor throws, and a body that throws is refused. */
  private boolean isOfRecordPattern(ExceptionCatch handler) {
    int second = place(handler.handler()) + 1;
    return second < instructions.size()
        && instruction(second) instanceof NewObjectInstruction create
        && create.className().name().equalsString("java/lang/MatchException");
  }

  private static Stream<Label> targets(Instruction instruction) {
    return switch (instruction) {
      case BranchInstruction branch -> Stream.of(branch.target());
      case TableSwitchInstruction table ->
          Stream.concat(
              table.cases().stream().map(SwitchCase::target), Stream.of(table.defaultTarget()));
      case LookupSwitchInstruction table ->
          Stream.concat(
              table.cases().stream().map(SwitchCase::target), Stream.of(table.defaultTarget()));
      default -> Stream.of();
    };
  }
}
