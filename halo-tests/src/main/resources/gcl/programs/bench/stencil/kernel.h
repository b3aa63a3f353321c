/*
 * What the kernels share: fields, checksum and timing. Each defines step(), with the operations of
 * its twin in Java in the same order. The sizes NX, NY, NZ and the halos HX, HY, HZ are macros, so
 * that strides are constants, as they are in a stencil's code.
 *
 * The arguments are SECONDS CPU, and then OFFSET SCALE for each field. CPU is the one to run on,
 * OFFSET is where the field starts within a huge page, and SCALE the size of its start values. For
 * each line of input it prints the median step in microseconds, and the checksum.
 */
#define _GNU_SOURCE
#include <sched.h>
#include <sys/mman.h>

#include "checksum.h"
#include "paced.h"
#include "stopwatch.h"

#define HUGE_PAGE ((size_t)2 << 20)
#define MOST_FIELDS 38

#define DY (NX + 2L * HX)
#define DZ (DY * (NY + 2 * HY))
#define LENGTH (DZ * (NZ + 2 * HZ))
#define AT(i, j, k) ((i) + HX + ((j) + HY) * DY + ((k) + HZ) * DZ)

/* Promises that no pass of the next loop depends on another. */
#ifdef __clang__
#define IVDEP _Pragma("clang loop vectorize(assume_safety)")
#else
#define IVDEP _Pragma("GCC ivdep")
#endif

/* In the order in which the twin makes them. */
static double *field[MOST_FIELDS];

/* It has one copy, so that the compiler reports on one. */
__attribute__((noinline)) static void step(void);

/* One after another on huge pages, and on the same cache sets as the library's fields. */
static void allocate(int count, char **words) {
  size_t start[MOST_FIELDS], end = 0;
  for (int n = 0; n < count; n++) {
    start[n] = end + (atol(words[2 * n]) - end) % HUGE_PAGE;
    end = start[n] + LENGTH * sizeof(double);
  }
  size_t bytes = end / HUGE_PAGE * HUGE_PAGE + HUGE_PAGE;
  char *memory = aligned_alloc(HUGE_PAGE, bytes);
  if (memory == NULL) MPI_Abort(MPI_COMM_WORLD, 3);
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  for (int n = 0; n < count; n++) field[n] = (double *)(memory + start[n]);
}

static void fill(int n, double scale) {
  for (int64_t at = 0; at < LENGTH; at++) {
    field[n][at] = scale * (1 + (at * at + 31 * n) % 1021 / 4093.0);
  }
}

static double checksum(int count) {
  uint64_t sum = 0;
  for (int n = 0; n < count; n++) {
    for (long at = 0; at < LENGTH; at++) sum += checksum_term(field[n][at], n * LENGTH + at);
  }
  return checksum_of(sum);
}

static void run_on(int cpu) {
#ifdef __linux__
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(cpu, &only);
  if (sched_setaffinity(0, sizeof only, &only)) perror("C runs on another core than Java");
#endif
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int count = (argc - 3) / 2;
  if (count < 1 || count > MOST_FIELDS) {
    fputs("usage: PROGRAM SECONDS CPU OFFSET SCALE [OFFSET SCALE ...]\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 2);
  }
  run_on(atoi(argv[2]));
  allocate(count, argv + 3);
  for (int n = 0; n < count; n++) fill(n, atof(argv[4 + 2 * n]));
  step();
  double sum = checksum(count);
  while (another_round(0)) {
    printf("step\t%.5f\nchecksum\t%.0f\n", microseconds(step, atof(argv[1])), sum);
  }
  return MPI_Finalize();
}
