/* The twin of LbmKernel.java. */
#include "kernel.h"

#define Q 19
#define OMEGA 1.7

static const int CX[Q] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
static const int CY[Q] = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
static const int CZ[Q] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};
static const double WEIGHT[Q] = {
    1.0 / 3,  1.0 / 18, 1.0 / 18, 1.0 / 18, 1.0 / 18, 1.0 / 18, 1.0 / 18, 1.0 / 36, 1.0 / 36, 1.0 / 36,
    1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36};

static void step(void) {
  const double *restrict from[Q];
  double *restrict to[Q];
  for (int q = 0; q < Q; q++) from[q] = field[q], to[q] = field[Q + q];
  for (int k = 0; k < NZ; k++) {
    for (int j = 0; j < NY; j++) {
      IVDEP
      for (long i = 0; i < NX; i++) { /* hot */
        double f[Q], density = 0, ux = 0, uy = 0, uz = 0;
#pragma GCC unroll 19
        for (int q = 0; q < Q; q++) {
          f[q] = from[q][AT(i - CX[q], j - CY[q], k - CZ[q])];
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
#pragma GCC unroll 19
        for (int q = 0; q < Q; q++) {
          double cu = CX[q] * ux + CY[q] * uy + CZ[q] * uz;
          double equilibrium = WEIGHT[q] * density * (atRest + cu * (3 + 4.5 * cu));
          to[q][AT(i, j, k)] = f[q] + OMEGA * (equilibrium - f[q]);
        }
      }
    }
  }
}
