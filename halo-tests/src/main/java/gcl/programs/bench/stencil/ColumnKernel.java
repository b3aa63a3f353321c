package gcl.programs.bench.stencil;

import static gcl.geometry.Axis.Z;

import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;

/** Thomas's solve of a tridiagonal system in each column. Its twin is {@code column.c}. */
final class ColumnKernel implements TimedKernel {
  private final Box box;
  private final Stencil.Body eliminate;
  private final Stencil.Body substitute;
  private final Stencil up;
  private final Stencil down;
  private final Sequence solve;

  ColumnKernel(KernelFields fields) {
    DoubleField lower = fields.input("lower", -1);
    DoubleField diagonal = fields.input("diagonal", 4);
    DoubleField upper = fields.input("upper", -1);
    DoubleField rhs = fields.input("rhs", 1);
    DoubleField factor = fields.output("factor");
    DoubleField x = fields.output("x");
    box = x.owned();
    eliminate =
        (i, j, k) -> {
          double pivot = diagonal.get(i, j, k);
          double rest = rhs.get(i, j, k);
          if (k > 0) {
            pivot -= lower.get(i, j, k) * factor.get(i, j, k - 1);
            rest -= lower.get(i, j, k) * x.get(i, j, k - 1);
          }
          double inverse = 1 / pivot;
          factor.set(i, j, k, upper.get(i, j, k) * inverse);
          x.set(i, j, k, rest * inverse);
        };
    substitute =
        (i, j, k) -> x.set(i, j, k, x.get(i, j, k) - factor.get(i, j, k) * x.get(i, j, k + 1));
    up = Stencil.up(Z).of(eliminate);
    down = Stencil.down(Z).within(box.with(Z, 0, box.z1() - 1)).of(substitute);
    solve = Sequence.of(up, down);
  }

  @Override
  public void warmUp() {
    up.warmUp();
    down.warmUp();
  }

  @Override
  public void run() {
    solve.run();
  }

  @Override
  public void runPlainLoops() {
    for (int j = box.y0(); j < box.y1(); j++) {
      for (int k = 0; k < box.z1(); k++) {
        for (int i = box.x0(); i < box.x1(); i++) {
          eliminate.at(i, j, k);
        }
      }
      for (int k = box.z1() - 2; k >= 0; k--) {
        for (int i = box.x0(); i < box.x1(); i++) {
          substitute.at(i, j, k);
        }
      }
    }
  }
}
