import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.grid.Boundary.even;
import static gcl.grid.Boundary.odd;

import module gcl.stencil;

// A hump of water collapses in a rotating basin, and its waves run back from the walls:
//   bin/gcl run -n 4 examples/ShallowWater.java [STEPS [FOLDER]]
// It writes water.nc and water.svg. Given more steps, it goes on from its checkpoint.

final int nx = 96;
final int ny = 64;
final double dx = 1000; // m
final double dt = 30; // s
final double depth = 10; // m
final double gravity = 9.81; // m/s^2
final double coriolis = 1e-4; // 1/s
final double viscosity = 100; // m^2/s
final int stepsPerOutput = 50;

/** The water's depth at the cells' centres, and its velocity on their faces: Arakawa's C grid. */
record Water(DoubleField h, DoubleField u, DoubleField v) {}

void main(String[] args) {
  int steps = args.length > 0 ? Integer.parseInt(args[0]) : 200;
  Path folder = Path.of(args.length > 1 ? args[1] : ".");
  World.run(
      comm -> {
        try (Grid grid = Grid.of(nx, ny).halo(1).accelerated().open(comm)) {
          // No water crosses a wall, and it slips freely along one.
          var water =
              new Water(
                  grid.field("h").boundary(even()).doubles(),
                  grid.field("u").staggered(X).boundary(X, odd()).boundary(Y, even()).doubles(),
                  grid.field("v").staggered(Y).boundary(X, even()).boundary(Y, odd()).doubles());
          simulate(water, grid, steps, folder);
          draw(water.h, comm, folder.resolve("water.svg"));
        }
      });
}

void simulate(Water water, Grid grid, int steps, Path folder) {
  Sequence timeStep = timeStep(water, grid);
  Path checkpoint = folder.resolve("checkpoint.nc");
  int first = start(water, checkpoint, grid.communicator());
  try (NetcdfWriter output = describe(water, folder.resolve("water.nc")).resume()) {
    for (int step = first; step <= steps; step++) {
      if (step % stepsPerOutput == 0) {
        if (step == 0 || step > first) { // a checkpoint's own record is there already
          output.append(step * dt);
        }
        report(water, step, grid.communicator());
      }
      if (step % stepsPerOutput == 0 || step == steps) {
        Checkpoint.write(checkpoint, Metadata.of("step", step), water.h, water.u, water.v);
      }
      if (step < steps) {
        timeStep.run();
      }
    }
  }
}

/** Returns the step of the state that it has restored or set up. */
int start(Water water, Path checkpoint, Communicator comm) {
  if (Checkpoint.exists(comm, checkpoint)) {
    try (Checkpoint saved = Checkpoint.open(comm, checkpoint)) {
      saved.restore(water.h, water.u, water.v);
      return saved.metadata().getInt("step");
    }
  }
  DoubleField h = water.h;
  h.owned().forEach((i, j, _) -> h.set(i, j, depth + 2 * bell(i - 30) * bell(j - 24)));
  return 0;
}

double bell(int cells) {
  return StrictMath.exp(-cells * cells / 30.0);
}

/** The velocity moves first, and the new velocity then carries the water. */
Sequence timeStep(Water w, Grid grid) {
  DoubleField h = grid.doubles("next h");
  DoubleField u = grid.field("next u").staggered(X).doubles();
  DoubleField v = grid.field("next v").staggered(Y).doubles();
  return Sequence.of(
          Stencil.of((i, j, _) -> u.set(i, j, w.u.get(i, j) + dt * eastward(w, i, j))),
          Stencil.of((i, j, _) -> v.set(i, j, w.v.get(i, j) + dt * northward(w, i, j))))
      .thenSwap(w.u, u)
      .thenSwap(w.v, v)
      .then(Stencil.of((i, j, _) -> h.set(i, j, w.h.get(i, j) + dt * inflow(w, i, j))))
      .thenSwap(w.h, h);
}

double eastward(Water w, int i, int j) {
  double v = (w.v.get(i - 1, j) + w.v.get(i, j) + w.v.get(i - 1, j + 1) + w.v.get(i, j + 1)) / 4;
  double slope = (w.h.get(i, j) - w.h.get(i - 1, j)) / dx;
  return advectionAndViscosity(w.u, i, j, w.u.get(i, j), v) - gravity * slope + coriolis * v;
}

double northward(Water w, int i, int j) {
  double u = (w.u.get(i, j - 1) + w.u.get(i, j) + w.u.get(i + 1, j - 1) + w.u.get(i + 1, j)) / 4;
  double slope = (w.h.get(i, j) - w.h.get(i, j - 1)) / dx;
  return advectionAndViscosity(w.v, i, j, u, w.v.get(i, j)) - gravity * slope - coriolis * u;
}

/** Returns what advection by the velocity (u, v) and viscosity do to q. */
double advectionAndViscosity(DoubleField q, int i, int j, double u, double v) {
  double west = q.get(i - 1, j);
  double east = q.get(i + 1, j);
  double south = q.get(i, j - 1);
  double north = q.get(i, j + 1);
  double advection = (u * (east - west) + v * (north - south)) / (2 * dx);
  return viscosity * (west + east + south + north - 4 * q.get(i, j)) / (dx * dx) - advection;
}

/** What leaves one cell enters the next, so the mass is conserved. */
double inflow(Water w, int i, int j) {
  double h = w.h.get(i, j);
  double west = flux(w.u.get(i, j), w.h.get(i - 1, j), h);
  double east = flux(w.u.get(i + 1, j), h, w.h.get(i + 1, j));
  double south = flux(w.v.get(i, j), w.h.get(i, j - 1), h);
  double north = flux(w.v.get(i, j + 1), h, w.h.get(i, j + 1));
  return (west - east + south - north) / dx;
}

double flux(double velocity, double behind, double ahead) {
  return velocity * (velocity > 0 ? behind : ahead);
}

NetcdfSpec describe(Water water, Path path) {
  return NetcdfWriter.to(path)
      .time(Metadata.of("units", "s"))
      .coordinate(X, cells -> cells * dx, Metadata.of("units", "m"))
      .coordinate(Y, cells -> cells * dx, Metadata.of("units", "m"))
      .field(water.h, Metadata.of("units", "m"))
      .field(water.u, Metadata.of("units", "m s-1"))
      .field(water.v, Metadata.of("units", "m s-1"));
}

void report(Water water, int step, Communicator comm) {
  double volume = Global.sum(water.h) * dx * dx;
  double deepest = Global.max(water.h).value();
  if (comm.rank() == 0) {
    IO.println("step " + step + ": " + volume + " m3 of water, up to " + deepest + " m deep");
  }
}

/** Draws the surface from above: crests red, troughs blue. */
void draw(DoubleField h, Communicator comm, Path path) throws IOException {
  double low = Global.min(h).value();
  double high = Global.max(h).value();
  double[] cells = Global.gather(0, h);
  if (comm.rank() == 0) {
    var svg =
        new StringBuilder("<svg xmlns='http://www.w3.org/2000/svg' shape-rendering='crispEdges'");
    svg.append(" viewBox='0 0 " + nx + " " + ny + "'>\n");
    for (int n = 0; n < cells.length; n++) {
      int level = (int) (510 * (cells[n] - low) / (high - low));
      int red = Math.min(level, 255);
      int blue = Math.min(510 - level, 255);
      svg.append("<rect x='" + n % nx + "' y='" + (ny - 1 - n / nx) + "' width='1' height='1'");
      svg.append(" fill='#%02x%02x%02x'/>\n".formatted(red, Math.min(red, blue), blue));
    }
    Files.writeString(path, svg + "</svg>\n");
  }
}
