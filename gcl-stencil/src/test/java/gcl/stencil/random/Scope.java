package gcl.stencil.random;

import java.util.ArrayList;
import java.util.List;

/**
 * The names that generated code may use at one place.
 *
 * @param hasCell whether {@code i}, {@code j}, {@code k} and the program's members are among them
 */
record Scope(
    List<Variable> variables, List<Counter> counters, List<String> arrays, boolean hasCell) {
  /** The length of every local array. */
  static final int ARRAY_LENGTH = 3;

  record Variable(String name, Type type) {}

  /** A whole number that does not depend on data, so that it may be an offset. */
  record Counter(String name, int least, int most) {}

  static Scope empty(boolean hasCell) {
    return new Scope(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), hasCell);
  }

  /** Returns the scope of a block inside this one. */
  Scope inner() {
    return new Scope(
        new ArrayList<>(variables), new ArrayList<>(counters), new ArrayList<>(arrays), hasCell);
  }

  /** Returns an element of a local array, of which there must be one. */
  String element(Dice dice) {
    String array = dice.among(arrays);
    if (counters.isEmpty() || dice.percent(40)) {
      return array + "[" + dice.between(0, ARRAY_LENGTH - 1) + "]";
    }
    Counter counter = dice.among(counters);
    return "%s[(%s + %d) %% %s.length]".formatted(array, counter.name(), -counter.least(), array);
  }
}
