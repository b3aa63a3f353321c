package gcl.stencil.internal.cpu;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Type;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says of each node of a region how often it changes, and whether a vector can compute it. */
final class Variation {
  /** Each loop works out anew what changes only from row to row, so there must not be much. */
  private static final int MOST_PER_ROW = 64;

  /** Each takes a register. */
  private static final int MOST_CARRIED = 4;

  private final Axis row;
  private final Set<GridField> written;
  private final boolean repeatable;
  private final Set<Node> perCell = new HashSet<>();

  Variation(Region region, Axis row) {
    this.row = row;
    written = region.stores().stream().map(Cell::field).collect(toSet());
    repeatable =
        !region.reduces()
            && region.loads().stream().noneMatch(cell -> written.contains(cell.field()));
    int perRow = 0;
    for (Node node : region.nodes()) {
      if (!node.isUniform()
          && (variesAlongRow(node) || (!node.operands().isEmpty() && ++perRow > MOST_PER_ROW))) {
        perCell.add(node);
      }
    }
  }

  /** Returns whether a node is computed at each cell, and not once for a row or a run. */
  boolean isPerCell(Node node) {
    return perCell.contains(node);
  }

  /** Returns whether a cell may be done twice, which lets a row end with an overlapping vector. */
  boolean isRepeatable() {
    return repeatable;
  }

  boolean isWritten(GridField field) {
    return written.contains(field);
  }

  /** Returns whether a node reads a table at the row's index plus something that the row shares. */
  boolean isAdjacentLookup(Node node) {
    return node.op() == Op.LOOKUP
        && node.operands().size() == 2
        && node.guard().isEmpty()
        && followsRow(node.operand(1));
  }

  /**
   * Returns loads whose values another load has had one vector earlier, each with that other. They
   * are in the order of the row, so each can be assigned before its source is.
   */
  SequencedMap<Node, Node> carriedLoads(List<Node> accesses, int lanes) {
    Map<Cell, Node> loads =
        accesses.stream()
            .filter(
                node ->
                    isPerCell(node)
                        && !isWritten(node.cell().field())
                        && node.cell().isTranslation())
            .collect(toMap(Node::cell, node -> node));
    SequencedMap<Node, Node> carried = new LinkedHashMap<>();
    accesses.stream()
        .filter(
            node ->
                loads.containsKey(node.cell())
                    && loads.containsKey(node.cell().advance(row, lanes)))
        .sorted(Comparator.comparingInt(node -> node.cell().index(row).offset()))
        .limit(MOST_CARRIED)
        .forEach(node -> carried.put(node, loads.get(node.cell().advance(row, lanes))));
    return carried;
  }

  /** Returns why vectors of this width cannot compute a node, if that is so. */
  Optional<String> obstacle(Node node, int vectorBits) {
    boolean whole = !node.type().isFloating();
    return Optional.ofNullable(
        switch (node.op()) {
          case LOAD, STORE -> obstacle(node.cell());
          case GATHER -> "the neighbours on a sparse grid";
          case LOOKUP ->
              isAdjacentLookup(node) && isVectorType(node.tableClass().componentType())
                  ? null
                  : "a table whose values are not adjacent or are smaller than ints";
          case CALL ->
              node.method().getDeclaringClass().getSimpleName() + "." + node.method().getName();
          case REM -> "a remainder";
          case DIV -> whole ? "an integer division" : null;
          // x86 has these only from AVX-512 on, and the JIT would box the vectors.
          case ABS ->
              node.type() == Type.LONG && vectorBits < 512 ? "the magnitude of a long" : null;
          case CONVERT ->
              castsLongAndFloating(node) && vectorBits < 512 ? "a cast of a long" : null;
          default -> null;
        });
  }

  private boolean variesAlongRow(Node node) {
    // What could branch or throw stays out of the vector loops, which are warmed up on other data.
    return node.guard().isPresent()
        || node.operands().stream().anyMatch(perCell::contains)
        || switch (node.op()) {
          case INDEX -> node.axis() == row;
          case LOAD -> node.cell().follows(row) || isWritten(node.cell().field());
          case DIV, REM, CALL -> node.dependsOnData() && !node.type().isFloating();
          case STORE, TERM, SELECT -> true;
          default -> node.type() == Type.BOOLEAN;
        };
  }

  private boolean followsRow(Node index) {
    return switch (index.op()) {
      case INDEX -> index.axis() == row;
      case ADD ->
          isPerCell(index.operand(0)) != isPerCell(index.operand(1))
              && followsRow(index.operand(isPerCell(index.operand(0)) ? 0 : 1));
      case SUB -> !isPerCell(index.operand(1)) && followsRow(index.operand(0));
      default -> false;
    };
  }

  private @Nullable String obstacle(Cell cell) {
    GridField field = cell.field();
    String cause =
        field.type().bytes() < Integer.BYTES
            ? "has " + field.type() + "s"
            : MemoryKind.of(field) == MemoryKind.BYTE_ARRAY
                ? "lies in a byte array"
                : isAdjacent(cell) ? null : "has gaps between the values that a row uses";
    return cause == null ? null : "field \"%s\" (which %s)".formatted(field.name(), cause);
  }

  private boolean isAdjacent(Cell cell) {
    GridField field = cell.field();
    long step = 0;
    for (Axis axis : cell.axes()) {
      Index index = cell.index(axis);
      if (index.follows(row)) {
        if (index.shift() != 0) {
          return false;
        }
        step += index.scale() * field.layout().stride(axis);
      }
    }
    return step == 1;
  }

  private static boolean isVectorType(@Nullable Class<?> type) {
    return type == double.class || type == float.class || type == long.class || type == int.class;
  }

  private static boolean castsLongAndFloating(Node cast) {
    List<Type> both = List.of(cast.type(), cast.operand(0).type());
    return both.contains(Type.LONG) && !both.contains(Type.INT);
  }
}
