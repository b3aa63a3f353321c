package gcl.stencil.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Returns a number in a range that includes both ends. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  double real() {
    return random.nextDouble(-2, 2);
  }

  <T> T among(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Returns one of the choices that a string lists between bars, such as {@code "+ | -"}. */
  String word(String choices) {
    return among(List.of(choices.split(" \\| ")));
  }

  int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }

  /** Keeps each item by chance. */
  <T> List<T> some(List<T> items, int chance) {
    return items.stream().filter(_ -> percent(chance)).toList();
  }
}
