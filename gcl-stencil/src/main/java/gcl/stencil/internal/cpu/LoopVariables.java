package gcl.stencil.internal.cpu;

import gcl.geometry.Axis;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;

/** The parameters and counters of a generated {@link Loop#run}. */
final class LoopVariables {
  private static final int WORDS = 1;
  private static final int OBJECTS = 2;
  static final int BUFFERS = 3;
  private static final int INDICES = 5;
  static final int CELLS = 8;
  static final int ROWS = 9;

  private final CodeBuilder code;
  private final int position;
  private final int maskedPosition;

  LoopVariables(CodeBuilder code) {
    this.code = code;
    position = code.allocateLocal(TypeKind.INT);
    maskedPosition = code.allocateLocal(TypeKind.LONG);
  }

  /** Returns the variable with the index of the row's first cell along an axis. */
  int index(Axis axis) {
    return INDICES + axis.index();
  }

  /** Returns the variable that counts the cells of a row from 0. */
  int position() {
    return position;
  }

  /** Returns the same as a {@code long} whose range the JIT knows. */
  int maskedPosition() {
    return maskedPosition;
  }

  /** Pushes a word of the arguments. */
  void word(int slot) {
    code.aload(WORDS).loadConstant(slot).laload();
  }

  /** Pushes an object of the arguments. */
  void object(int slot, ClassDesc type) {
    code.aload(OBJECTS).loadConstant(slot).aaload().checkcast(type);
  }

  /** Pops a value into a new variable, and returns that. */
  int store(TypeKind kind) {
    int variable = code.allocateLocal(kind);
    code.storeLocal(kind, variable);
    return variable;
  }
}
