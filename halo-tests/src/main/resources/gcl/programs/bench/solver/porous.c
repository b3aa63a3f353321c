/* D3Q19 on the fluid voxels of a periodic array of spheres, on one core: PorousFlow in C.
   Takes the voxels along an edge and the steps of a batch. Prints the seconds of the set-up, the
   median seconds of a step in the last five of nine batches, and the flux after them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { Q = 19, BATCHES = 9, WARM_UP = 4 };
static const int CX[] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
static const int CY[] = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
static const int CZ[] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};
#define TAU 0.9330127018922193
#define FORCE 1e-6

/* Relaxes a pair of opposite populations, of which the first moves at cu with the fluid. */
#define PAIR(q, weight, cu, cx)                                                  \
  {                                                                              \
    double even = (weight) / TAU * (at_rest + 4.5 * (cu) * (cu));                \
    double odd = 3 * (weight) / TAU * (cu);                                      \
    if (cx) odd += 3 * (weight) * (1 - 0.5 / TAU) * FORCE;                       \
    next[(q) * cells + n] = (1 - 1 / TAU) * in[q] + even + odd;                  \
    next[((q) + 1) * cells + n] = (1 - 1 / TAU) * in[(q) + 1] + even - odd;      \
  }

static void collide(const double *restrict f, double *restrict next, const int *restrict source,
                    long cells) {
  for (long n = 0; n < cells; n++) {
    double in[Q], density = in[0] = f[n];
#pragma GCC unroll 18
    for (int q = 1; q < Q; q++) density += in[q] = f[source[(q - 1) * cells + n]];
    double ux = (in[1] + in[7] + in[9] + in[11] + in[13]) -
                (in[2] + in[8] + in[10] + in[12] + in[14]) + FORCE / 2;
    double uy = (in[3] + in[7] + in[10] + in[15] + in[17]) - (in[4] + in[8] + in[9] + in[16] + in[18]);
    double uz = (in[5] + in[11] + in[14] + in[15] + in[18]) - (in[6] + in[12] + in[13] + in[16] + in[17]);
    double at_rest = density - 1.5 * (ux * ux + uy * uy + uz * uz);
    next[n] = (1 - 1 / TAU) * in[0] + 1 / TAU / 3 * at_rest;
    PAIR(1, 1.0 / 18, ux, 1)
    PAIR(3, 1.0 / 18, uy, 0)
    PAIR(5, 1.0 / 18, uz, 0)
    PAIR(7, 1.0 / 36, ux + uy, 1)
    PAIR(9, 1.0 / 36, ux - uy, 1)
    PAIR(11, 1.0 / 36, ux + uz, 1)
    PAIR(13, 1.0 / 36, ux - uz, 1)
    PAIR(15, 1.0 / 36, uy + uz, 0)
    PAIR(17, 1.0 / 36, uy - uz, 0)
  }
}

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return *(const double *)a < *(const double *)b ? -1 : 1;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  int edge = atoi(argv[1]), steps = atoi(argv[2]), voxels = edge * edge * edge, ghosts = 0;
  double c = (edge - 1) / 2.0, r = edge * cbrt(3 * 0.216 / (4 * M_PI)), start = now();

  /* The interior comes first, as it would on several ranks. */
  long cells = 0;
  int *index = malloc(voxels * sizeof(int)), *voxel = malloc(voxels * sizeof(int));
  for (int rim = 0; rim < 2; rim++)
    for (int v = 0; v < voxels; v++) {
      int i = v % edge, j = v / edge % edge, k = v / edge / edge, last = edge - 1;
      if ((i - c) * (i - c) + (j - c) * (j - c) + (k - c) * (k - c) < r * r) index[v] = -1;
      else if (rim == (!i || !j || !k || i == last || j == last || k == last))
        voxel[index[v] = cells++] = v;
    }

  /* A population comes from a neighbour, from a ghost, or by bounce-back from its own cell. */
  int *source = malloc((Q - 1) * cells * sizeof(int));
  int *owner = malloc(30L * edge * edge * sizeof(int));
  for (int q = 1; q < Q; q++)
    for (long n = 0; n < cells; n++) {
      int v = voxel[n], i = v % edge - CX[q], j = v / edge % edge - CY[q], k = v / edge / edge - CZ[q];
      int m = index[(i + edge) % edge + edge * ((j + edge) % edge + edge * ((k + edge) % edge))];
      int *entry = &source[(q - 1) * cells + n];
      if (m < 0) *entry = (q % 2 ? q + 1 : q - 1) * cells + n;
      else if (i >= 0 && j >= 0 && k >= 0 && i < edge && j < edge && k < edge) *entry = q * cells + m;
      else owner[ghosts] = q * cells + m, *entry = Q * cells + ghosts++;
    }
  double *f = calloc(Q * cells + ghosts, sizeof(double));
  double *next = calloc(Q * cells + ghosts, sizeof(double));
  for (int q = 0; q < Q; q++)
    for (long n = 0; n < cells; n++) f[q * cells + n] = q == 0 ? 1.0 / 3 : q < 7 ? 1.0 / 18 : 1.0 / 36;
  double setup = now() - start, seconds[BATCHES], flux = 0;

  for (int batch = 0; batch < BATCHES; batch++) {
    start = now();
    for (int step = 0; step < steps; step++) {
      for (int g = 0; g < ghosts; g++) f[Q * cells + g] = f[owner[g]];
      collide(f, next, source, cells);
      double *old = f;
      f = next, next = old;
    }
    seconds[batch] = (now() - start) / steps;
  }
  qsort(seconds + WARM_UP, BATCHES - WARM_UP, sizeof(double), ascending);
  for (long n = 0; n < cells; n++) {
    double momentum = 0;
    for (int q = 1; q < Q; q++) momentum += CX[q] * f[q * cells + n];
    flux += momentum;
  }
  printf("%.9f %.9f %.17g\n", setup, seconds[(WARM_UP + BATCHES) / 2], flux);
}
