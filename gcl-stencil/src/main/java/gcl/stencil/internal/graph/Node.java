package gcl.stencil.internal.graph;

import gcl.geometry.Axis;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One operation of a {@link Graph}. A graph has no two nodes alike, so they are compared by
 * identity. Each has a higher {@link #id} than its operands.
 */
public final class Node {
  private final int id;
  private final Op op;
  private final Type type;
  private final @Nullable Object detail;
  private final List<Node> operands;
  private final @Nullable Node guard;
  private final boolean uniform;
  private final boolean fixed;
  private final boolean dependsOnData;

  Node(
      int id,
      Op op,
      Type type,
      @Nullable Object detail,
      List<Node> operands,
      @Nullable Node guard) {
    this.id = id;
    this.op = op;
    this.type = type;
    this.detail = detail;
    this.operands = operands;
    this.guard = guard;
    boolean readsField = op == Op.LOAD || op == Op.GATHER || op == Op.IS_ACTIVE;
    boolean uniform =
        guard == null && op != Op.INDEX && !readsField && op != Op.STORE && op != Op.TERM;
    boolean fixed = op != Op.LOOKUP && !(detail instanceof Input input && !input.isFinal());
    boolean dependsOnData = readsField;
    for (Node operand : operands) {
      uniform &= operand.uniform;
      fixed &= operand.fixed;
      dependsOnData |= operand.dependsOnData;
    }
    this.uniform = uniform;
    this.fixed = uniform && fixed;
    this.dependsOnData = dependsOnData;
  }

  /** Returns these nodes and all that they need, in the order of their ids. */
  public static List<Node> closure(Collection<Node> roots) {
    return closure(roots, Node::dependencies);
  }

  /** Does the same, but follows only the edges that a function gives. */
  public static List<Node> closure(Collection<Node> roots, Function<Node, List<Node>> edges) {
    var found = new TreeSet<Node>(Comparator.comparingInt(Node::id));
    var pending = new ArrayDeque<>(roots);
    while (!pending.isEmpty()) {
      Node node = pending.pop();
      if (found.add(node)) {
        pending.addAll(edges.apply(node));
      }
    }
    return List.copyOf(found);
  }

  public int id() {
    return id;
  }

  public Op op() {
    return op;
  }

  public Type type() {
    return type;
  }

  public List<Node> operands() {
    return operands;
  }

  public Node operand(int place) {
    return operands.get(place);
  }

  /**
   * Returns the test under which the body reaches an operation that is costly or can throw. Where
   * the test fails, the operation is skipped and its value is never used.
   */
  public Optional<Node> guard() {
    return Optional.ofNullable(guard);
  }

  /** Returns the operands and the guard. */
  public List<Node> dependencies() {
    return guard == null ? operands : Stream.concat(operands.stream(), Stream.of(guard)).toList();
  }

  /** Returns whether the value is the same at all cells of one run. */
  public boolean isUniform() {
    return uniform;
  }

  /**
   * Returns whether the value comes from constants and final variables, so that pinning it is free.
   */
  public boolean isFixed() {
    return fixed;
  }

  /** Returns whether the value depends on what a field holds. */
  public boolean dependsOnData() {
    return dependsOnData;
  }

  /** Returns whether this is a constant number. */
  public boolean isLiteral() {
    return op == Op.CONSTANT && type != Type.OBJECT;
  }

  /** Returns a literal's value, as {@link UniformArithmetic} encodes it. */
  public long bits() {
    return detail(Long.class);
  }

  /** Returns the axis of an {@link Op#INDEX}. */
  public Axis axis() {
    return detail(Axis.class);
  }

  /** Returns the cell of a {@link Op#LOAD}, {@link Op#GATHER} or {@link Op#STORE}. */
  public Cell cell() {
    return detail(Cell.class);
  }

  /** Returns the cell that an {@link Op#IS_ACTIVE} asks about. */
  public Neighbour neighbour() {
    return detail(Neighbour.class);
  }

  /** Returns the method of a {@link Op#CALL}. */
  public Method method() {
    return detail(Method.class);
  }

  /** Returns the class of a {@link Op#LOOKUP}'s table. */
  public Class<?> tableClass() {
    return detail(Class.class);
  }

  /** Returns the name of the user's variable that it is read from, if it is. */
  public Optional<String> variableName() {
    return detail instanceof Input.Variable variable
        ? Optional.of(variable.field().getName())
        : Optional.empty();
  }

  @Nullable Object detail() {
    return detail;
  }

  <T> T detail(Class<T> kind) {
    return kind.cast(Objects.requireNonNull(detail));
  }
}
