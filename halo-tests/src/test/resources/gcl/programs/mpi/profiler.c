/*
 * Preloaded into a rank, this watches it through MPI's profiling interface and prints one line of
 * counts as MPI ends. It also plays an MPI that is strict where the standard lets it be.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 4096 };

static char is_peer[MOST_RANKS];
static long messages, bytes, frees, unmaps_of_slabs;

static void count(MPI_Comm comm, int to, int length) {
  MPI_Group own, world;
  int peer;
  PMPI_Comm_group(comm, &own);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(own, 1, &to, world, &peer);
  PMPI_Group_free(&own);
  PMPI_Group_free(&world);
  is_peer[peer] = 1;
  messages++;
  bytes += length;
}

int MPI_Isend(const void *data, int length, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request) {
  count(comm, to, length);
  return PMPI_Isend(data, length, type, to, tag, comm, request);
}

/* A persistent send counts once, however often it is started. */
int MPI_Send_init(const void *data, int length, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                  MPI_Request *request) {
  count(comm, to, length);
  return PMPI_Send_init(data, length, type, to, tag, comm, request);
}

/* Waits for all members, and ends the job unless they free in one order. */
int MPI_Comm_free(MPI_Comm *comm) {
  MPI_Request request;
  PMPI_Ibarrier(*comm, &request);
  int over = 0;
  for (double since = PMPI_Wtime(); !over; PMPI_Test(&request, &over, MPI_STATUS_IGNORE)) {
    if (PMPI_Wtime() - since > 30) {
      fputs("the members do not free a communicator together\n", stderr);
      PMPI_Abort(MPI_COMM_WORLD, 9);
    }
  }
  frees++;
  return PMPI_Comm_free(comm);
}

/* As MVAPICH2 2.3 does, this grants threads only if it need not pin the process. */
int MPI_Query_thread(int *level) {
  const char *pins = getenv("MV2_ENABLE_AFFINITY");
  int result = PMPI_Query_thread(level);
  if (pins == NULL || strcmp(pins, "0") != 0) *level = MPI_THREAD_SINGLE;
  return result;
}

/* A registration cache must see memory go. The library probes for room with just this length. */
int munmap(void *address, size_t length) {
  unmaps_of_slabs += length == (size_t)(64 + 2 + 256) << 20;
  int (*next)(void *, size_t) = dlsym(RTLD_NEXT, "munmap");
  return next(address, length);
}

int MPI_Finalize(void) {
  int peers = 0;
  for (int rank = 0; rank < MOST_RANKS; rank++) peers += is_peer[rank];
  printf("messages=%ld bytes=%ld peers=%d frees=%ld unmaps=%ld\n", messages, bytes, peers, frees,
         unmaps_of_slabs);
  fflush(stdout);
  return PMPI_Finalize();
}
