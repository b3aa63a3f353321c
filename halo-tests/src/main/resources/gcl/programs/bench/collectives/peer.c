/*
 * The peer of gcl bench collectives: a round trip of one double and an all-reduce of one double,
 * by non-blocking calls that are polled, timed in the same batches as ours.
 *
 * Usage: peer RANKS SECONDS. It prints the two medians in microseconds, with a comma between.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define BATCH_SECONDS 0.001
#define LARGEST_BATCH (1 << 20)
#define WARM_UP_PERIODS 3

static int rank, size;
static double out = 1, in;

static void await(MPI_Request *request) {
  int complete = 0;
  MPI_Status status;
  while (!complete) MPI_Test(request, &complete, &status);
}

static void round_trip(void) {
  MPI_Request send, receive;
  if (rank == 0) {
    int peer = size > 1;
    MPI_Irecv(&in, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &receive);
    MPI_Isend(&out, 1, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &send);
    await(&send);
    await(&receive);
  } else if (rank == 1) {
    MPI_Irecv(&in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &receive);
    await(&receive);
    MPI_Isend(&in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &send);
    await(&send);
  }
}

static void all_reduce(void) {
  MPI_Request request;
  MPI_Iallreduce(&out, &in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  await(&request);
}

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

static double measure(void (*operation)(void), double seconds) {
  microseconds(operation, WARM_UP_PERIODS * seconds);
  return microseconds(operation, seconds);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (argc != 3 || atoi(argv[1]) != size) {
    fprintf(stderr, "the job has %d ranks; mpicc and the launcher must be of one MPI\n", size);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  double trip = measure(round_trip, atof(argv[2]));
  double sum = measure(all_reduce, atof(argv[2]));
  if (rank == 0) printf("%.4f,%.4f\n", trip, sum);
  MPI_Finalize();
  return 0;
}
