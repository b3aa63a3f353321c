package gcl.stencil.internal.cpu;

import gcl.grid.GridField;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Region;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Cuts a region into loops over one row, which pass values on in row buffers. There are two reasons
 * for a cut. What no vector can do goes into scalar loops between the vector ones. And the JIT
 * gives up on a loop that is too large: it stops inlining, boxes the vectors, and runs 50 times
 * slower.
 */
final class LoopPlanner {
  // What a loop may hold, in operations. An access to memory counts as several.
  private static final int VECTOR_BUDGET = 80;

  /** A larger loop runs out of registers, but that costs less than a first cut. */
  private static final int SINGLE_LOOP_BUDGET = 140;

  private static final int VECTOR_ACCESS = 2;
  private static final int SCALAR_BUDGET = 400;
  private static final int SCALAR_ACCESS = 16;

  /**
   * A gather that feeds vector loops counts as so many accesses. Each loop then follows only a few
   * streams, which the processor can prefetch.
   */
  private static final int GATHER_BESIDE_VECTORS = 10;

  private static final Set<Op> CHEAP = Set.of(Op.ADD, Op.SUB, Op.MUL, Op.NEG);
  private static final int DEEPEST_RECOMPUTATION = 5;

  private final Variation variation;
  private final int vectorBits;

  /** The nodes that are computed at each cell, with stores after the loads of their fields. */
  private final List<Node> perCell;

  private final int lanes;

  /**
   * Prepares the plan.
   *
   * @param vectorBits 0 for scalar code alone
   */
  LoopPlanner(Region region, Variation variation, int vectorBits) {
    this.variation = variation;
    this.vectorBits = vectorBits;
    List<Node> outputs =
        region.nodes().stream()
            .filter(node -> node.op() == Op.STORE || node.op() == Op.TERM)
            .toList();
    perCell = Node.closure(outputs, this::operands).stream().filter(variation::isPerCell).toList();
    boolean wide =
        perCell.stream()
            .flatMap(node -> Stream.concat(Stream.of(node), operands(node).stream()))
            .anyMatch(node -> node.type().isWide());
    lanes = Math.max(1, vectorBits / (wide ? Long.SIZE : Integer.SIZE));
  }

  /** Returns what keeps parts of the body from being vector code. */
  List<String> obstacles() {
    return perCell.stream()
        .flatMap(node -> variation.obstacle(node, vectorBits).stream())
        .distinct()
        .toList();
  }

  /**
   * Returns whether vectors save more than the passing of values to and from scalar loops costs.
   */
  boolean vectorsPay() {
    Set<Node> passed = new HashSet<>();
    long scalar = 0;
    for (Node node : perCell) {
      scalar += isVector(node) ? 0 : 1;
      operands(node).stream()
          .filter(operand -> variation.isPerCell(operand) && isVector(operand) != isVector(node))
          .forEach(passed::add);
    }
    return (scalar + passed.size()) * lanes + perCell.size() - scalar + passed.size()
        < (long) perCell.size() * lanes;
  }

  List<LoopPlan> plan() {
    List<List<Node>> loops = cut(SINGLE_LOOP_BUDGET);
    loops = loops.size() > 1 ? cut(VECTOR_BUDGET) : loops;
    // A tail is a second copy of the body. Without one, CpuKernel visits the ends of the rows
    // again.
    boolean hasTail =
        lanes > 1
            && variation.isRepeatable()
            && obstacles().isEmpty()
            && cut(SINGLE_LOOP_BUDGET / 2).size() == 1;
    return withBuffers(loops, recomputed(loops), hasTail);
  }

  private List<List<Node>> cut(int vectorBudget) {
    List<List<Node>> loops = new ArrayList<>();
    Set<Node> present = new HashSet<>();
    int weight = 0;
    for (Node node : schedule()) {
      boolean vector = isVector(node);
      if (loops.isEmpty()
          || isVector(loops.getLast().getFirst()) != vector
          || weight > (vector ? vectorBudget : SCALAR_BUDGET)) {
        loops.add(new ArrayList<>());
        present.clear();
        weight = 0;
      }
      loops.getLast().add(node);
      weight += add(node, present, vector ? VECTOR_ACCESS : SCALAR_ACCESS);
    }
    return loops;
  }

  /** Returns what a loop needs at the same cell. It finds its place in a table once for a row. */
  private List<Node> operands(Node node) {
    return variation.isAdjacentLookup(node) ? List.of() : node.dependencies();
  }

  private boolean isVector(Node node) {
    return lanes > 1 && variation.obstacle(node, vectorBits).isEmpty();
  }

  /** Returns whether each loop that needs a node gets it anew, as cheaply as from a buffer. */
  private boolean isRepeated(Node node) {
    if (!variation.isPerCell(node) || node.op() == Op.INDEX) {
      return true;
    }
    boolean unchanging =
        node.op() == Op.LOAD
            ? !variation.isWritten(node.cell().field())
            : variation.isAdjacentLookup(node);
    return unchanging && (lanes == 1 || isVector(node));
  }

