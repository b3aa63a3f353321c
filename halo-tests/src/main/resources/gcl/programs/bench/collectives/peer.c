/*
 * The peer of gcl bench collectives: a round trip of one double and an all-reduce of one double,
 * by non-blocking calls that are polled.
 */
#include "stopwatch.h"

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

int main(int argc, char **argv) {
  begin(argc, argv);
  measure(round_trip);
  measure(all_reduce);
  return end();
}
