package gcl.programs.commtest;

import java.util.List;

/** How a time varies over the ranks. */
record Spread(double mean, double deviation, double min, double max) {
  static Spread of(List<Double> values) {
    var all = values.stream().mapToDouble(Double::doubleValue).summaryStatistics();
    double squares = values.stream().mapToDouble(v -> Math.pow(v - all.getAverage(), 2)).sum();
    return new Spread(
        all.getAverage(), Math.sqrt(squares / values.size()), all.getMin(), all.getMax());
  }
}