  /**
   * Puts the nodes in order. Scalar and vector phases take turns, and each node is in the first
   * that it can be in. Within a phase they keep the order of the source, which keeps few alive.
   */
  private List<Node> schedule() {
    Map<Node, Integer> phases = new HashMap<>();
    Map<Node, Integer> places = new HashMap<>();
    Map<GridField, List<Node>> loads = new HashMap<>();
    List<Node> nodes = perCell.stream().filter(node -> !isRepeated(node)).toList();
    nodes.stream()
        .filter(node -> node.op() == Op.LOAD)
        .forEach(
            load -> loads.computeIfAbsent(load.cell().field(), _ -> new ArrayList<>()).add(load));
    for (Node node :
        nodes.stream().sorted(Comparator.comparing(one -> one.op() == Op.STORE)).toList()) {
      List<Node> earlier = new ArrayList<>(operands(node));
      if (node.op() == Op.STORE) {
        earlier.addAll(loads.getOrDefault(node.cell().field(), List.of()));
      }
      int phase = earlier.stream().mapToInt(other -> phases.getOrDefault(other, 0)).max().orElse(0);
      phases.put(node, phase + ((phase % 2 == 1) == isVector(node) ? 0 : 1));
      places.put(
          node,
          node.op() == Op.STORE
              ? earlier.stream().mapToInt(Node::id).max().orElseThrow()
              : node.id());
    }
    return nodes.stream()
        .sorted(
            Comparator.<Node>comparingInt(node -> phases.getOrDefault(node, 0))
                .thenComparingInt(node -> places.getOrDefault(node, 0))
                .thenComparing(node -> node.op() == Op.STORE))
        .toList();
  }

  /** Adds a node to those of a loop, and returns how much that adds to the loop's size. */
  private int add(Node node, Set<Node> present, int access) {
    present.add(node);
    int weight =
        switch (node.op()) {
          case LOAD, STORE, TERM -> access;
          case GATHER -> (lanes > 1 ? GATHER_BESIDE_VECTORS : 2) * access;

          case CALL, LOOKUP, SELECT, LESS, LESS_OR_EQUAL, EQUAL -> 2;
          default -> 1;
        };
    for (Node operand : node.isUniform() ? List.<Node>of() : operands(node)) {
      if (!present.contains(operand)) {
        // A value from an earlier loop costs a load here, and may have cost a store there.
        weight += isRepeated(operand) ? add(operand, present, access) : 2 * access;
        present.add(operand);
      }
    }
    return weight;
  }

  /**
   * Returns the values that later loops compute again. Each takes one cheap operation on values
   * that are passed on anyway, so that saves a store, and room in the cache.
   */
  private Set<Node> recomputed(List<List<Node>> loops) {
    Map<Node, Integer> lastUse = lastUses(loops, Set.of());
    Map<Node, Integer> depths = new HashMap<>();
    Set<Node> passed = new HashSet<>();
    boolean oneKind = loops.stream().map(loop -> isVector(loop.getFirst())).distinct().count() == 1;
    for (int n = 0; n < loops.size() && oneKind; n++) {
      for (Node node : loops.get(n)) {
        if (lastUse.getOrDefault(node, n) > n) {
          passed.add(node);
          int depth =
              1
                  + operands(node).stream()
                      .mapToInt(operand -> depths.getOrDefault(operand, 0))
                      .max()
                      .orElse(0);
          if (CHEAP.contains(node.op())
              && depth <= DEEPEST_RECOMPUTATION
              && operands(node).stream()
                  .allMatch(operand -> passed.contains(operand) || !variation.isPerCell(operand))) {
            depths.put(node, depth);
          }
        }
      }
    }
    return depths.keySet();
  }

  /** Returns the last loop that needs each value. */
  private Map<Node, Integer> lastUses(List<List<Node>> loops, Set<Node> recomputed) {
    Map<Node, Integer> lastUse = new HashMap<>();
    for (int n = 0; n < loops.size(); n++) {
      List<Node> direct = loops.get(n).stream().flatMap(node -> operands(node).stream()).toList();
      for (Node used :
          Node.closure(direct, node -> recomputed.contains(node) ? operands(node) : List.of())) {
        lastUse.put(used, n);
      }
    }
    return lastUse;
  }

  private List<LoopPlan> withBuffers(
      List<List<Node>> loops, Set<Node> recomputed, boolean hasTail) {
    Map<Node, Integer> lastUse = lastUses(loops, recomputed);
    lastUse.keySet().removeAll(recomputed);
    List<LoopPlan> plans = new ArrayList<>();
    Map<Node, Integer> alive = new HashMap<>();
    for (List<Node> nodes : loops) {
      int n = plans.size();
      Map<Node, Integer> reads = Map.copyOf(alive);
      Map<Node, Integer> writes = new HashMap<>();
      var taken = new BitSet();
      taken.set(LoopPlan.TERMS);
      alive.values().forEach(taken::set);
      for (Node node : nodes) {
        if (lastUse.getOrDefault(node, n) > n) {
          int buffer = taken.nextClearBit(0);
          taken.set(buffer);
          writes.put(node, buffer);
        }
      }
      plans.add(
          new LoopPlan(isVector(nodes.getFirst()) ? lanes : 1, nodes, reads, writes, hasTail));
      alive.putAll(writes);
      alive.keySet().removeIf(node -> lastUse.getOrDefault(node, n) <= n);
    }
    return plans;
  }
}
