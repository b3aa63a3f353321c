/* A C program's side of PacedJob.java: it times a round for each line of its input. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

/* Rank 0 waits for a line of input. The others sleep meanwhile, to leave the cores to whoever is being timed. */
static int another_round(int rank) {
  int more = 0, told = 0;
  MPI_Request word;
  if (rank == 0) {
    puts("ready");
    fflush(stdout);
    more = getchar() != EOF;
  }
  MPI_Ibcast(&more, 1, MPI_INT, 0, MPI_COMM_WORLD, &word);
  while (MPI_Test(&word, &told, MPI_STATUS_IGNORE), !told)
    if (rank != 0) usleep(10000);
  return more;
}
