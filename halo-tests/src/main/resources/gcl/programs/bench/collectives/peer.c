/*
 * The peer of gcl bench collectives: round trips of one double and of 32 MiB, and an all-reduce of
 * one double, by non-blocking calls that are polled.
 *
 * With a third argument, `single` or `serialized`, it is the peer of gcl bench latency: it starts MPI
 * at that thread level, and times the short round trip anew for each line of input.
 */
#include <string.h>

#include "paced.h"
#include "stopwatch.h"

enum { LONG_COUNT = (32 << 20) / sizeof(double) };

static double out = 1, in, long_out[LONG_COUNT], long_in[LONG_COUNT];

static void await(MPI_Request *request) {
  int complete = 0;
  MPI_Status status;
  while (!complete) MPI_Test(request, &complete, &status);
}

static void round_trip_of(double *from, double *into, int count) {
  MPI_Request send, receive;
  if (rank == 0) {
    int peer = size > 1;
    MPI_Irecv(into, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &receive);
    MPI_Isend(from, count, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &send);
    await(&send);
    await(&receive);
  } else if (rank == 1) {
    MPI_Irecv(into, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &receive);
    await(&receive);
    MPI_Isend(into, count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &send);
    await(&send);
  }
}

static void round_trip(void) { round_trip_of(&out, &in, 1); }

static void long_round_trip(void) { round_trip_of(long_out, long_in, LONG_COUNT); }

static void all_reduce(void) {
  MPI_Request request;
  MPI_Iallreduce(&out, &in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  await(&request);
}

int main(int argc, char **argv) {
  int serialized = argc > 3 && !strcmp(argv[3], "serialized");
  begin(argc, argv, serialized ? MPI_THREAD_SERIALIZED : MPI_THREAD_SINGLE);
  if (argc > 3) {
    while (another_round(rank)) {
      microseconds(round_trip, period); /* a core that has slept is slow at first */
      double median = microseconds(round_trip, period);
      if (rank == 0) printf("step\t%.5f\n", median);
    }
    return end();
  }
  measure(round_trip);
  measure(all_reduce);
  for (int n = 0; n < LONG_COUNT; n++) long_out[n] = n; /* or all its pages would be one */
  measure(long_round_trip);
  return end();
}
