package gcl.stencil.internal.lift;

import static gcl.stencil.internal.lift.SymbolicValue.Nothing.NOTHING;

import gcl.geometry.Axis;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.sparse.SparseGrid;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Graph;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Neighbour;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/** The cells of fields that a body reads and writes. A cell that it has written reads as that. */
final class FieldAccesses {
  private final Lifting lifting;
  private final Map<Cell, String> positions = new LinkedHashMap<>();
  private final SequencedMap<Cell, GuardedVariable> written = new LinkedHashMap<>();

  FieldAccesses(Lifting lifting) {
    this.lifting = lifting;
  }

  /** Lifts {@code get}, given the arguments. */
  SymbolicValue get(GridField field, List<SymbolicValue> indices) {
    SymbolicValue stored = stored(field, indices);
    if (!field.type().isUnsigned()) {
      return stored;
    }
    // Generated code loads and stores the bits as a signed type's.
    Node valueBits = lifting.graph.literal((int) field.type().wrap(-1));
    return new NodeValue(lifting.graph.apply(Op.AND, lifting.number(stored), valueBits));
  }

  private SymbolicValue stored(GridField field, List<SymbolicValue> indices) {
    Cell cell = cell(field, indices);
    GuardedVariable variable = written.get(cell);
    if (variable != null) {
      return variable.read(lifting);
    }
    if (cell.activeCells().isPresent()) {
      return new NodeValue(
          cell.equals(own(field, cell.component()))
              ? lifting.graph.load(cell)
              : lifting.graph.gather(cell));
    }
    SymbolicValue stored = new NodeValue(lifting.graph.load(cell));
    for (Map.Entry<Cell, GuardedVariable> entry : written.entrySet()) {
      Cell own = entry.getKey();
      if (!cell.isTranslation()
          && own.field().equals(field)
          && own.component() == cell.component()) {
        return lifting.choose(isOwn(cell, indices), entry.getValue().read(lifting), stored);
      }
    }
    return stored;
  }

  /** Returns where a read such as {@code get(i, j, 0)} is of the cell that the body is at. */
  private Condition isOwn(Cell cell, List<SymbolicValue> indices) {
    Condition own = Condition.ALWAYS;
    for (Axis axis : cell.axes()) {
      if (!cell.index(axis).equals(Index.of(axis))) {
        Node index = lifting.number(indices.get(axis.index()));
        own =
            lifting.conditions.and(
                own, new Branches(lifting).compare(Op.EQUAL, index, lifting.graph.index(axis)));
      }
    }
    return own;
  }

  /** Lifts {@code SparseGrid.has}, given the arguments. */
  SymbolicValue has(SparseGrid grid, List<SymbolicValue> indices) {
    Graph graph = lifting.graph;
    Grid inner = grid.field("any").grid(); // a description alone, which allocates nothing
    Neighbour neighbour =
        neighbour(GridAccess.state(inner).space().activeCells().orElseThrow(), indices);
    Node test = neighbour.isOwn() ? graph.truth(true) : graph.isActive(neighbour);
    return new NodeValue(graph.select(test, graph.literal(1), graph.literal(0)));
  }

  /** Lifts {@code set}, given the arguments. */
  SymbolicValue set(GridField field, List<SymbolicValue> arguments) {
    Cell cell = cell(field, arguments.subList(0, arguments.size() - 1));
    if (!cell.axes().stream().allMatch(axis -> cell.index(axis).equals(Index.of(axis)))
        || (cell.activeCells().isPresent() && !cell.equals(own(field, cell.component())))) {
      throw lifting.refusal(
          "writes %s; write only at (i, j, k), have each cell read from its neighbours, and use within() for a single level"
              .formatted(cell));
    }
    written
        .computeIfAbsent(cell, _ -> new GuardedVariable(new NodeValue(lifting.graph.load(cell))))
        .write(lifting, arguments.getLast());
    return NOTHING;
  }

