package org.example.solver;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.stencil.Stencil;

/** A wind carries a ramp diagonally across a periodic plane, one cell in each step. */
public final class Solver {
  private static final int NX = 96;
  private static final int NY = 64;
  private static final int STEPS = 50;

  private Solver() {}

  public static void main(String[] args) {
    World.run(
        comm -> {
          double error = solve(comm);
          if (comm.rank() == 0) {
            IO.println(comm.size() + " ranks on " + comm.transport() + ": largest error " + error);
          }
        });
  }

  /** Returns the largest error at the end, on every rank. */
  static double solve(Communicator comm) {
    try (Grid grid = Grid.of(NX, NY).periodic(X, Y).halo(1).open(comm)) {
      DoubleField u = grid.doubles("u");
      DoubleField next = grid.doubles("next");
      u.owned().forEach((i, j, _) -> u.set(i, j, exact(i, j, 0)));
      Stencil carry = Stencil.of((i, j, _) -> next.set(i, j, u.get(i - 1, j - 1)));
      for (int step = 0; step < STEPS; step++) {
        carry.run();
        u.swap(next);
      }
      return Stencil.max((i, j, _) -> Math.abs(u.get(i, j) - exact(i, j, STEPS))).run();
    }
  }

  private static double exact(int i, int j, int step) {
    return Math.floorMod(i - step, NX) + NX * Math.floorMod(j - step, NY);
  }
}
