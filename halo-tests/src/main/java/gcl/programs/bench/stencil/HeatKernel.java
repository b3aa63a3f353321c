package gcl.programs.bench.stencil;

import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.programs.bench.solver.Heat;
import gcl.stencil.Stencil;

/** The heat equation on a star of 7 points. Its twin is {@code heat.c}. */
final class HeatKernel implements TimedKernel {
  private final Box box;
  private final Stencil.Body body;
  private final Stencil stencil;

  HeatKernel(KernelFields fields) {
    DoubleField u = fields.input("u", 1);
    DoubleField next = fields.output("next");
    box = next.owned();
    body = Heat.body(u, next);
    stencil = Stencil.of(body);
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
