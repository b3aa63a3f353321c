package gcl.programs.bench;

import gcl.launch.flags.Flag;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;

/**
 * An SVG chart with one or more values for each of some labelled places: groups of bars on a linear
 * scale, or lines on a logarithmic one.
 *
 * @param labels the places along the horizontal axis, evenly spaced
 */
public record Chart(String title, String unit, List<String> labels, List<Series> series) {
  /** One colour of the chart. It has a value for each label, or NaN where there is none. */
  public record Series(String name, List<Double> values) {}

  /** Names the file for a benchmark's chart. */
  public static final Flag FLAG = Flag.of("svg", "FILE", "also draw the results in FILE");

  private static final int LEFT = 64;
  private static final int TOP = 56;
  private static final int WIDTH = 640;
  private static final int HEIGHT = 280;
  private static final int WHOLE_HEIGHT = TOP + HEIGHT + 32;
  private static final int LEGEND = 190;
  private static final int MOST_LABELS = 10;

  /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
  private static final List<String> COLOURS =
      List.of(
          "#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#cc79a7", "#777777", "#000000");

  /** Returns the chart as groups of bars. */
  public String bars() {
    double most = values().stream().mapToDouble(v -> v).max().orElse(1);
    double decade = Math.pow(10, Math.floor(Math.log10(most)));
    double tick = most / decade > 4 ? decade : decade / 2;
    int ticks = (int) Math.ceil(most / tick);
    var svg = new Formatter(Locale.ROOT);
    for (int n = 0; n <= ticks; n++) {
      rule(svg, (double) n / ticks, n * tick);
    }
    double bar = 0.8 * WIDTH / labels.size() / series.size();
    for (int s = 0; s < series.size(); s++) {
      for (int n = 0; n < labels.size(); n++) {
        double share = series.get(s).values().get(n) / (ticks * tick);
        if (share > 0) {
          svg.format(
              "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n",
              x(n) + (s - series.size() / 2.0) * bar, y(share), bar - 1, share * HEIGHT, colour(s));
        }
      }
    }
    return frame(svg);
  }

  /** Returns the chart as lines. Values that are not above 0 are left out. */
  public String lines() {
    var logs = values().stream().mapToDouble(Math::log10).summaryStatistics();
    int low = logs.getCount() == 0 ? 0 : (int) Math.floor(logs.getMin());
    int decades = Math.max(1, (int) Math.ceil(logs.getMax() - low));
    var svg = new Formatter(Locale.ROOT);
    for (int n = 0; n <= decades; n++) {
      rule(svg, (double) n / decades, Math.pow(10, low + n));
    }
    for (int s = 0; s < series.size(); s++) {
      var points = new Formatter(Locale.ROOT);
      for (int n = 0; n < labels.size(); n++) {
        double value = series.get(s).values().get(n);
        if (value > 0) {
          points.format("%.1f,%.1f\n", x(n), y((Math.log10(value) - low) / decades));
        }
      }
      svg.format(
          "<polyline points='%s' fill='none' stroke='%s' stroke-width='2'/>\n", points, colour(s));
    }
    return frame(svg);
  }

  /** Returns some charts, as {@link #bars} and {@link #lines} draw them, in one picture. */
  public static String oneAboveAnother(String... charts) {
    Formatter svg = open(charts.length);
    for (int n = 0; n < charts.length; n++) {
      svg.format("<g transform='translate(0 %d)'>%s</g>\n", n * WHOLE_HEIGHT, charts[n]);
    }
    return svg + "</svg>\n";
  }

  private static Formatter open(int charts) {
    var svg = new Formatter(Locale.ROOT);
    return svg.format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>\n",
        LEFT + WIDTH + LEGEND, charts * WHOLE_HEIGHT);
  }

  private String frame(Formatter plot) {
    Formatter svg = open(1);
    svg.format("<rect width='100%%' height='100%%' fill='white'/>\n");
    svg.format(
        "<text x='%d' y='22' font-size='15' font-weight='bold'>%s</text>\n", LEFT, escape(title));
    svg.format("<text x='%d' y='42'>%s</text>\n", LEFT, escape(unit));
    svg.format("%s", plot);
    for (int n = 0; n < labels.size(); n += Math.ceilDiv(labels.size(), MOST_LABELS)) {
      svg.format(
          "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>\n",
          x(n), TOP + HEIGHT + 18, escape(labels.get(n)));
    }
    for (int s = 0; s < series.size(); s++) {
      int left = LEFT + WIDTH + 14;
      svg.format(
          "<rect x='%d' y='%d' width='12' height='12' fill='%s'/>\n",
          left, TOP + 20 * s, colour(s));
      svg.format(
          "<text x='%d' y='%d'>%s</text>\n",
          left + 18, TOP + 20 * s + 10, escape(series.get(s).name()));
    }
    return svg + "</svg>\n";
  }

  private List<Double> values() {
    return series.stream().flatMap(s -> s.values().stream()).filter(v -> v > 0).toList();
  }

  private double x(int place) {
    return LEFT + (place + 0.5) * WIDTH / labels.size();
  }

  private static double y(double share) {
    return TOP + (1 - share) * HEIGHT;
  }

  private static void rule(Formatter svg, double share, double value) {
    String text = new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    svg.format("<path d='M%d %.1fh%d' stroke='#dddddd'/>\n", LEFT, y(share), WIDTH);
    svg.format("<text x='%d' y='%.1f' text-anchor='end'>%s</text>\n", LEFT - 6, y(share) + 4, text);
  }

  private static String colour(int series) {
    return COLOURS.get(series % COLOURS.size());
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
