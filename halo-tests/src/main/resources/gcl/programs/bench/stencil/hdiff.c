/* The twin of HdiffKernel.java. */
#include "kernel.h"

static inline double laplacian(const double *u, long at) {
  return 4 * u[at] - (u[at + 1] + u[at - 1] + u[at + DY] + u[at - DY]);
}

/* From a cell to the one that lies `across` further on. */
static inline double flux(const double *u, long at, long across) {
  double flux = laplacian(u, at + across) - laplacian(u, at);
  return flux * (u[at + across] - u[at]) > 0 ? 0 : flux;
}

static void step(void) {
  const double *restrict u = field[0], *restrict coefficient = field[1];
  double *restrict next = field[2];
  for (int k = 0; k < NZ; k++) {
    for (int j = 0; j < NY; j++) {
      IVDEP
      for (long i = 0; i < NX; i++) { /* hot */
        long at = AT(i, j, k);
        double x = flux(u, at, 1) - flux(u, at - 1, 1);
        double y = flux(u, at, DY) - flux(u, at - DY, DY);
        next[at] = u[at] - coefficient[at] * (x + y);
      }
    }
  }
}
