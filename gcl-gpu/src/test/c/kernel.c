// Runs a launch. If its kernel has barriers, a group's lanes are coroutines that take turns between them.
#include "stand_in.h"
#include <setjmp.h>
#include <time.h>
#include <ucontext.h>

enum { STACK_BYTES = 64 << 10, RECENT_WINDOWS = 16 };

// A stream's thread has one, which outlives its launches.
static __thread struct {
  Context *context;
  const Entry *entry;
  Launch launch;
  Window recent[RECENT_WINDOWS];
  jmp_buf fault, scheduler, lanes[MOST_LANES];
  int started[MOST_LANES];
  unsigned lane, returned;
  char stacks[MOST_LANES][STACK_BYTES];
} *here;

static void fail(const char *what) {
  undefined(what);
  _longjmp(here->fault, 1);
}

static int holds(Window window, uint64_t address, size_t bytes) {
  return address - window.address < window.bytes && address - window.address + bytes <= window.bytes;
}

static void *global(uint64_t address, size_t bytes) {
  if (address & (bytes - 1)) fail("a kernel's access was misaligned");
  Window *window = here->recent;
  while (!holds(*window, address, bytes)) {
    if (++window == here->recent + RECENT_WINDOWS) {
      window = memmove(here->recent + 1, here->recent, sizeof here->recent - sizeof *window);
      *--window = windowOf(here->context, address);
      if (!holds(*window, address, bytes)) fail("a kernel touched memory that is not open to it");
    }
  }
  return window->real + (address - window->address);
}

static void barrier(void) {
  if (!_setjmp(here->lanes[here->lane])) _longjmp(here->scheduler, 1);
}

static uint64_t nanos(void) {
  struct timespec now;
  sched_yield(); // what the kernel waits for may need this very core
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

static Triple place(uint64_t number, Triple sizes) {
  return (Triple){number % sizes.x, number / sizes.x % sizes.y, number / sizes.x / sizes.y};
}

static void runLane(void) {
  Lane lane = place(here->lane, here->launch.lanes);
  here->entry->run(&here->launch, &lane);
}

static void live(void) {
  for (;;) {
    runLane();
    here->returned++;
    barrier();
  }
}

static void resume(void) {
  if (_setjmp(here->scheduler)) return;
  if (here->started[here->lane]) _longjmp(here->lanes[here->lane], 1);
  here->started[here->lane] = 1;
  ucontext_t start;
  getcontext(&start);
  start.uc_stack = (stack_t){.ss_sp = here->stacks[here->lane], .ss_size = STACK_BYTES};
  makecontext(&start, live, 0);
  setcontext(&start);
}

static void runGroup(void) {
  unsigned lanes = volume(here->launch.lanes);
  if (!here->entry->hasBarriers) {
    for (here->lane = lanes; here->lane-- > 0;) runLane();
    return;
  }
  for (here->returned = 0; here->returned == 0;) {
    for (here->lane = 0; here->lane < lanes; here->lane++) resume();
  }
  if (here->returned < lanes) fail("a group's lanes did not all come to a barrier");
}

void runKernel(Context *context, Work *work) {
  if (!here) here = calloc(1, sizeof *here);
  here->context = context;
  here->entry = work->entry;
  here->launch = (Launch){work->groups, work->lanes, {0}, work->arguments, global, barrier, nanos};
  memset(here->recent, 0, sizeof here->recent);
  if (_setjmp(here->fault)) return;
  for (uint64_t group = volume(work->groups); group-- > 0;) {
    here->launch.group = place(group, work->groups);
    runGroup();
  }
}

void endKernels(void) { free(here); }
