package gcl.stencil.internal.lift;

import gcl.stencil.internal.graph.Node;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cells at which some code runs, as a binary decision diagram over the body's tests. {@link
 * Conditions} makes just one for each Boolean function, so the paths of an {@code if} add up to the
 * very condition that they started from.
 */
final class Condition {
  static final Condition ALWAYS = new Condition();
  static final Condition NEVER = new Condition();

  /** The one of its tests that {@link Conditions} puts first. */
  private final @Nullable Node test;

  final Condition yes;
  final Condition no;

  private Condition() {
    test = null;
    yes = this;
    no = this;
  }

  Condition(Node test, Condition yes, Condition no) {
    this.test = test;
    this.yes = yes;
    this.no = no;
  }

  boolean isAlways() {
    return equals(ALWAYS);
  }

  boolean isNever() {
    return equals(NEVER);
  }

  Node test() {
    return Objects.requireNonNull(test);
  }

  boolean isConstant() {
    return test == null;
  }

  /** Returns what is left once a test, which comes no later than its first, has an outcome. */
  Condition given(Node first, boolean outcome) {
    return first.equals(test) ? (outcome ? yes : no) : this;
  }
}
