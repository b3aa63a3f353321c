package gcl.stencil.internal.graph;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.GridField;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a body does in a box of cells. A body that tests its indices has a region for each way in
 * which those tests turn out.
 *
 * @param nodes the stores or the term of a reduction with all that they need, in order
 * @param positions each cell that the body names, in order, with its first place in the source
 * @param indexBounds the indices that must stay below a length, other than those of its cells
 */
public record Region(
    Box box, List<Node> nodes, Map<Cell, String> positions, List<IndexBound> indexBounds) {
  /**
   * An index into a table, or along an axis that a field lacks.
   *
   * @param position where in the source it is used
   * @param subject what it is an index into, such as "a table of 8 values"
   */
  public record IndexBound(
      Index index, int length, String position, String subject, String remedy) {}

  /** Returns whether it gives the terms of a reduction. */
  public boolean reduces() {
    return nodes.stream().anyMatch(node -> node.op() == Op.TERM);
  }

  /** Returns the cells that it reads. */
  public List<Cell> loads() {
    return cells(Op.LOAD);
  }

  /** Returns the neighbours that it reads on a sparse grid, which are not among its loads. */
  public List<Cell> gathers() {
    return cells(Op.GATHER);
  }

  /** Returns the cells that it writes. */
  public List<Cell> stores() {
    return cells(Op.STORE);
  }

  /** Returns the fields that it writes or reads, with repeats. */
  public Stream<GridField> fields() {
    return Stream.of(stores(), loads(), gathers()).flatMap(List::stream).map(Cell::field);
  }

  /**
   * Returns the uniform values that its cells compute with, with repeats. Literals are left out.
   */
  public Stream<Node> arguments() {
    return nodes.stream()
        .filter(node -> !node.isUniform())
        .flatMap(node -> node.dependencies().stream())
        .filter(node -> node.isUniform() && !node.isLiteral());
  }

  /** Returns whether what it does changes with the loop's index along an axis. */
  public boolean follows(Axis axis) {
    return usesAsNumber(axis)
        || Stream.concat(loads().stream(), stores().stream()).anyMatch(cell -> cell.follows(axis));
  }

  /** Returns whether it computes with an index, or looks a table up by it. */
  public boolean usesAsNumber(Axis axis) {
    return nodes.stream().anyMatch(node -> node.op() == Op.INDEX && node.axis() == axis);
  }

  /** Returns the number of operations at each cell. */
  public int operations() {
    return (int) nodes.stream().filter(node -> !node.isUniform()).count();
  }

  /** Returns the error for what the body does with a cell. */
  public Refusal refusal(Cell cell, String causeAndRemedy) {
    return new Refusal(Objects.requireNonNull(positions.get(cell)), causeAndRemedy);
  }

  private List<Cell> cells(Op op) {
    return nodes.stream().filter(node -> node.op() == op).map(Node::cell).toList();
  }
}
