/*
 * The twin of ColumnKernel.java. It solves a row of columns at a time, so that the loops run along
 * x, and the way down finds in the cache what the way up has left there.
 */
#include "kernel.h"

static void step(void) {
  const double *restrict lower = field[0], *restrict diagonal = field[1];
  const double *restrict upper = field[2], *restrict rhs = field[3];
  double *restrict factor = field[4], *restrict x = field[5];
  for (int j = 0; j < NY; j++) {
    IVDEP
    for (long i = 0; i < NX; i++) { /* hot */
      long at = AT(i, j, 0);
      double inverse = 1 / diagonal[at];
      factor[at] = upper[at] * inverse;
      x[at] = rhs[at] * inverse;
    }
    for (int k = 1; k < NZ; k++) {
      IVDEP
      for (long i = 0; i < NX; i++) { /* hot */
        long at = AT(i, j, k);
        double inverse = 1 / (diagonal[at] - lower[at] * factor[at - DZ]);
        factor[at] = upper[at] * inverse;
        x[at] = (rhs[at] - lower[at] * x[at - DZ]) * inverse;
      }
    }
    for (int k = NZ - 2; k >= 0; k--) {
      IVDEP
      for (long i = 0; i < NX; i++) { /* hot */
        long at = AT(i, j, k);
        x[at] -= factor[at] * x[at + DZ];
      }
    }
  }
}
