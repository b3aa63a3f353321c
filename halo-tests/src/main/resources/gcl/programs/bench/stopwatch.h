/*
 * Times a C peer's operations in the same batches as StepTimer.java. A peer is started with the
 * arguments RANKS SECONDS, and prints its medians in microseconds, with commas between.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define BATCH_SECONDS 0.001
#define LARGEST_BATCH (1 << 20)
#define WARM_UP_PERIODS 3

static int rank, size;
static double period;

static double batch(void (*operation)(void), int repeats) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (int n = 0; n < repeats; n++) operation();
  double slowest = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return slowest;
}

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double microseconds(void (*operation)(void), double seconds) {
  double least = BATCH_SECONDS / 10;
  double *times = malloc(sizeof *times * (size_t)(seconds / least + 2));
  if (times == NULL) MPI_Abort(MPI_COMM_WORLD, 3);
  int repeats = 1, count = 0;
  for (double spent = 0; spent < seconds;) {
    double time = batch(operation, repeats);
    times[count++] = time / repeats * 1e6;
    spent += time > least ? time : least;
    if (time < BATCH_SECONDS && repeats < LARGEST_BATCH) repeats *= 2;
  }
  qsort(times, count, sizeof *times, ascending);
  double median = times[count / 2];
  free(times);
  return median;
}

static void measure(void (*operation)(void)) {
  static const char *separator = "";
  microseconds(operation, WARM_UP_PERIODS * period);
  double median = microseconds(operation, period);
  if (rank == 0) printf("%s%.5f", separator, median);
  separator = ",";
}

static void begin(int argc, char **argv, int thread_level) {
  int provided;
  MPI_Init_thread(&argc, &argv, thread_level, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (argc < 3 || atoi(argv[1]) != size) {
    fprintf(stderr, "the job has %d ranks; mpicc and the launcher must be of one MPI\n", size);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  period = atof(argv[2]);
}

static int end(void) {
  if (rank == 0) puts("");
  MPI_Finalize();
  return 0;
}
