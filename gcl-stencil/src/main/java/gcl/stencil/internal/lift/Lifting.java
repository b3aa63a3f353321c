package gcl.stencil.internal.lift;

import static gcl.stencil.internal.lift.SymbolicValue.Nothing.NOTHING;

import gcl.geometry.Box;
import gcl.stencil.internal.graph.Graph;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Type;
import gcl.stencil.internal.lift.SymbolicValue.Choice;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;

/** What all parts of the lifter share while they work on one region. */
final class Lifting {
  private static final int DEEPEST_CALL = 100;

  final Graph graph;
  final Conditions conditions;
  final Indices indices;
  final FieldAccesses cells;
  final Heap heap;
  final CallInliner calls;
  final List<Region.IndexBound> indexBounds = new ArrayList<>();

  /** The cells at which the present instruction runs. */
  Condition path = Condition.ALWAYS;

  /** The methods that are being inlined, the innermost first. */
  private final Deque<MethodInterpreter> inlined = new ArrayDeque<>();

  private final String start;
  private long instructions;

  /**
   * Starts on a box.
   *
   * @param maySplit whether a test of an index may split the box
   * @param start where the body begins in the source
   */
  Lifting(
      Graph graph,
      CallInliner.Cache cache,
      Box box,
      boolean maySplit,
      Conditions.Order order,
      String start) {
    this.graph = graph;
    this.start = start;
    conditions = new Conditions(this, order);
    indices = new Indices(this, box, maySplit);
    cells = new FieldAccesses(this);
    heap = new Heap(this);
    calls = new CallInliner(this, cache);
  }

  /** Runs a method on the present path, and returns its result. */
  SymbolicValue inline(MethodCode code, List<SymbolicValue> arguments, List<Class<?>> types) {
    if (inlined.size() == DEEPEST_CALL) {
      throw refusal(
          "nests calls over %d deep; give the recursion a constant depth".formatted(DEEPEST_CALL));
    }
    var interpreter = new MethodInterpreter(this, code);
    Condition entry = path;
    inlined.push(interpreter);
    SymbolicValue result = interpreter.run(new Frame(code, path, arguments, types));
    inlined.pop();
    path = entry;
    return result;
  }

  /** Counts an instruction, so that an endless loop is refused. */
  void count() {
    if (++instructions > 50L * Lifter.MOST_OPERATIONS) {
      throw refusal(Lifter.TOO_LARGE);
    }
  }

  /** Returns the one value where a condition holds, and the other elsewhere. */
  SymbolicValue choose(Condition condition, SymbolicValue yes, SymbolicValue no) {
    if (condition.isConstant() || yes.equals(no)) {
      return condition.isNever() ? no : yes;
    }
    if (yes instanceof NodeValue(Node a)
        && no instanceof NodeValue(Node b)
        && a.type() == b.type()
        && a.type() != Type.OBJECT) {
      return new NodeValue(graph.select(conditions.node(condition), a, b));
    }
    return yes == NOTHING || no == NOTHING ? NOTHING : new Choice(condition, yes, no);
  }

  /** Does something with an object, or with each of those that a test on data chooses among. */
  SymbolicValue withEach(SymbolicValue object, UnaryOperator<SymbolicValue> action) {
    if (!(object instanceof Choice(Condition test, SymbolicValue yes, SymbolicValue no))) {
      return action.apply(object);
    }
    Condition entry = path;
    Condition whereYes = conditions.and(entry, test);
    if (whereYes.isNever() || whereYes.equals(entry)) {
      return withEach(whereYes.isNever() ? no : yes, action);
    }
    path = whereYes;
    SymbolicValue ofYes = withEach(yes, action);
    path = conditions.and(entry, conditions.not(test));
    SymbolicValue ofNo = withEach(no, action);
    path = entry;
    return choose(conditions.simplify(test, entry), ofYes, ofNo);
  }

  /** Returns the test that is true on the present path. */
  Node guard() {
    return conditions.node(path);
  }

  /** Returns the node of a number. */
  Node number(SymbolicValue value) {
    if (value instanceof NodeValue(Node node) && node.type() != Type.OBJECT) {
      return graph.known(node);
    }
    throw refusal("uses an object as a number; unbox it before the run");
  }

  /** Returns a whole number that must be the same at all cells, such as the length of an array. */
  int constant(SymbolicValue value, String what) {
    Node node = number(value);
    if (!node.isUniform()) {
      throw refusal(
          "has %s that depends on %s; go through all candidates in a loop with constant bounds, and choose among their values"
              .formatted(what, node.dependsOnData() ? "data" : "the cell"));
    }
    return (int) graph.pin(node);
  }

  /**
   * Returns the present line, and that of the body itself if it is in a method that the body calls.
   */
  String position() {
    if (inlined.isEmpty()) {
      return start;
    }
    String inner = inlined.getFirst().position();
    String outer = inlined.getLast().position();
    return inner.equals(outer) ? inner : inner + " (called from " + outer + ")";
  }

  Refusal refusal(String causeAndRemedy) {
    return new Refusal(position(), causeAndRemedy);
  }
}
