package gcl.programs;

import java.util.Arrays;
import java.util.List;

/**
 * How a figure varies over steps, rounds or ranks.
 *
 * @param median the middle value, or the mean of the two in the middle
 */
public record Statistics(double median, double mean, double deviation, double min, double max) {
  /** Describes one value or more. */
  public static Statistics of(double... values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    double mean = Arrays.stream(values).sum() / values.length;
    double squares = Arrays.stream(values).map(value -> Math.pow(value - mean, 2)).sum();
    double deviation = Math.sqrt(squares / values.length);
    return new Statistics(median, mean, deviation, sorted[0], sorted[sorted.length - 1]);
  }

  public static Statistics of(List<Double> values) {
    return of(values.stream().mapToDouble(value -> value).toArray());
  }
}
