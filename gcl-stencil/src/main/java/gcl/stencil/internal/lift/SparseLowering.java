package gcl.stencil.internal.lift;

import gcl.geometry.Axis;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.IntField;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.GridAccess;
import gcl.internal.plan.GhostSpec;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Graph;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Neighbour;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Rewrites a body on a sparse grid for a loop over its local indices. The global indices and the
 * places of the neighbours are then read from {@link SparseTables}.
 */
final class SparseLowering {
  private final Graph graph;
  private final Grid grid;
  private final ActiveCells cells;
  private final SparseTables tables;
  private final String position;
  private final Map<Node, Node> lowered = new HashMap<>();
  private Set<GridField> written = Set.of();

  SparseLowering(Graph graph, Grid grid, String position) {
    this.graph = graph;
    this.grid = grid;
    this.cells = GridAccess.state(grid).space().activeCells().orElseThrow();
    this.tables = SparseTables.of(grid);
    this.position = position;
  }

  Region lower(Region region) {
    for (Cell cell : region.positions().keySet()) {
      if (!cell.field().grid().equals(grid)) {
        throw region.refusal(
            cell,
            "uses field \"%s\" beside those of a sparse grid; copy it to a field of that grid"
                .formatted(cell.field().name()));
      }
    }
    written = region.stores().stream().map(Cell::field).collect(Collectors.toSet());
    // A table is made only if something still needs it, so the nodes are found from the outputs.
    List<Node> outputs =
        region.nodes().stream()
            .filter(node -> node.op() == Op.STORE || node.op() == Op.TERM)
            .toList();
    for (Node node :
        Node.closure(outputs, node -> isBounceBack(node) ? List.of() : node.dependencies())) {
      lowered.put(node, node.isUniform() ? node : lower(node));
    }
    return new Region(
        GhostSpec.EVERYWHERE,
        Node.closure(outputs.stream().map(this::loweredOf).toList()),
        region.positions(),
        List.of());
  }

  private Node lower(Node node) {
    if (isBounceBack(node)) {
      Cell neighbour = node.operand(1).cell();
      return graph.gather(
          neighbour,
          load(tables.neighboursOrOwn(Neighbour.of(cells, neighbour), (int) distance(node))));
    }
    return switch (node.op()) {
      case INDEX ->
          cells.axes().contains(node.axis())
              ? load(tables.coordinates(node.axis()))
              : graph.literal(0);
      case GATHER ->
          graph.gather(node.cell(), load(tables.neighbours(Neighbour.of(cells, node.cell()))));
      case IS_ACTIVE -> isActive(node.neighbour());
      default -> graph.rewritten(node, this::loweredOf);
    };
  }

  private Node isActive(Neighbour neighbour) {
    if (!neighbour.cells().equals(cells)) {
      throw new Refusal(
          position,
          "calls has() on a sparse grid that its fields do not lie on; call it on their grid");
    }
    return graph.apply(Op.LESS, load(tables.neighbours(neighbour)), graph.literal(cells.absent()));
  }

  /**
   * Returns whether a node takes a neighbour if that is active, and else a planar component of the
   * cell itself. One table can then say where the value lies in either case.
   */
  private boolean isBounceBack(Node node) {
    if (node.op() != Op.SELECT
        || node.operand(0).op() != Op.IS_ACTIVE
        || node.operand(1).op() != Op.GATHER
        || node.operand(2).op() != Op.LOAD) {
      return false;
    }
    Cell neighbour = node.operand(1).cell();
    GridField field = neighbour.field();
    return node.operand(0).neighbour().equals(Neighbour.of(cells, neighbour))
        && node.operand(2).cell().field().equals(field)
        && !written.contains(field)
        && (distance(node) == 0 || field.layout().isPlanar())
        && field.layout().length() <= Integer.MAX_VALUE;
  }

  /** Returns how far the cell's own component lies from the one that it takes of its neighbour. */
  private static long distance(Node bounceBack) {
    Cell neighbour = bounceBack.operand(1).cell();
    return (bounceBack.operand(2).cell().component() - neighbour.component())
        * neighbour.field().layout().componentStride();
  }

  private Node load(IntField table) {
    return graph.load(new Cell(table, Index.of(Axis.X), Index.ZERO, Index.ZERO, 0));
  }

  private Node loweredOf(Node node) {
    return Objects.requireNonNull(lowered.get(node));
  }
}
