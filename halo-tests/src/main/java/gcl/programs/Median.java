package gcl.programs;

import java.util.Arrays;

/** The middle one of some times, which a few that were disturbed do not move. */
public final class Median {
  private Median() {}

  /** Returns the middle value, or the mean of the two in the middle. */
  public static double of(double... values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
