package gcl.programs.bench.stencil;

import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.stencil.Stencil;

/** The wave equation to eighth order, on a star of 25 points. Its twin is {@code wave.c}. */
final class WaveKernel implements TimedKernel {
  private static final double[] WEIGHT = {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};

  private final Box box;
  private final Stencil.Body body;
  private final Stencil stencil;

  WaveKernel(KernelFields fields) {
    DoubleField u = fields.input("u", 1);
    DoubleField previous = fields.input("previous", 1);
    DoubleField courant2 = fields.input("courant2", 0.1);
    DoubleField next = fields.output("next");
    box = next.owned();
    body =
        (i, j, k) -> {
          double change = courant2.get(i, j, k) * laplacian(u, i, j, k);
          next.set(i, j, k, 2 * u.get(i, j, k) - previous.get(i, j, k) + change);
        };
    stencil = Stencil.of(body);
  }

  private static double laplacian(DoubleField u, int i, int j, int k) {
    double sum = 3 * WEIGHT[0] * u.get(i, j, k);
    for (int r = 1; r <= 4; r++) {
      double x = u.get(i - r, j, k) + u.get(i + r, j, k);
      double y = u.get(i, j - r, k) + u.get(i, j + r, k);
      double z = u.get(i, j, k - r) + u.get(i, j, k + r);
      sum += WEIGHT[r] * (x + y + z);
    }
    return sum;
  }

  @Override
  public void warmUp() {
    stencil.warmUp();
  }

  @Override
  public void run() {
    stencil.run(box);
  }

  @Override
  public void runPlainLoops() {
    for (int k = box.z0(); k < box.z1(); k++) {
      for (int j = box.y0(); j < box.y1(); j++) {
        for (int i = box.x0(); i < box.x1(); i++) {
          body.at(i, j, k);
        }
      }
    }
  }
}
