package gcl.stencil.internal.lift;

import gcl.stencil.internal.graph.Node;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;

/** What a variable of the body holds while it is lifted. */
sealed interface SymbolicValue {
  /** A number, or an object that the body did not make. A boxed number is just the number. */
  record NodeValue(Node node) implements SymbolicValue {}

  /** What {@code lcmp} and its kin leave for the branch that follows them. */
  record Comparison(Node left, Node right, boolean nanIsGreater) implements SymbolicValue {}

  /** An array that the body has made. */
  record LocalArray(Class<?> type, List<GuardedVariable> elements) implements SymbolicValue {
    @Override
    public boolean equals(Object other) {
      return this == other;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(this);
    }
  }

  /** An object that the body has made. */
  record LocalObject(Class<?> type, Map<Field, GuardedVariable> fields) implements SymbolicValue {
    @Override
    public boolean equals(Object other) {
      return this == other;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(this);
    }
  }

  /**
   * A lambda: an object of an interface whose one method calls a target, with some arguments given.
   */
  record Closure(Class<?> type, Target target, List<SymbolicValue> captured)
      implements SymbolicValue {}

  /** A part of a table of several dimensions, such as {@code area[j]}. */
  record TableRow(Class<?> tableClass, List<Node> tableAndIndices) implements SymbolicValue {}

  /** An iterator over a list of the user's. */
  record ListCursor(Node list, GuardedVariable next) implements SymbolicValue {}

  /** One of two objects, as a test on data decides. */
  record Choice(Condition test, SymbolicValue yes, SymbolicValue no) implements SymbolicValue {}

  /** The second word of a long or double, a variable that is not set, or the result of a void. */
  enum Nothing implements SymbolicValue {
    NOTHING
  }
}
