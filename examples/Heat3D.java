import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import module gcl.core;

// A wave of heat fades in a periodic box: bin/gcl run -n 4 examples/Heat3D.java

final int n = 64;
final int steps = 200;

void main() {
  World.run(
      comm -> {
        try (Grid grid = Grid.of(n, n, n).periodic(X, Y, Z).halo(1).open(comm)) {
          DoubleField u = grid.doubles("u");
          DoubleField next = grid.doubles("next");
          start(u);
          HaloExchange halo = HaloExchange.plan(Ghosts.FACES, u);
          for (int step = 0; step < steps; step++) {
            halo.begin();
            relax(u, next, grid.interior());
            halo.end();
            for (Box rim : grid.rim()) {
              relax(u, next, rim);
            }
            u.swap(next);
          }
          report(u);
        }
      });
}

void relax(DoubleField u, DoubleField next, Box box) {
  for (int k = box.z0(); k < box.z1(); k++) {
    for (int j = box.y0(); j < box.y1(); j++) {
      for (int i = box.x0(); i < box.x1(); i++) {
        double x = u.get(i - 1, j, k) + u.get(i + 1, j, k);
        double y = u.get(i, j - 1, k) + u.get(i, j + 1, k);
        double z = u.get(i, j, k - 1) + u.get(i, j, k + 1);
        next.set(i, j, k, 0.25 * u.get(i, j, k) + 0.125 * (x + y + z));
      }
    }
  }
}

/** The analytic solution, for a diffusivity of 1/8 of a cell squared in a step. */
double exact(int i, int j, int k, int step) {
  double w = 2 * Math.PI / n;
  return 20 + 10 * StrictMath.exp(-14 * w * w * step / 8) * StrictMath.cos(w * (i + 2 * j + 3 * k));
}

void start(DoubleField u) {
  u.owned().forEach((i, j, k) -> u.set(i, j, k, exact(i, j, k, 0)));
}

/** Prints the same on any number of ranks, to the last bit. */
void report(DoubleField u) {
  DoubleField error = u.grid().doubles("error");
  u.owned().forEach((i, j, k) -> error.set(i, j, k, u.get(i, j, k) - exact(i, j, k, steps)));
  String text =
      "after %d steps: total heat %s, largest error %s, checksum %08x"
          .formatted(
              steps, Global.sum(u), Global.normMax(error), Arrays.hashCode(Global.gather(0, u)));
  if (u.grid().communicator().rank() == 0) {
    IO.println(text);
  }
}
