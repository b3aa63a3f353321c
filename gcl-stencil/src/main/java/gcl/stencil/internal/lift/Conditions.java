package gcl.stencil.internal.lift;

import static gcl.stencil.internal.lift.Condition.ALWAYS;
import static gcl.stencil.internal.lift.Condition.NEVER;

import gcl.stencil.internal.graph.Graph;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The algebra of {@link Condition}s, and their way to and from the nodes of a graph. */
final class Conditions {
  private record Branch(Node test, Condition yes, Condition no) {}

  /** How the tests of a diagram are sorted. For each order some bodies have huge diagrams. */
  enum Order {
    /** As they were worked out. */
    CREATION,
    /** As they first met another test, which suits arrays of booleans that are filled early. */
    MEETING
  }

  private static final int MANY_BRANCHES = 200;
  private static final int MOST_BRANCHES = 30_000;

  private final Order order;

  private final Lifting lifting;
  private final Graph graph;
  private final Map<Node, Integer> levels = new HashMap<>();
  private final Map<Branch, Condition> made = new HashMap<>();
  private final Map<List<Condition>, Condition> chosen = new HashMap<>();
  private final Map<List<Condition>, Condition> simplified = new HashMap<>();
  private final Map<Condition, Node> nodes = new HashMap<>();
  private final Map<Node, Condition> ofNodes = new HashMap<>();

  Conditions(Lifting lifting, Order order) {
    this.order = order;
    this.lifting = lifting;
    this.graph = lifting.graph;
  }

  /** Returns whether the diagrams have grown so much that another order is worth a try. */
  boolean areLarge() {
    return made.size() > MANY_BRANCHES;
  }

  /** Returns the cells at which a test is true. */
  Condition of(Node test) {
    if (test.isLiteral()) {
      return test.bits() != 0 ? ALWAYS : NEVER;
    }
    Condition known = ofNodes.get(test);
    return known != null
        ? known
        : test.op() == Op.NOT ? not(of(test.operand(0))) : branch(test, ALWAYS, NEVER);
  }

  /** Returns the test that is true at these cells. */
  Node node(Condition condition) {
    if (condition.isConstant()) {
      return graph.truth(condition.isAlways());
    }
    Node node = nodes.get(condition);
    if (node == null) {
      node = expand(condition.test(), condition.yes, condition.no);
      nodes.put(condition, node);
      ofNodes.put(node, condition);
    }
    return node;
  }

  Condition not(Condition a) {
    return choose(a, NEVER, ALWAYS);
  }

  Condition and(Condition a, Condition b) {
    return choose(a, b, NEVER);
  }

  Condition or(Condition a, Condition b) {
    return choose(a, ALWAYS, b);
  }

  /** Returns a short condition that equals {@code a} at the cells of {@code care}. */
  Condition simplify(Condition a, Condition care) {
    if (a.isConstant() || care.isConstant()) {
      return a;
    }
    if (a.equals(care)) {
      return ALWAYS;
    }
    Condition result = simplified.get(List.of(a, care));
    if (result == null) {
      Node test = a.test();
      Condition careYes = care.given(test, true);
      Condition careNo = care.given(test, false);
      if (!firstTest(a, care).equals(test)) {
        result = simplify(a, or(care.yes, care.no));
      } else if (careYes.isNever() || careNo.isNever()) {
        result = careYes.isNever() ? simplify(a.no, careNo) : simplify(a.yes, careYes);
      } else {
        result = branch(test, simplify(a.yes, careYes), simplify(a.no, careNo));
      }
      simplified.put(List.of(a, care), result);
    }
    return result;
  }

  private Node expand(Node test, Condition yes, Condition no) {
    if (yes.isAlways()) {
      return no.isNever() ? test : graph.apply(Op.OR, test, node(no));
    }
    if (no.isNever()) {
      return graph.apply(Op.AND, test, node(yes));
    }
    Node opposite = graph.apply(Op.NOT, test);
    if (no.isAlways()) {
      return yes.isNever() ? opposite : graph.apply(Op.OR, opposite, node(yes));
    }
    Node otherwise = graph.apply(Op.AND, opposite, node(no));
    return yes.isNever()
        ? otherwise
        : graph.apply(Op.OR, graph.apply(Op.AND, test, node(yes)), otherwise);
  }

  private Condition choose(Condition by, Condition yes, Condition no) {
    if (by.isConstant() || yes.equals(no)) {
      return by.isNever() ? no : yes;
    }
    if (yes.isAlways() && no.isNever()) {
      return by;
    }
    Condition result = chosen.get(List.of(by, yes, no));
    if (result == null) {
      Node test = firstTest(by, yes, no);
      result =
          branch(
              test,
              choose(by.given(test, true), yes.given(test, true), no.given(test, true)),
              choose(by.given(test, false), yes.given(test, false), no.given(test, false)));
      chosen.put(List.of(by, yes, no), result);
    }
    return result;
  }

  /**
   * Returns the test that comes first in some diagrams. A test that has met no other needs no level
   * yet.
   */
  private Node firstTest(Condition... conditions) {
    List<Node> tests =
        Stream.of(conditions)
            .filter(one -> !one.isConstant())
            .map(Condition::test)
            .distinct()
            .sorted(Comparator.comparingInt(Node::id))
            .toList();
    if (tests.size() > 1) {
      tests.forEach(
          test -> levels.putIfAbsent(test, order == Order.CREATION ? test.id() : levels.size()));
    }
    return Collections.max(tests, Comparator.comparingInt(test -> levels.getOrDefault(test, 0)));
  }

  private Condition branch(Node test, Condition yes, Condition no) {
    if (made.size() > MOST_BRANCHES) {
      throw lifting.refusal(
          "combines its tests on data in too many ways; work each test out where it is used, or join them with & and | in place of && and ||");
    }
    return yes.equals(no)
        ? yes
        : made.computeIfAbsent(new Branch(test, yes, no), _ -> new Condition(test, yes, no));
  }
}
