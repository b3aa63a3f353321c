package gcl.programs.bench.stencil;

import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.stencil.Stencil;
import java.util.Arrays;

/**
 * A lattice Boltzmann step on D3Q19, which pulls the populations from the neighbours and relaxes
 * them towards their equilibrium. Its twin is {@code lbm.c}.
 */
final class LbmKernel implements TimedKernel {
  private static final int Q = 19;
  private static final double OMEGA = 1.7;

  private static final int[] CX = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
  private static final int[] CY = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
  private static final int[] CZ = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};
  private static final double[] WEIGHT = {
    1.0 / 3, 1.0 / 18, 1.0 / 18, 1.0 / 18, 1.0 / 18, 1.0 / 18, 1.0 / 18, 1.0 / 36, 1.0 / 36,
    1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36,
    1.0 / 36
  };

  private final Box box;
  private final Stencil.Body body;
  private final Stencil stencil;

  LbmKernel(KernelFields fields) {
    var from = new DoubleField[Q];
    var to = new DoubleField[Q];
    Arrays.setAll(from, q -> fields.input("from" + q, WEIGHT[q]));
    Arrays.setAll(to, q -> fields.output("to" + q));
    box = to[0].owned();
    body = (i, j, k) -> pullAndCollide(from, to, i, j, k);
    stencil = Stencil.of(body);
  }

  private static void pullAndCollide(DoubleField[] from, DoubleField[] to, int i, int j, int k) {
    double[] f = new double[Q];
    double density = 0;
    double ux = 0;
    double uy = 0;
    double uz = 0;
    for (int q = 0; q < Q; q++) {
      f[q] = from[q].get(i - CX[q], j - CY[q], k - CZ[q]);
      density += f[q];
      ux += CX[q] * f[q];
      uy += CY[q] * f[q];
      uz += CZ[q] * f[q];
    }
    double inverse = 1 / density;
    ux *= inverse;
    uy *= inverse;
    uz *= inverse;
    double atRest = 1 - 1.5 * (ux * ux + uy * uy + uz * uz);
    for (int q = 0; q < Q; q++) {
      double cu = CX[q] * ux + CY[q] * uy + CZ[q] * uz;
      double equilibrium = WEIGHT[q] * density * (atRest + cu * (3 + 4.5 * cu));
      to[q].set(i, j, k, f[q] + OMEGA * (equilibrium - f[q]));
    }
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
