/* The twin of WaveKernel.java. */
#include "kernel.h"

static const double WEIGHT[] = {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};

/* Were it inlined, GCC would keep a pointer for each point, and run out of registers. */
__attribute__((noinline))
static void row(const double *restrict u, const double *restrict previous,
                const double *restrict courant2, double *restrict next) {
  IVDEP
  for (long i = 0; i < NX; i++) { /* hot */
    double laplacian = 3 * WEIGHT[0] * u[i];
#pragma GCC unroll 4
    for (int r = 1; r <= 4; r++) {
      double x = u[i - r] + u[i + r];
      double y = u[i - r * DY] + u[i + r * DY];
      double z = u[i - r * DZ] + u[i + r * DZ];
      laplacian += WEIGHT[r] * (x + y + z);
    }
    next[i] = 2 * u[i] - previous[i] + courant2[i] * laplacian;
  }
}

static void step(void) {
  for (int k = 0; k < NZ; k++) {
    for (int j = 0; j < NY; j++) {
      long at = AT(0, j, k);
      row(field[0] + at, field[1] + at, field[2] + at, field[3] + at);
    }
  }
}
