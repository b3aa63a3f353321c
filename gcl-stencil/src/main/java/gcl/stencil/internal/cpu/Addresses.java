package gcl.stencil.internal.cpu;

import static java.lang.constant.ConstantDescs.CD_long;
import static java.util.Objects.requireNonNull;

import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.internal.kernel.Raw;
import gcl.memory.ScalarType;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Writes the address arithmetic of one loop. Cells of a field that lie a constant distance apart
 * share a <em>stream</em>, whose address is worked out once for a row. An access adds the position
 * in the row and a constant. Masking the first two shows the JIT that no bound can be crossed, so
 * it leaves one instruction.
 *
 * <p>In a vector loop all strides are constants, which saves registers. A scalar loop takes the
 * strides across the row as arguments, so the JIT compiles it once for grids of all sizes.
 */
final class Addresses {
  private static final ClassDesc SEGMENT = descriptor(MemorySegment.class);
  private static final ClassDesc RAW = descriptor(Raw.class);

  private final CodeBuilder code;
  private final Parameters parameters;
  private final LoopOrder order;

  private final LoopVariables variables;
  private final boolean isVector;

  /** The least constant that each stream's accesses add. A stream is a cell with no offsets. */
  private final SequencedMap<Cell, Long> least = new LinkedHashMap<>();

  // Local variables.
  private final Map<Cell, Integer> rowStarts = new HashMap<>();
  private final Map<GridField, Integer> origins = new HashMap<>();
  private final Map<GridField, Integer> holders = new HashMap<>();

  /** Writes what comes before the loop. */
  Addresses(
      CodeBuilder code,
      Parameters parameters,
      LoopOrder order,
      LoopVariables variables,
      boolean isVector,
      List<Cell> cells,
      List<Cell> gathers) {
    this.isVector = isVector;
    this.code = code;
    this.parameters = parameters;
    this.order = order;

    this.variables = variables;
    cells.forEach(cell -> least.merge(stream(cell), displacement(cell), Math::min));
    Stream.concat(cells.stream(), gathers.stream())
        .map(Cell::field)
        .distinct()
        .forEach(this::loadField);
  }

