package gcl.stencil.internal.cpu;

import gcl.geometry.Axis;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;

/** The parameters and counters of a generated {@link Loop#run}, and the loops that count. */
final class LoopVariables {
  /** The most cells that one call may take, so that {@link #counter} cannot overflow. */
  static final int LONGEST_ROW = 1 << 20;

  private static final int WORDS = 1;
  private static final int OBJECTS = 2;
  static final int BUFFERS = 3;
  private static final int INDICES = 5;
  static final int CELLS = 8;
  private static final int ROWS = 9;

  private final CodeBuilder code;
  private final int lanes;

  /** Counts the cells of a row from 0, in steps of {@link #cellStep}. */
  private final int counter;

  /** The JIT does not unroll a loop with a large step. Unrolled, a vector loop is slower. */
  private final int cellStep;

  LoopVariables(CodeBuilder code, int lanes) {
    this.code = code;
    this.lanes = lanes;
    counter = code.allocateLocal(TypeKind.INT);
    cellStep = lanes > 1 ? 128 : 1;
  }

  /** Returns the variable with the index of the row's first cell along an axis. */
  int index(Axis axis) {
    return INDICES + axis.index();
  }

  /** Writes the loop over the rows, which follow each other along an axis. */
  void forEachRow(Axis axis, Runnable row) {
    code.iload(index(axis)).iload(ROWS).iadd();
    repeat(index(axis), store(TypeKind.INT), 1, row);
  }

  /** Writes the loop over the cells or the whole vectors of a row, and what comes at its start. */
  void forEachCell(Runnable start, Runnable cell) {
    code.iconst_0().istore(counter);
    start.run();
    code.iload(CELLS).loadConstant(-lanes).iand().loadConstant(cellStep).imul();
    repeat(counter, store(TypeKind.INT), lanes * cellStep, cell);
  }

  /** Writes what is done at the last vector of a row, if some of its cells fill no whole one. */
  void forTail(Runnable vector) {
    Label end = code.newLabel();
    code.iload(CELLS).loadConstant(lanes - 1).iand().ifeq(end);
    code.iload(CELLS).loadConstant(lanes).isub().loadConstant(cellStep).imul().istore(counter);
    vector.run();
    code.labelBinding(end);
  }

  /** Pushes the sum of a variable and the position in the row, which counts from 0. */
  void positionPlus(int variable) {
    code.iload(counter)
        .loadConstant(Integer.numberOfTrailingZeros(cellStep))
        .iushr()
        .iload(variable)
        .iadd();
  }

  /** Pushes a multiple of the position, as a {@code long} that the JIT knows to be small. */
  void positionTimes(long step) {
    code.iload(counter).i2l().loadConstant(0xffff_ffffL).land();
    if (step > 0 && cellStep % step == 0) {
      code.loadConstant(Long.numberOfTrailingZeros(cellStep / step)).lushr();
    } else {
      code.loadConstant(Integer.numberOfTrailingZeros(cellStep)).lushr().loadConstant(step).lmul();
    }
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

  private void repeat(int variable, int limit, int step, Runnable body) {
    Label end = code.newLabel();
    Label test = code.newBoundLabel();
    code.iload(variable).iload(limit).if_icmpge(end);
    body.run();
    code.iinc(variable, step).goto_(test).labelBinding(end);
  }
}