  /** Returns a store for each cell that is written, once the body has ended. */
  List<Node> stores() {
    return written.entrySet().stream()
        .map(
            entry ->
                lifting.graph.store(entry.getKey(), lifting.number(entry.getValue().read(lifting))))
        .toList();
  }

  Map<Cell, String> positions() {
    return Collections.unmodifiableMap(positions);
  }

  private Cell cell(GridField field, List<SymbolicValue> indices) {
    FieldStorage storage = GridAccess.storage(field);
    storage.requireOpen();
    Optional<ActiveCells> sparse = storage.gridState().space().activeCells();
    if (storage.gridState().space().global().isEmpty() && sparse.isEmpty()) {
      throw lifting.refusal(
          "uses field \"%s\", which is on a mesh; write a plain loop over its elements"
              .formatted(field.name()));
    }
    int components = field.layout().components();
    int component = indices.size() > 3 ? lifting.constant(indices.getLast(), "a component") : 0;
    if (component < 0 || component >= components) {
      throw lifting.refusal(
          "uses component %d of field \"%s\"; choose from 0 to %d"
              .formatted(component, field.name(), components - 1));
    }
    Cell cell =
        sparse.isPresent()
            ? sparseCell(field, neighbour(sparse.get(), indices), component)
            : new Cell(
                field,
                index(field, Axis.X, indices),
                index(field, Axis.Y, indices),
                index(field, Axis.Z, indices),
                component);
    positions.computeIfAbsent(cell, _ -> lifting.position());
    return cell;
  }

  private static Cell sparseCell(GridField field, Neighbour at, int component) {
    return at.isOwn()
        ? own(field, component)
        : new Cell(
            field,
            new Index(Axis.X, 1, at.dx(), 0),
            new Index(Axis.Y, 1, at.dy(), 0),
            new Index(Axis.Z, 1, at.dz(), 0),
            component);
  }

  private static Cell own(GridField sparse, int component) {
    return new Cell(sparse, Index.of(Axis.X), Index.ZERO, Index.ZERO, component);
  }

  private Neighbour neighbour(ActiveCells cells, List<SymbolicValue> indices) {
    int[] offsets = new int[Axis.values().length];
    for (Axis axis : Axis.values()) {
      boolean isPresent = cells.axes().contains(axis);
      Index index =
          axis.index() < indices.size()
              ? lifting.indices.of(indices.get(axis.index()))
              : Index.ZERO;
      if (!index.isTranslation(axis) && (isPresent || !index.equals(Index.ZERO))) {
        throw lifting.refusal(
            "has the index %s in %s on a sparse grid; give each of its axes the loop's own index, or that plus a constant"
                .formatted(index, axis));
      }
      offsets[axis.index()] = index.offset();
    }
    if (!cells.reaches(offsets[0], offsets[1], offsets[2])) {
      throw lifting.refusal(
          "reads the offset %s, which is past the halo %s of its sparse grid; open the grid with a wider halo"
              .formatted(Arrays.toString(offsets), cells.denseLayout().halo()));
    }
    return new Neighbour(cells, offsets[0], offsets[1], offsets[2]);
  }

  private Index index(GridField field, Axis axis, List<SymbolicValue> indices) {
    boolean present = field.layout().axes().contains(axis);
    if (axis.index() >= indices.size()) {
      if (present) {
        throw lifting.refusal(
            "gives field \"%s\" no index in %s; give x first, and 0 for an axis that it lacks"
                .formatted(field.name(), axis));
      }
      return Index.ZERO;
    }
    Index index = lifting.indices.of(indices.get(axis.index()));
    if (present) {
      return index;
    }
    lifting.indexBounds.add(
        new Region.IndexBound(
            index,
            1,
            lifting.position(),
            "field \"%s\" (which lacks the axis %s)".formatted(field.name(), axis),
            "give 0 for that index"));
    return Index.ZERO;
  }
}
