/*
 * Heat.java in C with MPI. Slabs along z exchange whole planes while the interior is relaxed. The
 * arguments are RANKS SIZE STEPS. For each line of input it runs from the start values, and prints
 * the median step in microseconds and the checksum of the last field.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "checksum.h"
#include "paced.h"

#define HUGE_PAGE ((size_t)2 << 20)

static int n, nz;
static long dy, dz;

/* On huge pages, as the library's fields are. The skew keeps two fields off the same cache sets. */
static double *field(size_t skew) {
  size_t bytes = ((nz + 2) * dz * sizeof(double) + skew) / HUGE_PAGE * HUGE_PAGE + HUGE_PAGE;
  char *memory = aligned_alloc(HUGE_PAGE, bytes);
  if (memory == NULL) MPI_Abort(MPI_COMM_WORLD, 3);
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  memset(memory, 0, bytes);
  return (double *)(memory + skew);
}

/* Fills a plane's ghosts along x and y, which no other rank has a part in. */
static void wrap(double *plane) {
  for (int j = 1; j <= n; j++) {
    plane[j * dy] = plane[j * dy + n];
    plane[j * dy + n + 1] = plane[j * dy + 1];
  }
  memcpy(plane, plane + n * dy, dy * sizeof *plane);
  memcpy(plane + (n + 1) * dy, plane + dy, dy * sizeof *plane);
}

/* Each new plane is wrapped while it is in cache. One copy, so that the compiler reports on one. */
__attribute__((noinline))
static void relax(const double *restrict u, double *restrict next, int first, int last) {
  for (int k = first; k <= last; k++) {
    for (int j = 1; j <= n; j++) {
      for (long at = k * dz + j * dy + 1; at <= k * dz + j * dy + n; at++) { /* hot */
        double x = u[at - 1] + u[at + 1];
        double y = u[at - dy] + u[at + dy];
        double z = u[at - dz] + u[at + dz];
        next[at] = 0.25 * u[at] + 0.125 * (x + y + z);
      }
    }
    wrap(next + k * dz);
  }
}

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static void start(double *u, int z0) {
  for (int k = 0; k < nz; k++) {
    for (int j = 0; j < n; j++) {
      for (int i = 0; i < n; i++) {
        u[(k + 1) * dz + (j + 1) * dy + i + 1] = (i * 7 + j * 13 + (z0 + k) * 29) % 31 - 15;
      }
    }
    wrap(u + (k + 1) * dz);
  }
}

/* Returns the slowest rank's seconds. */
static double step(double *u, double *next, int below, int above) {
  MPI_Request requests[4];
  MPI_Status statuses[4];
  MPI_Barrier(MPI_COMM_WORLD);
  double begun = MPI_Wtime();
  MPI_Irecv(u, dz, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(u + (nz + 1) * dz, dz, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(u + nz * dz, dz, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(u + dz, dz, MPI_DOUBLE, below, 1, MPI_COMM_WORLD, &requests[3]);
  relax(u, next, 2, nz - 1);
  MPI_Waitall(4, requests, statuses);
  relax(u, next, 1, 1);
  relax(u, next, nz, nz);
  double seconds = MPI_Wtime() - begun;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

static double checksum(const double *u, int z0) {
  uint64_t sum = 0, index = (uint64_t)z0 * n * n;
  for (int k = 1; k <= nz; k++) {
    for (int j = 1; j <= n; j++) {
      for (int i = 1; i <= n; i++) sum += checksum_term(u[k * dz + j * dy + i], index++);
    }
  }
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  return checksum_of(sum);
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc != 4 || atoi(argv[1]) != ranks) {
    fprintf(stderr, "the job has %d ranks; mpicc and the launcher must be of one MPI\n", ranks);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  n = atoi(argv[2]);
  int steps = atoi(argv[3]), z0 = (long)n * rank / ranks;
  int below = (rank + ranks - 1) % ranks, above = (rank + 1) % ranks;
  nz = (long)n * (rank + 1) / ranks - z0;
  dy = n + 2;
  dz = dy * dy;
  double *u = field(0), *next = field(1152), *times = malloc(steps * sizeof *times);
  if (times == NULL) MPI_Abort(MPI_COMM_WORLD, 3);
  while (another_round(rank)) {
    start(u, z0);
    for (int done = 0; done < steps; done++) {
      times[done] = step(u, next, below, above);
      double *old = u;
      u = next;
      next = old;
    }
    double sum = checksum(u, z0);
    qsort(times, steps, sizeof *times, ascending);
    double median = (times[(steps - 1) / 2] + times[steps / 2]) / 2;
    if (rank == 0) printf("step\t%.3f\nchecksum\t%.0f\n", median * 1e6, sum);
  }
  MPI_Finalize();
  return 0;
}
