import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import module gcl.core;

// Heat spreads from a hot cube in a periodic box: bin/gcl run -n 4 examples/Heat3D.java

final int n = 64;
final int steps = 200;

void main() {
  World.run(
      comm -> {
        try (Grid grid = Grid.of(n, n, n).periodic(X, Y, Z).halo(1).open(comm)) {
          DoubleField u = grid.doubles("u");
          DoubleField next = grid.doubles("next");
          heat(u, new Box(8, 24, 8, 24, 8, 24));
          HaloExchange halo = HaloExchange.plan(Ghosts.FACES, u);
          for (int step = 0; step < steps; step++) {
            halo.begin(u);
            relax(u, next, grid.interior());
            halo.end();
            for (Box rim : grid.rim()) {
              relax(u, next, rim);
            }
            DoubleField old = u;
            u = next;
            next = old;
          }
          if (grid.owned().contains(32, 32, 32)) {
            IO.println("after " + steps + " steps the centre is at " + u.get(32, 32, 32));
          }
        }
      });
}

void heat(DoubleField u, Box hot) {
  u.owned().intersect(hot).forEach((i, j, k) -> u.set(i, j, k, 100));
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
