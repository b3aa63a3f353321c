package gcl.stencil.internal.graph;

import gcl.internal.os.Hash;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The present values of a graph's {@linkplain Node#isUniform uniform} nodes. They are the arguments
 * of its compiled loops, so most can change freely. Those that have shaped the graph are
 * <em>pinned</em>: the graph holds only while they keep their values.
 */
public final class Uniforms {
  private final Set<Node> pinned = new HashSet<>();
  private long[] numbers = new long[64];
  private @Nullable Object[] objects = new Object[64];

  // What refresh() works out anew, in order, and which of those are pinned.
  private Node[] changing = {};
  private boolean[] mustStay = {};

  private long readings;

  /** Returns a number, as {@link UniformArithmetic} encodes it. */
  public long number(Node node) {
    return numbers[node.id()];
  }

  public @Nullable Object object(Node node) {
    return objects[node.id()];
  }

  /** Has {@link #refresh} follow these nodes and the pinned ones, and no others. */
  public void keep(Collection<Node> used) {
    List<Node> roots = Stream.concat(used.stream(), pinned.stream()).toList();
    SequencedSet<Node> found = new LinkedHashSet<>();
    for (Node node : Node.closure(roots)) {
      if (node.isUniform()
          && (isSource(node) || node.operands().stream().anyMatch(found::contains))) {
        found.add(node);
      }
    }
    changing = found.toArray(Node[]::new);
    mustStay = new boolean[changing.length];
    for (int n = 0; n < changing.length; n++) {
      mustStay[n] = pinned.contains(changing[n]);
    }
  }

  /** Returns whether {@link #refresh} can change a node's value. */
  public boolean canChange(Node node) {
    return Arrays.binarySearch(changing, node, Comparator.comparingInt(Node::id)) >= 0;
  }

  /** Returns whether the graph depends on any value that can change. */
  public boolean mayRecompile() {
    return pinned.stream().anyMatch(node -> !node.isFixed());
  }

  /** Returns whether the graph depends on a test, or on an enum or string, that can change. */
  public boolean pinsChangingTest() {
    return pinned.stream()
        .anyMatch(
            node ->
                !node.isFixed()
                    && (node.type() == Type.BOOLEAN
                        || object(node) instanceof Enum
                        || object(node) instanceof String));
  }

  /** Returns how often {@link #refresh} has been called. */
  public long readings() {
    return readings;
  }

  /** Reads the user's objects again, and returns whether the graph still holds. */
  public boolean refresh() {
    readings++;
    try {
      for (int n = 0; n < changing.length; n++) {
        Node node = changing[n];
        if (!mustStay[n]) {
          evaluate(node);
        } else if (node.type() == Type.OBJECT
            ? !isSame(findObject(node), object(node))
            : findNumber(node) != number(node)) {
          return false;
        }
      }
      return true;
    } catch (RuntimeException _) {
      return false; // reading the body again tells where and why
    }
  }

  /**
   * Returns whether the graph reads an array: as one of these tables or their rows, or at a uniform
   * index.
   */
  public boolean reads(Object array, List<Node> tables) {
    for (int n = 0; n < tables.size(); n++) {
      if (isOrHasRow(object(tables.get(n)), array)) {
        return true;
      }
    }
    for (Node node : changing) {
      if (node.op() == Op.INPUT
          && node.detail(Input.class) instanceof Input.Element
          && isSame(holder(node), array)) {
        return true;
      }
    }
    return false;
  }

  /** Returns a hash of the numbers that can change. */
  public long hash() {
    long hash = 0;
    for (Node node : changing) {
      hash = Hash.mix(hash + 1) ^ number(node);
    }
    return hash;
  }

  void pin(Node node) {
    pinned.add(node);
  }

  boolean isPinned(Node node) {
    return pinned.contains(node);
  }

  /** Works out a node's value, or throws what Java would. */
  void evaluate(Node node) {
    if (node.id() >= numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * node.id());
      objects = Arrays.copyOf(objects, 2 * node.id());
    }
    if (node.type() == Type.OBJECT) {
      objects[node.id()] = findObject(node);
    } else {
      numbers[node.id()] = findNumber(node);
    }
  }

  private static boolean isOrHasRow(@Nullable Object table, Object array) {
    if (table instanceof Object[] rows) {
      for (Object row : rows) {
        if (isOrHasRow(row, array)) {
          return true;
        }
      }
    }
    return isSame(table, array);
  }

  /** Even a final variable counts, since a constructor may make a stencil before it sets that. */
  private static boolean isSource(Node node) {
    return node.op() == Op.INPUT
        && (node.detail(Input.class) instanceof Input.Variable
            || !node.detail(Input.class).isFinal());
  }

  private long findNumber(Node node) {
    return switch (node.op()) {
      case CONSTANT -> node.bits();
      case INPUT -> node.detail(Input.class).number(holder(node), (int) operand(node, 1));
      default ->
          node.operand(0).type() == Type.OBJECT
              ? UniformArithmetic.bits(isSame(holder(node), object(node.operand(1))))
              : UniformArithmetic.evaluate(
                  node, operand(node, 0), operand(node, 1), operand(node, 2));
    };
  }

  private @Nullable Object findObject(Node node) {
    return node.op() == Op.CONSTANT
        ? node.detail(Identity.class).object()
        : node.detail(Input.class).object(holder(node), (int) operand(node, 1));
  }

  private @Nullable Object holder(Node node) {
    return node.operands().isEmpty() ? null : object(node.operand(0));
  }

  private long operand(Node node, int place) {
    return place < node.operands().size() ? number(node.operand(place)) : 0;
  }

  @SuppressWarnings("ReferenceEquality") // two equal lists can come to differ
  private static boolean isSame(@Nullable Object one, @Nullable Object other) {
    return one == other;
  }

  /** An object of the user's as the detail of a constant. */
  record Identity(@Nullable Object object) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Identity that && isSame(object, that.object);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(object);
    }
  }
}
