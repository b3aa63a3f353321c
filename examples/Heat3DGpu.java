import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import module gcl.core;

// Heat3D with its stencil in an OpenCL kernel: bin/gcl run -n 2 --mode=async
// examples/Heat3DGpu.java

final int n = 64;
final int steps = 200;
final String source =
    """
    #pragma OPENCL FP_CONTRACT OFF
    kernel void relax(int x0, int x1, int y0, int y1, int z0, int z1,
        global const double *u, global double *next, long origin, long dx, long dy, long dz) {
      int i = x0 + get_global_id(0), j = y0 + get_global_id(1), k = z0 + get_global_id(2);
      if (i >= x1 || j >= y1) return;
      long at = origin + i * dx + j * dy + k * dz;
      double x = u[at - 1] + u[at + 1], y = u[at - dy] + u[at + dy], z = u[at - dz] + u[at + dz];
      next[at] = 0.25 * u[at] + 0.125 * (x + y + z);
    }
    """;

void main() {
  World.run(
      comm -> {
        try (Device gpu = Device.open(comm, "opencl");
            Grid grid = Grid.of(n, n, n).periodic(X, Y, Z).halo(1).open(comm)) {
          DeviceKernel relax = gpu.load(source, "relax");
          DoubleField host = grid.doubles("host");
          start(host);
          DeviceField u = grid.field("u").on(gpu, ScalarType.DOUBLE);
          DeviceField next = grid.field("next").on(gpu, ScalarType.DOUBLE);
          u.upload(host);
          HaloExchange halo = HaloExchange.plan(Ghosts.FACES, u);
          for (int step = 0; step < steps; step++) {
            halo.begin();
            relax.launch(grid.interior(), u, next, u.layout());
            halo.end();
            for (Box rim : grid.rim()) {
              relax.launch(rim, u, next, u.layout());
            }
            u.swap(next);
          }
          u.download(host);
          report(host);
        }
      });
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
