/* The halo exchange that an expert would write in C on two-sided MPI: the baseline to beat.
 *
 * Axes are exchanged in turn, so corners arrive with the faces. All fields share one persistent message per face,
 * opposite faces are packed in one pass, short rows have their own loops, and an axis that is not split wraps in place. */
#include "harness.h"

static double *buffer[3][4]; /* per axis: send low, send high, receive low, receive high */
static MPI_Request request[3][4];

/* A face of one axis as planes of contiguous runs. */
typedef struct { size_t origin, run, rows, planes; } Face;

static Face face(int axis) {
  if (axis == 0) return (Face){halo[1] * stride[1] + halo[2] * stride[2], halo[0], owned[1], owned[2]};
  if (axis == 1) return (Face){halo[2] * stride[2], halo[1] * stride[1], 1, owned[2]};
  return (Face){0, halo[2] * stride[2], 1, 1};
}

/* Moves both faces of an axis. A side that is a buffer is dense; a side that is a field has its strides. */
static inline __attribute__((always_inline)) void move_runs(
    size_t run, Face f, double *to_a, double *to_b, int to_field, const double *a, const double *b, int from_field) {
  for (size_t k = 0; k < f.planes; k++)
    for (size_t j = 0; j < f.rows; j++) {
      size_t strided = f.origin + k * stride[2] + j * stride[1], dense = (k * f.rows + j) * run;
      size_t to = to_field ? strided : dense, from = from_field ? strided : dense;
      memcpy(to_a + to, a + from, run * sizeof(double));
      memcpy(to_b + to, b + from, run * sizeof(double));
    }
}

static inline __attribute__((always_inline)) void move(
    Face f, double *to_a, double *to_b, int to_field, const double *a, const double *b, int from_field) {
  switch (f.run) {
    case 1: move_runs(1, f, to_a, to_b, to_field, a, b, from_field); break;
    case 2: move_runs(2, f, to_a, to_b, to_field, a, b, from_field); break;
    case 3: move_runs(3, f, to_a, to_b, to_field, a, b, from_field); break;
    default: move_runs(f.run, f, to_a, to_b, to_field, a, b, from_field);
  }
}

/* Wraps y or z where the halo is wider than the owned cells: line by line, and each plane in one visit. */
static void wrap_wide(int axis, Face f, double *cells) {
  size_t line = stride[axis];
  int h = halo[axis], n = owned[axis];
  for (size_t k = 0; k < f.planes; k++) {
    double *plane = cells + f.origin + k * stride[2];
    for (int m = 0; m < h; m++) {
      memcpy(plane + m * line, plane + (h + (m + h * (n - 1)) % n) * line, line * sizeof(double));
      memcpy(plane + (h + n + m) * line, plane + (h + m % n) * line, line * sizeof(double));
    }
  }
}

static void exchange(void) {
  for (int axis = 0; axis < 3; axis++) {
    if (!halo[axis]) continue;
    Face f = face(axis);
    size_t cells = f.run * f.rows * f.planes, step = stride[axis];
    size_t first = halo[axis] * step, last = owned[axis] * step, ghost = first + last;
    double **b = buffer[axis];
    if (halo[axis] > owned[axis]) {
      for (int n = 0; n < nfields; n++) wrap_wide(axis, f, field[n]);
      continue;
    }
    if (ranks[axis] == 1) {
      for (int n = 0; n < nfields; n++) move(f, field[n], field[n] + ghost, 1, field[n] + last, field[n] + first, 1);
      continue;
    }
    MPI_Startall(2, request[axis] + 2);
    for (int n = 0; n < nfields; n++)
      move(f, b[0] + n * cells, b[1] + n * cells, 0, field[n] + first, field[n] + last, 1);
    MPI_Startall(2, request[axis]);
    MPI_Waitall(4, request[axis], MPI_STATUSES_IGNORE);
    for (int n = nfields - 1; n >= 0; n--)
      move(f, field[n], field[n] + ghost, 1, b[2] + n * cells, b[3] + n * cells, 0);
  }
}

static void plan(MPI_Comm cart) {
  for (int axis = 0; axis < 3; axis++) {
    if (!halo[axis] || ranks[axis] == 1) continue;
    Face f = face(axis);
    int count = (int)(f.run * f.rows * f.planes * nfields), low, high;
    double **b = buffer[axis];
    for (int n = 0; n < 4; n++) b[n] = doubles(count);
    MPI_Cart_shift(cart, axis, 1, &low, &high);
    MPI_Send_init(b[0], count, MPI_DOUBLE, low, 0, cart, &request[axis][0]);
    MPI_Send_init(b[1], count, MPI_DOUBLE, high, 1, cart, &request[axis][1]);
    MPI_Recv_init(b[2], count, MPI_DOUBLE, low, 1, cart, &request[axis][2]);
    MPI_Recv_init(b[3], count, MPI_DOUBLE, high, 0, cart, &request[axis][3]);
  }
}
