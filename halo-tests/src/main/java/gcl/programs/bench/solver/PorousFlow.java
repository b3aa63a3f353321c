package gcl.programs.bench.solver;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.Mask;
import gcl.sparse.SparseGrid;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;

/** The solver of {@code examples/Porous.java} on its spheres, which {@code porous.c} has too. */
final class PorousFlow implements AutoCloseable {
  private static final int Q = 19;
  private static final int[] CX = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
  private static final int[] CY = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
  private static final int[] CZ = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};
  private static final double TAU = 0.5 + Math.sqrt(3) / 4;
  private static final double FORCE = 1e-6;

  private final SparseGrid pores;
  private final DoubleField f;
  private final DoubleField next;
  private final Stencil relax;
  private final Sequence step;

  /** Builds the grid, its fields and the tables of the stencil. */
  PorousFlow(Communicator comm, int edge) {
    double c = (edge - 1) / 2.0;
    double r = edge * Math.cbrt(3 * 0.216 / (4 * Math.PI));
    Mask fluid =
        Mask.of((i, j, k) -> (i - c) * (i - c) + (j - c) * (j - c) + (k - c) * (k - c) >= r * r);
    pores = SparseGrid.open(comm, Grid.of(edge, edge, edge).periodic(X, Y, Z).halo(1), fluid);
    f = pores.field("f").components(Q).planar().doubles();
    next = pores.field("next").components(Q).planar().doubles();
    relax = Stencil.of((i, j, k) -> collide(pull(i, j, k), i, j, k));
    step = Sequence.of(relax).thenSwap(f, next);
  }

  void warmUp() {
    relax.warmUp();
  }

  void advance(int steps) {
    step.repeat(steps);
  }

  /** Returns the momentum in x of all cells. */
  double flux() {
    return Stencil.sum(
            (i, j, k) -> {
              double sum = 0;
              for (int q = 1; q < Q; q++) {
                sum += CX[q] * f.get(i, j, k, q);
              }
              return sum;
            })
        .run();
  }

  private double[] pull(int i, int j, int k) {
    double[] in = new double[Q];
    for (int q = 0; q < Q; q++) {
      int opposite = q == 0 ? 0 : q % 2 == 1 ? q + 1 : q - 1;
      boolean isFluid = pores.has(i - CX[q], j - CY[q], k - CZ[q]);
      in[q] = isFluid ? f.get(i - CX[q], j - CY[q], k - CZ[q], q) : f.get(i, j, k, opposite);
    }
    return in;
  }

  private void collide(double[] in, int i, int j, int k) {
    double density = 0;
    for (double population : in) {
      density += population;
    }
    double ux = momentum(in, CX) + FORCE / 2;
    double uy = momentum(in, CY);
    double uz = momentum(in, CZ);
    double atRest = density - 1.5 * (ux * ux + uy * uy + uz * uz);
    for (int q = 0; q < Q; q++) {
      double weight = q == 0 ? 1.0 / 3 : q < 7 ? 1.0 / 18 : 1.0 / 36;
      double cu = times(CX[q], ux) + times(CY[q], uy) + times(CZ[q], uz);
      double push = times(CX[q], 3 * weight * (1 - 0.5 / TAU) * FORCE);
      double gain = weight / TAU * (atRest + cu * (3 + 4.5 * cu));
      next.set(i, j, k, q, (1 - 1 / TAU) * in[q] + gain + push);
    }
  }

  private static double momentum(double[] populations, int[] velocities) {
    double sum = -0.0;
    for (int q = 0; q < Q; q++) {
      sum += times(velocities[q], populations[q]);
    }
    return sum;
  }

  /** Adding -0.0 changes no value, so a stencil leaves such terms out. */
  private static double times(int velocity, double value) {
    return velocity == 0 ? -0.0 : velocity * value;
  }

  @Override
  public void close() {
    pores.close();
  }
}
