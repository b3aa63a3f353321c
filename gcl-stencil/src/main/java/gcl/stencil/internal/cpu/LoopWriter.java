package gcl.stencil.internal.cpu;

import static java.util.stream.Collectors.toSet;

import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;

/**
 * Writes the method of one {@link Loop}:
 *
 * <pre>
 * what is uniform
 * for each row:
 *   what changes from row to row, and the addresses
 *   for each cell, or vector of cells:
 *     the plan's nodes
 * </pre>
 */
final class LoopWriter {
  private final CodeBuilder code;
  private final LoopPlan plan;
  private final Variation variation;
  private final Parameters parameters;
  private final LoopOrder order;
  private final LoopVariables variables;
  private final ScalarCode scalars;
  private final VectorCode vectors;
  private final NodeCode perCell;

  /** All that the loop computes or takes, in the order of the ids. */
  private final List<Node> needed;

  /** Those that are the same along a row, and are operands of those that are not. */
  private final Set<Node> broadcast;

  /** The loads that the vector before has done, each with the load that did it. */
  private final SequencedMap<Node, Node> carried;

  private final Addresses addresses;
  private final Set<Node> defined = new HashSet<>();

  /** For each adjacent lookup, the variables with its table and the index at the row's start. */
  private final Map<Node, int[]> tables = new HashMap<>();

  LoopWriter(
      CodeBuilder code,
      LoopPlan plan,
      Variation variation,
      Parameters parameters,
      LoopOrder order) {
    this.code = code;
    this.plan = plan;
    this.variation = variation;
    this.parameters = parameters;
    this.order = order;
    variables = new LoopVariables(code, plan.lanes());
    scalars = new ScalarCode(code, variables);
    vectors = new VectorCode(code, variables, scalars, plan.lanes());
    perCell = plan.isVector() ? vectors : scalars;
    needed = Node.closure(plan.nodes(), this::dependencies);
    broadcast =
        needed.stream()
            .filter(
                node ->
                    plan.isVector()
                        && variation.isPerCell(node)
                        && !plan.reads().containsKey(node)
                        && !variation.isAdjacentLookup(node))
            .flatMap(node -> node.operands().stream())
            .collect(toSet());
    List<Node> accesses =
        needed.stream()
            .filter(
                node ->
                    (node.op() == Op.LOAD || node.op() == Op.STORE)
                        && !plan.reads().containsKey(node))
            .toList();
    carried = variation.carriedLoads(plan.isVector() ? accesses : List.of(), plan.lanes());
    List<Cell> cells = accesses.stream().map(Node::cell).toList();
    List<Cell> gathers =
        plan.nodes().stream().filter(node -> node.op() == Op.GATHER).map(Node::cell).toList();
    addresses = new Addresses(code, parameters, order, variables, plan.isVector(), cells, gathers);
  }

  void write() {
    needed.stream().filter(Node::isUniform).forEach(this::defineShared);
    variables.forEachRow(order.middle(), this::writeRow);
    code.return_();
  }

  private void writeRow() {
    addresses.startRow();
    needed.stream()
        .filter(node -> !node.isUniform() && !variation.isPerCell(node))
        .forEach(this::defineShared);
    needed.stream()
        .filter(node -> variation.isAdjacentLookup(node) && !plan.reads().containsKey(node))
        .forEach(this::findTable);
    variables.forEachCell(
        this::loadCarried,
        () -> {
          writeCell();
          carried.forEach(vectors::assign);
        });
    if (plan.hasTail()) {
      defined.removeIf(variation::isPerCell);
      variables.forTail(this::writeCell);
    }
    if (plan.usesBuffers()) {
      addresses.advanceBuffers();
    }
  }

  private void loadCarried() {
    for (Node load : carried.keySet()) {
      vectors.load(load, addresses.of(load.cell(), true));
      defined.add(load);
    }
  }

