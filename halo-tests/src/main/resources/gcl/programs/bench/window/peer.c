/*
 * The peer of gcl bench shift: every rank accumulates doubles to, puts to or gets from the next and
 * flushes, on a window that MPI allocates. MPI's accumulate has no scale,
 * so C is spared the multiplication.
 */
#include "stopwatch.h"

#define LARGEST (8 << 20)

static MPI_Win window;
static double *own;
static int next, bytes;

static void accumulate(void) {
  int count = bytes / (int)sizeof *own;
  MPI_Accumulate(own, count, MPI_DOUBLE, next, 0, count, MPI_DOUBLE, MPI_SUM, window);
  MPI_Win_flush(next, window);
}

static void put(void) {
  MPI_Put(own, bytes, MPI_BYTE, next, 0, bytes, MPI_BYTE, window);
  MPI_Win_flush(next, window);
}

static void get(void) {
  MPI_Get(own, bytes, MPI_BYTE, next, 0, bytes, MPI_BYTE, window);
  MPI_Win_flush(next, window);
}

static double *ones(double *values) {
  if (values == NULL) MPI_Abort(MPI_COMM_WORLD, 3);
  for (size_t n = 0; n < LARGEST / sizeof *values; n++) values[n] = 1;
  return values;
}

int main(int argc, char **argv) {
  void (*operations[])(void) = {accumulate, put, get};
  int sizes[] = {8, 1 << 10, 1 << 20, LARGEST};
  double *part;
  begin(argc, argv, MPI_THREAD_SINGLE);
  next = (rank + 1) % size;
  own = ones(aligned_alloc(128, LARGEST));
  MPI_Win_allocate(LARGEST, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &part, &window);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
  ones(part);
  for (int n = 0; n < 3; n++) {
    for (int s = 0; s < 4; s++) {
      bytes = sizes[s];
      measure(operations[n]);
    }
  }
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  return end();
}
