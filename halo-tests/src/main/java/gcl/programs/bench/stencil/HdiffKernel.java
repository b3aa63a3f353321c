package gcl.programs.bench.stencil;

import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.stencil.Stencil;

/**
 * COSMO's horizontal diffusion of fourth order, with its flux limiter. Its twin is {@code hdiff.c}.
 */
final class HdiffKernel implements TimedKernel {
  private final Box box;
  private final Stencil.Body body;
  private final Stencil stencil;

  HdiffKernel(KernelFields fields) {
    DoubleField u = fields.input("u", 1);
    DoubleField coefficient = fields.input("coefficient", 0.025);
    DoubleField next = fields.output("next");
    box = next.owned();
    body = body(u, coefficient, next);
    stencil = Stencil.of(body);
  }

  static Stencil.Body body(DoubleField u, DoubleField coefficient, DoubleField next) {
    return (i, j, k) -> {
      double x = flux(u, i, j, k, 1, 0) - flux(u, i - 1, j, k, 1, 0);
      double y = flux(u, i, j, k, 0, 1) - flux(u, i, j - 1, k, 0, 1);
      next.set(i, j, k, u.get(i, j, k) - coefficient.get(i, j, k) * (x + y));
    };
  }

  /** Returns the flux from a cell to its neighbour, or 0 if that would steepen the field. */
  private static double flux(DoubleField u, int i, int j, int k, int di, int dj) {
    double flux = laplacian(u, i + di, j + dj, k) - laplacian(u, i, j, k);
    return flux * (u.get(i + di, j + dj, k) - u.get(i, j, k)) > 0 ? 0 : flux;
  }

  private static double laplacian(DoubleField u, int i, int j, int k) {
    return 4 * u.get(i, j, k)
        - (u.get(i + 1, j, k) + u.get(i - 1, j, k) + u.get(i, j + 1, k) + u.get(i, j - 1, k));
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
