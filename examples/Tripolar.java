import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.grid.Boundary.even;
import static gcl.grid.Boundary.odd;

import module gcl.stencil;

// A tracer crosses the North Pole of a tripolar grid, which lies in the middle of the grid's fold:
//   bin/gcl run -n 4 examples/Tripolar.java
// Seen from above, the rows are ellipses. The last one shrinks to the line between their foci,
// which are the grid's own two poles. The stencils know nothing of that.

final int nx = 192;
final int ny = 56;
final double spacing = 2 * Math.PI / nx;
final double focus = 0.4; // in the stereographic plane, where the equator has the radius 1
final double radius = 0.3; // of the tracer's patch, on a sphere of radius 1
final int steps = 120;
final double dt = Math.PI / 2 / steps;

record Point(double x, double y, double z) {}

void main() {
  World.run(
      comm -> {
        GridSpec ocean = Grid.of(nx, ny).periodic(X).fold(Pivot.F).halo(2).accelerated();
        try (Grid grid = ocean.open(comm)) {
          simulate(grid);
        }
      });
}

void simulate(Grid grid) {
  DoubleField area = grid.doubles("area");
  DoubleField q = grid.field("q").boundary(even()).doubles();
  grid.owned()
      .forEach(
          (i, j, _) -> {
            area.set(i, j, area(i + 0.5, j + 0.5));
            q.set(i, j, patch(point(i + 0.5, j + 0.5)));
          });
  Sequence timeStep = timeStep(grid, q, area);
  for (int step = 0; step <= steps; step++) {
    if (step % 30 == 0) {
      report(step, q, area);
    }
    if (step < steps) {
      timeStep.run();
    }
  }
}

/** Returns one step of the three-stage Runge-Kutta scheme. */
Sequence timeStep(Grid grid, DoubleField q, DoubleField area) {
  DoubleField u = grid.field("u").staggered(X).vector(X).doubles();
  DoubleField v = grid.field("v").staggered(Y).vector(Y).doubles();
  u.owned().forEach((i, j, _) -> u.set(i, j, stream(i, j) - stream(i, j + 1)));
  v.owned().forEach((i, j, _) -> v.set(i, j, stream(i + 1, j) - stream(i, j)));
  // Nothing crosses the southern wall, and both halves of the fold get the same flux.
  DoubleField x = grid.field("flux x").staggered(X).vector(X).doubles();
  DoubleField y = grid.field("flux y").staggered(Y).vector(Y).boundary(odd()).doubles();
  DoubleField stage = grid.field("stage").boundary(even()).doubles();

  List<Stencil> stencils = new ArrayList<>();
  for (int parts = 3; parts > 0; parts--) {
    DoubleField from = parts == 3 ? q : stage;
    DoubleField to = parts == 1 ? q : stage;
    double span = dt / parts;
    stencils.add(upwindFlux(from, u, x, 1, 0));
    stencils.add(upwindFlux(from, v, y, 0, 1));
    stencils.add(
        Stencil.of(
            (i, j, _) -> to.set(i, j, q.get(i, j) + span * inflow(x, y, i, j) / area.get(i, j))));
  }
  return Sequence.of(stencils);
}

/** A face's value comes from two cells upwind and one downwind, along (di, dj). */
Stencil upwindFlux(DoubleField q, DoubleField current, DoubleField flux, int di, int dj) {
  return Stencil.of(
      (i, j, _) -> {
        double behind = q.get(i - di, j - dj);
        double ahead = q.get(i, j);
        double face =
            current.get(i, j) > 0
                ? 5 * behind + 2 * ahead - q.get(i - 2 * di, j - 2 * dj)
                : 5 * ahead + 2 * behind - q.get(i + di, j + dj);
        flux.set(i, j, current.get(i, j) * face / 6);
      });
}

double inflow(DoubleField x, DoubleField y, int i, int j) {
  return x.get(i, j) - x.get(i + 1, j) + y.get(i, j) - y.get(i, j + 1);
}

/** The water turns about the axis x, in a band that keeps clear of the grid's poles. */
double stream(int i, int j) {
  return -Math.clamp(point(i, j).x, -0.45, 0.45);
}

/** The tracer starts at 45 degrees north and 90 degrees east. */
double patch(Point at) {
  double distance = StrictMath.acos(Math.min(1, (at.y + at.z) * Math.sqrt(0.5)));
  return distance < radius ? (1 + StrictMath.cos(Math.PI * distance / radius)) / 2 : 0;
}

/** Returns the point on the sphere that lies so many cells along x and y. */
Point point(double i, double j) {
  double x = focus * StrictMath.cosh((ny - j) * spacing) * StrictMath.cos(i * spacing);
  double y = focus * StrictMath.sinh((ny - j) * spacing) * StrictMath.sin(i * spacing);
  double scale = 2 / (1 + x * x + y * y);
  return new Point(scale * x, scale * y, scale - 1);
}

double area(double i, double j) {
  double stretch =
      StrictMath.hypot(StrictMath.sinh((ny - j) * spacing), StrictMath.sin(i * spacing));
  double side = (1 + point(i, j).z) * focus * stretch * spacing;
  return side * side;
}

void report(int step, DoubleField q, DoubleField area) {
  double mass = Global.dot(q, area);
  CellValue peak = Global.max(q);
  Point at = point(peak.i() + 0.5, peak.j() + 0.5);
  long north = Math.round(Math.toDegrees(StrictMath.asin(at.z)));
  long east = Math.round(Math.toDegrees(StrictMath.atan2(at.y, at.x)));
  if (q.grid().communicator().rank() == 0) {
    IO.println(
        "step %d: mass %s, peak %s at %d N %d E".formatted(step, mass, peak.value(), north, east));
  }
}
