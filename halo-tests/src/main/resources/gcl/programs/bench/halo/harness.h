/* What the C programs share: fields, checking and timing. Each defines plan() and exchange().
 *
 *   mpicc -O3 -march=native -I.. tuned_halo.c -o tuned_halo
 *   echo | mpirun --bind-to core -np 2 ./tuned_halo NX NY NZ HX HY HZ FIELDS PX PY PZ STEPS [floor]
 *
 * Sizes are one rank's owned cells, x fastest. An axis with a halo is periodic. Memory is on huge pages.
 *
 * With `floor`, every rank wraps all axes onto itself: the same cells move with no second rank involved.
 *
 * Before each step, untimed, a rank rewrites the cells it sends, as a solver would. The figure is the median
 * over steps of the slowest rank's time, in microseconds. It is taken anew for each line of input. */
#define _GNU_SOURCE
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "paced.h"

static int owned[3], halo[3], total[3], ranks[3], place[3], nfields;
static size_t stride[4];
static double **field;

static void plan(MPI_Comm cart);
static void exchange(void);

static double *doubles(size_t count) {
  size_t page = 2 << 20, bytes = (count * sizeof(double) + page - 1) / page * page;
  double *memory = aligned_alloc(page, bytes);
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

static int inside(int axis, int at) { return at >= halo[axis] && at < halo[axis] + owned[axis]; }
static int deep(int axis, int at) { return at >= 2 * halo[axis] && at < owned[axis]; }

static double expected(int n, int i, int j, int k) {
  int at[3] = {i, j, k};
  double value = n;
  for (int axis = 2; axis >= 0; axis--) {
    int period = owned[axis] * ranks[axis];
    value = value * period + (place[axis] * owned[axis] + at[axis] + halo[axis] * (period - 1)) % period;
  }
  return value;
}

static long wrong_cells(void) {
  long wrong = 0;
  for (int check = 0; check < 2; check++) {
    if (check) exchange();
    for (int n = 0; n < nfields; n++)
      for (int k = 0; k < total[2]; k++)
        for (int j = 0; j < total[1]; j++)
          for (int i = 0; i < total[0]; i++) {
            double *cell = field[n] + k * stride[2] + j * stride[1] + i;
            if (check) wrong += *cell != expected(n, i, j, k);
            else *cell = inside(0, i) && inside(1, j) && inside(2, k) ? expected(n, i, j, k) : -1;
          }
  }
  return wrong;
}

static void rewrite_rim(void) {
  for (int n = 0; n < nfields; n++)
    for (int k = halo[2]; k < halo[2] + owned[2]; k++)
      for (int j = halo[1]; j < halo[1] + owned[1]; j++) {
        double *row = field[n] + k * stride[2] + j * stride[1] + halo[0];
        if (deep(1, j) && deep(2, k))
          for (int i = 0; i < halo[0]; i++) row[i] += 1, row[owned[0] - 1 - i] += 1;
        else
          for (int i = 0; i < owned[0]; i++) row[i] += 1;
      }
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Whether some host has more ranks than they have cores between them. */
static int any_host_is_crowded(void) {
  MPI_Comm host;
  cpu_set_t cores;
  int size;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &size);
  if (sched_getaffinity(0, sizeof cores, &cores)) memset(&cores, -1, sizeof cores); /* too many to count */
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, host);
  int crowded = size > CPU_COUNT(&cores);
  MPI_Allreduce(MPI_IN_PLACE, &crowded, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
  return crowded;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  if (argc < 12) {
    fputs("usage: PROGRAM NX NY NZ HX HY HZ FIELDS PX PY PZ STEPS [floor]\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  int alone = argc > 12 && !strcmp(argv[12], "floor"), steps = atoi(argv[11]), rank;
  stride[0] = 1;
  for (int axis = 0; axis < 3; axis++) {
    owned[axis] = atoi(argv[1 + axis]);
    halo[axis] = atoi(argv[4 + axis]);
    ranks[axis] = alone ? 1 : atoi(argv[8 + axis]);
    total[axis] = owned[axis] + 2 * halo[axis];
    stride[axis + 1] = stride[axis] * total[axis];
  }
  nfields = atoi(argv[7]);
  field = malloc(nfields * sizeof *field);
  field[0] = doubles(nfields * stride[3]);
  for (int n = 1; n < nfields; n++) field[n] = field[n - 1] + stride[3];
  MPI_Comm cart;
  MPI_Cart_create(alone ? MPI_COMM_SELF : MPI_COMM_WORLD, 3, ranks, (int[]){1, 1, 1}, 0, &cart);
  MPI_Comm_rank(cart, &rank);
  MPI_Cart_coords(cart, rank, 3, place);
  plan(cart);
  if (wrong_cells()) {
    fputs("wrong ghost cells\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }

  double *micros = malloc(steps * sizeof(double));
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int crowded = any_host_is_crowded();
  while (another_round(rank)) {
    for (int step = -steps; step < steps; step++) { /* a core that has slept is slow at first */
      rewrite_rim();
      MPI_Barrier(MPI_COMM_WORLD);
      double start = MPI_Wtime();
      exchange();
      if (crowded) MPI_Barrier(MPI_COMM_WORLD); /* as StepTimer.awaitOthers */
      if (step >= 0) micros[step] = (MPI_Wtime() - start) * 1e6;
      if (crowded) MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Allreduce(MPI_IN_PLACE, micros, steps, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    qsort(micros, steps, sizeof(double), ascending);
    if (rank == 0) printf("step\t%.3f\n", micros[steps / 2]);
  }
  return MPI_Finalize();
}