  private void writeCell() {
    for (Node node : plan.nodes()) {
      define(node);
      Integer buffer = plan.writes().get(node);
      if (buffer != null) {
        perCell.store(node, addresses.buffer(buffer, node.type()));
      }
    }
  }

  /** Defines a node that is the same along a row. */
  private void defineShared(Node node) {
    if (node.op() == Op.INDEX) {
      code.iload(variables.index(node.axis()));
      scalars.define(node);
    } else if (node.op() == Op.LOAD) {
      scalars.load(node, addresses.of(node.cell(), false));
    } else if (!node.isUniform()) {
      scalars.compute(node);
    } else if (!node.isLiteral()) {
      scalars.loadArgument(node, parameters.slot(node));
    }
    if (broadcast.contains(node)) {
      vectors.broadcast(node);
    }
    defined.add(node);
  }

  /** Defines a node at the present cell. What comes from memory is loaded at its first use. */
  private void define(Node node) {
    if (!defined.add(node)) {
      return;
    }
    Integer buffer = plan.reads().get(node);
    if (buffer != null) {
      perCell.load(node, addresses.buffer(buffer, node.type()));
    } else if (variation.isAdjacentLookup(node)) {
      perCell.load(node, placeInTable(node));
    } else {
      node.dependencies().forEach(this::define);
      switch (node.op()) {
        case INDEX -> defineRowIndex(node);
        case LOAD -> perCell.load(node, addresses.of(node.cell(), true));
        case GATHER ->
            scalars.load(
                node, addresses.ofNeighbour(node.cell(), () -> scalars.push(node.operand(0))));
        case STORE -> perCell.store(node.operand(0), addresses.of(node.cell(), true));
        case TERM -> perCell.store(node.operand(0), addresses.buffer(LoopPlan.TERMS, node.type()));
        default -> perCell.compute(node);
      }
    }
  }

  private void defineRowIndex(Node node) {
    Runnable index = () -> variables.positionPlus(variables.index(order.row()));
    if (plan.isVector()) {
      vectors.count(node, index);
    } else {
      index.run();
      scalars.define(node);
    }
  }

  private void findTable(Node lookup) {
    scalars.push(lookup.operand(0));
    code.checkcast(Addresses.descriptor(lookup.tableClass()));
    int table = variables.store(TypeKind.REFERENCE);
    pushAtStartOfRow(lookup.operand(1));
    tables.put(lookup, new int[] {table, variables.store(TypeKind.INT)});
  }

  /** Pushes the index of an adjacent lookup, which has nothing but sums and differences. */
  private void pushAtStartOfRow(Node index) {
    if (!variation.isPerCell(index)) {
      scalars.push(index);
    } else if (index.op() == Op.INDEX) {
      code.iload(variables.index(order.row()));
    } else {
      index.operands().forEach(this::pushAtStartOfRow);
      code.with(OperatorInstruction.of(index.op() == Op.ADD ? Opcode.IADD : Opcode.ISUB));
    }
  }

  private MemoryOperand placeInTable(Node lookup) {
    int[] locals = Objects.requireNonNull(tables.get(lookup));
    return new MemoryOperand(
        MemoryKind.ARRAY,
        TypeKind.from(lookup.tableClass().componentType()),
        () -> code.aload(locals[0]),
        () -> {
          variables.positionPlus(locals[1]);
          code.i2l();
        });
  }

  private List<Node> dependencies(Node node) {
    if (node.isUniform() || plan.reads().containsKey(node)) {
      return List.of();
    }
    return variation.isAdjacentLookup(node) ? sharedParts(node) : node.dependencies();
  }

  /** Returns the table of an adjacent lookup, and the parts of its index that a row shares. */
  private List<Node> sharedParts(Node node) {
    return variation.isPerCell(node)
        ? node.operands().stream().flatMap(operand -> sharedParts(operand).stream()).toList()
        : List.of(node);
  }
}
