package gcl.io;

import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;

/** The values of a coordinate variable, in which indices are looked up. */
final class Coordinates {
  private static final double CIRCLE = 360;

  /** Longitudes that span more, with their repeated points, are taken as plain numbers. */
  private static final double WIDEST_LONGITUDES = 400;

  /** Coordinates are often computed, so one within this share of the spacing counts as equal. */
  private static final double TOLERANCE = 0.01;

  private final String name;
  private final double[] values;
  private final boolean isLongitude;
  private final boolean isFloat;

  /** Takes values that do not change afterwards. */
  Coordinates(Variable variable, double[] values) {
    this.name = variable.name();
    this.values = values;
    DoubleSummaryStatistics all = Arrays.stream(values).summaryStatistics();
    this.isLongitude =
        CfAxes.isLongitude(variable) && all.getMax() - all.getMin() <= WIDEST_LONGITUDES;
    this.isFloat = variable.type() == ValueType.FLOAT;
  }

  /**
   * Returns the number of points round the circle, for longitudes that go all the way round, and
   * else 0. Some files repeat the first points at the end.
   */
  long period() {
    if (!isLongitude || values.length < 2) {
      return 0;
    }
    double spacing = Math.abs(eastward(values[1] - values[0]));
    double turned = 0;
    for (int n = 1; n <= values.length; n++) {
      turned += n < values.length ? Math.abs(eastward(values[n] - values[n - 1])) : spacing;
      // The last spacing is a guess, so it is given half of itself.
      if (Math.abs(turned - CIRCLE) <= (n < values.length ? TOLERANCE : 0.5) * spacing) {
        return n;
      }
    }
    return 0;
  }

  /**
   * Returns the index of the one point at a coordinate, which an error calls {@code shown}.
   *
   * @param mostApart how far the point may be from it, if that is more than its rounding
   */
  int indexOf(double wanted, double mostApart, String shown) {
    int nearest = nearest(wanted);
    double[] line = isLongitude ? unwrapped() : values;
    if (!(distance(nearest, wanted) <= tolerance(line, nearest, mostApart))) {
      throw new IllegalArgumentException(
          "\"%s\" has no point at %s; the nearest is %s, at the index %d"
              .formatted(name, shown, values[nearest], nearest));
    }
    int[] alike =
        IntStream.range(0, values.length)
            .filter(n -> values[n] == values[nearest])
            .limit(2)
            .toArray();
    if (alike.length > 1) {
      throw new IllegalArgumentException(
          "\"%s\" has %s at both the indices %d and %d; choose one with at()"
              .formatted(name, values[nearest], alike[0], alike[1]));
    }
    return nearest;
  }

  private int nearest(double wanted) {
    requirePoints();
    int nearest = 0;
    for (int n = 1; n < values.length; n++) {
      if (distance(n, wanted) < distance(nearest, wanted) || Double.isNaN(values[nearest])) {
        nearest = n;
      }
    }
    return nearest;
  }

  /**
   * Returns the points from one coordinate to another, both ends included. Longitudes run eastward.
   */
  IndexRange between(double from, double to) {
    requirePoints();
    if (!Double.isFinite(from) || !Double.isFinite(to)) {
      throw outside(from, to);
    }
    double[] line = isLongitude ? unwrapped() : values;
    boolean descends = line[0] > line[line.length - 1];
    if (!IntStream.range(1, line.length)
        .allMatch(n -> descends ? line[n] < line[n - 1] : line[n] > line[n - 1])) {
      throw new IllegalArgumentException(
          "the coordinates of \"%s\" neither ascend nor descend; choose indices with range()"
              .formatted(name));
    }
    double[] ascending =
        IntStream.range(0, line.length)
            .mapToDouble(n -> line[descends ? line.length - 1 - n : n])
            .toArray();
    IndexRange window =
        isLongitude
            ? eastwardWindow(ascending, from, to)
            : window(ascending, Math.min(from, to), Math.max(from, to));
    if (window.length() <= 0) {
      throw outside(from, to);
    }
    if (descends) {
      window = IndexRange.of(line.length - window.end(), line.length - window.begin()).reversed();
    }
    return from > to && !isLongitude ? window.reversed() : window;
  }

  private IndexRange eastwardWindow(double[] ascending, double from, double to) {
    double width = to >= from ? to - from : CIRCLE - (from - to) % CIRCLE;
    int period = (int) period();
    // A regional grid may begin just east of the first longitude that is asked for.
    double west = ascending[0] - (period == 0 ? spacing(ascending, 0) : 0);
    double first = from - CIRCLE * Math.floor((from - west) / CIRCLE);
    if (period == 0) {
      return window(ascending, first, first + width);
    }
    double[] twice =
        IntStream.rangeClosed(0, 2 * period)
            .mapToDouble(n -> ascending[n % period] + CIRCLE * Math.floorDiv(n, period))
            .toArray();
    IndexRange window = window(twice, first, first + Math.min(width, CIRCLE));
    return IndexRange.of(window.begin(), Math.min(window.end(), window.begin() + period));
  }

  /** Returns an empty window if a bound lies more than one spacing beyond the points. */
  private IndexRange window(double[] ascending, double least, double most) {
    int last = ascending.length - 1;
    if (least < ascending[0] - spacing(ascending, 0)
        || most > ascending[last] + spacing(ascending, last)) {
      return IndexRange.of(0, 0);
    }
    return IndexRange.of(
        IntStream.rangeClosed(0, last)
            .filter(n -> ascending[n] < least - tolerance(ascending, n, Double.POSITIVE_INFINITY))
            .count(),
        IntStream.rangeClosed(0, last)
            .filter(n -> ascending[n] <= most + tolerance(ascending, n, Double.POSITIVE_INFINITY))
            .count());
  }

  /** Returns the longitudes without the jump of a grid that crosses the date line. */
  private double[] unwrapped() {
    double[] line = values.clone();
    for (int n = 1; n < line.length; n++) {
      line[n] = values[n] + CIRCLE * Math.rint((line[n - 1] - values[n]) / CIRCLE);
    }
    return line;
  }

  private double distance(int index, double wanted) {
    double apart = values[index] - wanted;
    return Math.abs(isLongitude ? eastward(apart) : apart);
  }

  private double tolerance(double[] line, int index, double mostApart) {
    double rounding = isFloat ? Math.ulp((float) line[index]) : Math.ulp(line[index]);
    return Math.max(rounding, Math.min(mostApart, TOLERANCE * spacing(line, index)));
  }

  /** Returns the distance to the nearer neighbour. A lone point is taken to be a float. */
  private static double spacing(double[] line, int index) {
    return IntStream.of(index - 1, index + 1)
        .filter(n -> n >= 0 && n < line.length)
        .mapToDouble(n -> Math.abs(line[n] - line[index]))
        .filter(Double::isFinite)
        .min()
        .orElse(Math.ulp((float) line[index]) / TOLERANCE);
  }

  /** Returns a difference of longitudes as one from -180 to 180. */
  private static double eastward(double degrees) {
    return Math.IEEEremainder(degrees, CIRCLE);
  }

  private void requirePoints() {
    if (values.length == 0) {
      throw new IllegalArgumentException(
          "\"%s\" has no points yet; use a file that has some".formatted(name));
    }
  }

  private IllegalArgumentException outside(double from, double to) {
    return new IllegalArgumentException(
        "\"%s\" runs from %s to %s; the window from %s to %s must lie within that, and hold a point%s"
            .formatted(
                name,
                values[0],
                values[values.length - 1],
                from,
                to,
                isLongitude && from > to
                    ? "; longitudes run eastward, so give the western one first"
                    : ""));
  }
}