  static ClassDesc descriptor(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  /** Writes what comes before each row. */
  void startRow() {
    least.forEach(
        (stream, constant) -> {
          code.lload(requireNonNull(origins.get(stream.field())))
              .loadConstant(constant.longValue())
              .ladd();
          // The JIT works out the first part once for all rows.
          addTerms(stream, index -> !index.follows(order.middle()));
          addTerms(stream, index -> index.follows(order.middle()));
          if (MemoryKind.of(stream.field()) == MemoryKind.ADDRESS && !hasRoundedIndex(stream)) {
            mask();
          }
          rowStarts.put(stream, variables.store(TypeKind.LONG));
        });
  }

  /** Moves on in the row buffers, where each row follows the one before. */
  void advanceBuffers() {
    code.iload(LoopVariables.CELLS).i2l().loadConstant((long) Long.BYTES).lmul();
    code.lload(LoopVariables.BUFFERS).ladd().lstore(LoopVariables.BUFFERS);
  }

  /** Returns where a cell lies, at the start of the row or at the present position in it. */
  MemoryOperand of(Cell cell, boolean alongRow) {
    return in(cell.field(), () -> offset(cell, alongRow));
  }

  /** Returns where a sparse field has a component of the cell whose local index is pushed. */
  MemoryOperand ofNeighbour(Cell cell, Runnable index) {
    GridField field = cell.field();
    return in(
        field,
        () -> {
          code.lload(requireNonNull(origins.get(field))).loadConstant(componentOffset(cell)).ladd();
          index.run();
          code.i2l().loadConstant(stride(cell, Axis.X)).lmul().ladd();
          if (MemoryKind.of(field) == MemoryKind.ADDRESS) {
            mask();
          }
        });
  }

  private MemoryOperand in(GridField field, Runnable offset) {
    MemoryKind memory = MemoryKind.of(field);
    return new MemoryOperand(
        memory,
        kind(field.type()),
        memory == MemoryKind.ADDRESS
            ? this::allMemory
            : () -> code.aload(requireNonNull(holders.get(field))),
        offset);
  }

  /** Returns the present position in a row buffer. */
  MemoryOperand buffer(int number, Type type) {
    return new MemoryOperand(
        MemoryKind.ADDRESS,
        ScalarCode.kind(type),
        this::allMemory,
        () -> {
          code.lload(LoopVariables.BUFFERS);
          mask();
          addPosition(type.isWide() ? Long.BYTES : Integer.BYTES);
          code.loadConstant((long) number * LoopPlan.BUFFER_BYTES).ladd();
        });
  }

  private void loadField(GridField field) {
    variables.word(parameters.slot(field));
    origins.put(field, variables.store(TypeKind.LONG));
    MemoryKind memory = MemoryKind.of(field);
    if (memory != MemoryKind.ADDRESS) {
      variables.object(
          parameters.slot(field),
          memory == MemoryKind.ARRAY ? kind(field.type()).upperBound().arrayType() : SEGMENT);
      holders.put(field, variables.store(TypeKind.REFERENCE));
    }
  }

  private void offset(Cell cell, boolean alongRow) {
    Cell stream = stream(cell);
    code.lload(requireNonNull(rowStarts.get(stream)));
    long step = 0;
    for (Axis axis : stream.axes()) {
      Index index = stream.index(axis);
      if (isRounded(index)) {
        variables.positionPlus(variables.index(order.row()));
        addTerm(stream, axis);
      } else if (index.follows(order.row())) {
        step += index.scale() * stride(stream, axis);
      }
    }
    if (alongRow && step != 0) {
      addPosition(step);
    }
    code.loadConstant(displacement(cell) - requireNonNull(least.get(stream))).ladd();
    if (hasRoundedIndex(stream) && MemoryKind.of(cell.field()) == MemoryKind.ADDRESS) {
      mask();
    }
  }

  private void addTerms(Cell stream, Predicate<Index> chosen) {
    for (Axis axis : stream.axes()) {
      Index index = stream.index(axis);
      if (chosen.test(index) && !index.equals(Index.ZERO) && !isRounded(index)) {
        code.iload(variables.index(index.axis()));
        addTerm(stream, axis);
      }
    }
  }

  /** Takes a loop's index from the stack, and adds what it means to the offset beneath it. */
  private void addTerm(Cell stream, Axis axis) {
    Index index = stream.index(axis);
    code.i2l();
    if (index.scale() != 1) {
      code.loadConstant((long) index.scale()).lmul();
    }
    if (index.offset() != 0) {
      code.loadConstant((long) index.offset()).ladd();
    }
    if (index.shift() != 0) {
      code.loadConstant(index.shift()).lshr();
    }
    if (hasConstantStride(index)) {
      code.loadConstant(stride(stream, axis));
    } else {
      variables.word(parameters.strideSlot(stream.field(), axis));
    }
    code.lmul().ladd();
  }

  private void addPosition(long step) {
    variables.positionTimes(step);
    code.ladd();
  }

  private void mask() {
    code.invokestatic(RAW, "inBounds", MethodTypeDesc.of(CD_long, CD_long));
  }

  private void allMemory() {
    code.getstatic(RAW, "MEMORY", SEGMENT);
  }

  /** Returns whether an index moves along the row by no constant step, as {@code i >> 1} does. */
  private boolean isRounded(Index index) {
    return index.follows(order.row()) && index.shift() != 0;
  }

  private boolean hasRoundedIndex(Cell cell) {
    return isRounded(cell.x()) || isRounded(cell.y()) || isRounded(cell.z());
  }

  private Cell stream(Cell cell) {
    return new Cell(
        cell.field(), withoutOffset(cell.x()), withoutOffset(cell.y()), withoutOffset(cell.z()), 0);
  }

  private boolean hasConstantStride(Index index) {
    return isVector || index.follows(order.row());
  }

  /** Returns the part of an index's offset that moves an address by a constant. */
  private int constantOffset(Index index) {
    return index.shift() == 0 && hasConstantStride(index) ? index.offset() : 0;
  }

  private Index withoutOffset(Index index) {
    return new Index(
        index.axis(), index.scale(), index.offset() - constantOffset(index), index.shift());
  }

  private long displacement(Cell cell) {
    long displacement = componentOffset(cell);
    for (Axis axis : cell.axes()) {
      displacement += constantOffset(cell.index(axis)) * stride(cell, axis);
    }
    return displacement;
  }

  private static long componentOffset(Cell cell) {
    GridField field = cell.field();
    return cell.component()
        * field.layout().componentStride()
        * MemoryKind.of(field).valueSize(field.type());
  }

  private static long stride(Cell cell, Axis axis) {
    return Parameters.stride(cell.field(), axis);
  }

  private static TypeKind kind(ScalarType type) {
    return switch (type.primitive()) {
      case SHORT -> TypeKind.SHORT;
      case BYTE -> TypeKind.BYTE;
      default -> ScalarCode.kind(Type.of(type));
    };
  }
}
