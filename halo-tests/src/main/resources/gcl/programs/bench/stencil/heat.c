/* The twin of HeatKernel.java. */
#include "kernel.h"

static void step(void) {
  const double *restrict u = field[0];
  double *restrict next = field[1];
  for (int k = 0; k < NZ; k++) {
    for (int j = 0; j < NY; j++) {
      IVDEP
      for (long i = 0; i < NX; i++) { /* hot */
        long at = AT(i, j, k);
        double x = u[at - 1] + u[at + 1];
        double y = u[at - DY] + u[at + DY];
        double z = u[at - DZ] + u[at + DZ];
        next[at] = 0.25 * u[at] + 0.125 * (x + y + z);
      }
    }
  }
}
