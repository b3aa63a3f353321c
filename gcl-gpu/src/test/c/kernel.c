// Runs the kernel's own source. A group's lanes are coroutines, which take turns between barriers.
#include "stand_in.h"
#include <setjmp.h>
#include <time.h>
#include <ucontext.h>

enum { STACK_BYTES = 64 << 10 };

static __thread struct {
  jmp_buf scheduler, lanes[MOST_LANES];
  int started[MOST_LANES];
  unsigned lane, laneCount, group, groups, returned;
  void *arguments;
  char stacks[MOST_LANES][STACK_BYTES];
} *here;

static void barrier(void) {
  if (!_setjmp(here->lanes[here->lane])) _longjmp(here->scheduler, 1);
}

static long nanos(void) {
  struct timespec now;
  sched_yield(); // what the kernel waits for may need this very core
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

#define KERNEL static void exchange(const Arguments given)
#define FUNCTION static inline
#define SHARED static __thread
#define LANE (here->lane)
#define LANES (here->laneCount)
#define GROUP (here->group)
#define GROUPS (here->groups)
#define BARRIER() barrier()
#define ADD(counter, amount) __sync_fetch_and_add(counter, amount)
#define FENCE() __sync_synchronize()
#define NANOS(polls) nanos()
#include "../../main/resources/gcl/gpu/driver/exchange.cl"

_Static_assert(sizeof(Arguments) == ARGUMENT_WORDS * 8, "the kernel's arguments have changed");

static void live(void) {
  for (;;) {
    exchange(*(Arguments *)here->arguments);
    here->returned++;
    barrier();
  }
}

static void resume(unsigned lane) {
  here->lane = lane;
  if (_setjmp(here->scheduler)) return;
  if (here->started[lane]) _longjmp(here->lanes[lane], 1);
  here->started[lane] = 1;
  ucontext_t start;
  getcontext(&start);
  start.uc_stack = (stack_t){.ss_sp = here->stacks[lane], .ss_size = STACK_BYTES};
  makecontext(&start, live, 0);
  setcontext(&start);
}

// Checks that a tile's farthest word, and so each of its words, lies in the buffer.
static int fits(Context *context, const Tile *tile, uint64_t base, i64 start, i64 row, i64 plane,
                const u32 *list) {
  i64 along = tile->firstColumn + tile->words - 1, line = tile->firstRow + along / tile->width;
  i64 last = start + along % tile->width + line % tile->rows * row + line / tile->rows * plane;
  if (list) {
    last = 0;
    for (i64 n = tile->firstRow; n <= line; n++) {
      i64 end = start + list[n] * row + tile->width - 1;
      if (end > last) last = end;
    }
  }
  return base % tile->wordBytes == 0 && resolve(context, base, (last + 1) * tile->wordBytes);
}

// Puts real addresses in the place of the devices', and returns whether all are in order.
static int translate(Context *context, Work *launch, Arguments *given) {
  memcpy(given, launch->arguments, sizeof *given);
  Header *header = (Header *)resolve(context, (uint64_t)given->table, sizeof(Header));
  REQUIRE(header, 0);
  i64 flags = header->signals + header->waits;
  const u32 *lists = (u32 *)((Tile *)(header + 1) + header->packs + flags + header->unpacks);
  for (i64 n = 0; n < header->packs + header->unpacks; n++) {
    const Tile *t = (Tile *)(header + 1) + (n < header->packs ? n : n + flags);
    const u32 *from = t->fromList ? lists + t->fromList : 0, *to = t->toList ? lists + t->toList : 0;
    REQUIRE(fits(context, t, (uint64_t)given->slots[t->source], t->from, t->fromRow, t->fromPlane, from), 0);
    REQUIRE(fits(context, t, (uint64_t)given->slots[t->target], t->to, t->toRow, t->toPlane, to), 0);
  }
  given->table = (i64 *)header;
  for (int n = 0; n < SLOTS && given->slots[n]; n++) {
    REQUIRE(given->slots[n] = resolve(context, (uint64_t)given->slots[n], 1), 0);
  }
  return 1;
}

void runKernel(Context *context, Work *launch) {
  Arguments given;
  if (!translate(context, launch, &given)) {
    undefined("a kernel touched memory that is not open to it");
    return;
  }
  if (!here) here = calloc(1, sizeof *here);
  here->arguments = &given;
  here->laneCount = launch->lanes;
  here->groups = launch->groups;
  for (here->group = launch->groups; here->group-- > 0;) {
    for (here->returned = 0; here->returned == 0;) {
      for (unsigned lane = 0; lane < launch->lanes; lane++) resume(lane);
    }
    if (here->returned < launch->lanes) {
      undefined("a group's lanes did not all come to a barrier");
      return;
    }
  }
}
