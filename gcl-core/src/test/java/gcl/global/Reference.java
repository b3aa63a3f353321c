package gcl.global;

import gcl.geometry.Box;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The reductions as one rank would work them out, slowly, with {@link BigDecimal}. */
final class Reference {
  private record Point(Number value, int i, int j, int k, int component) {}

  private static final Comparator<Number> ASCENDING =
      (a, b) ->
          a instanceof Long
              ? Long.compare(a.longValue(), b.longValue())
              : Double.compare(a.doubleValue(), b.doubleValue());

  private final List<Point> points = new ArrayList<>();

  /** Takes the components from {@code first} up to {@code end}. */
  Reference(Sample sample, Box box, int first, int end) {
    box.forEach(
        (i, j, k) -> {
          for (int c = first; c < end; c++) {
            points.add(new Point(sample.value(i, j, k, c), i, j, k, c));
          }
        });
  }

  double sum() {
    return dot(points.stream().<Number>map(_ -> 1L).toList());
  }

  BigDecimal exactSum() {
    return values().stream().map(Reference::exact).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  double dot(Reference other) {
    return dot(other.values());
  }

  double norm1() {
    return Math.abs(
        dot(values().stream().<Number>map(v -> v.doubleValue() < 0 ? -1L : 1L).toList()));
  }

  double norm2() {
    return Double.isFinite(normMax())
        ? values().stream()
            .map(value -> exact(value).pow(2))
            .reduce(BigDecimal.ZERO, BigDecimal::add)
            .sqrt(new MathContext(40))
            .doubleValue()
        : normMax();
  }

  double normMax() {
    return values().stream().mapToDouble(v -> Math.abs(v.doubleValue())).reduce(0, Math::max);
  }

  CellValue min() {
    return first(ASCENDING);
  }

  CellValue max() {
    return first(ASCENDING.reversed());
  }

  private CellValue first(Comparator<Number> order) {
    Comparator<Number> nanFirst = Comparator.comparing(v -> !Double.isNaN(v.doubleValue()));
    Point best =
        points.stream()
            .sorted(Comparator.comparing(Point::value, nanFirst.thenComparing(order)))
            .findFirst()
            .orElseThrow();
    return new CellValue(
        best.value().doubleValue(), best.i(), best.j(), best.k(), best.component());
  }

  private double dot(List<Number> factors) {
    BigDecimal finite = BigDecimal.ZERO;
    double rest = points.isEmpty() ? 0.0 : -0.0;
    for (int n = 0; n < points.size(); n++) {
      double a = points.get(n).value().doubleValue();
      double b = factors.get(n).doubleValue();
      if (a != 0 && b != 0 && Double.isFinite(a) && Double.isFinite(b)) {
        finite = finite.add(exact(points.get(n).value()).multiply(exact(factors.get(n))));
        rest += 0.0;
      } else {
        rest += a * b;
      }
    }
    return rest != 0 || finite.signum() == 0 ? rest : finite.doubleValue();
  }

  private List<Number> values() {
    return points.stream().map(Point::value).toList();
  }

  private static BigDecimal exact(Number value) {
    return value instanceof Long
        ? new BigDecimal(value.longValue())
        : new BigDecimal(value.doubleValue());
  }
}
