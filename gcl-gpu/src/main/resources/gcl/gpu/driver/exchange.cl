// An exchange's one kernel. It packs, signals, waits and unpacks or combines, or does any part of that,
// as its table says. This text is both OpenCL C and CUDA. Run gcl-gpu/make-ptx after a change.

#include "lanes.h"

#define SLOTS 120 // with the other arguments, within the 1,024 bytes that all OpenCL devices take
#define BATCH 4   // loads that a lane has in flight

#if defined(__OPENCL_VERSION__)

// OpenCL has no lasting addresses, so each buffer is an argument of its own.
#define TEN(F, t) F(t##0) F(t##1) F(t##2) F(t##3) F(t##4) F(t##5) F(t##6) F(t##7) F(t##8) F(t##9)
#ifndef EACH // gcl.gpu.opencl.ClExchangePrograms names fewer for a launch that needs few
#define EACH(F) TEN(F, 10) TEN(F, 11) TEN(F, 12) TEN(F, 13) TEN(F, 14) TEN(F, 15) \
                TEN(F, 16) TEN(F, 17) TEN(F, 18) TEN(F, 19) TEN(F, 20) TEN(F, 21)
#endif
#define DECLARE(n) , __global char *slot##n
#define PASS(n) , slot##n
#define CASE(n) case n - 100: return slot##n;
FUNCTION __global char *pick(i64 wanted EACH(DECLARE)) {
  switch (wanted) { EACH(CASE) }
  return 0;
}
#define SLOT(n) pick(n EACH(PASS))
#define PARAMETERS __global i64 *table, i64 timeout EACH(DECLARE)
#define ARGUMENTS
// There is no clock, and no processor polls more than four times in a nanosecond.
#define NANOS(polls) ((polls) / 4)
#ifdef GCL_POCL // only there does the kernel signal or wait; PoCL's mem_fence emits no instruction
#define FENCE() __sync_synchronize()
#else
#define FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE)
#endif
#define DEVICE_FENCE() FENCE()
typedef ulong2 Wide;

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#define NO_DOUBLES // and so no fields of them
#endif

#else

typedef struct {
  i64 *table, timeout;
  char *slots[SLOTS];
} Arguments;

#define ARGUMENTS i64 *table = given.table, timeout = given.timeout;
#define SLOT(n) given.slots[n]
#define PARAMETERS const Arguments given
#define FENCE() __nvvm_membar_sys()
#define DEVICE_FENCE() __nvvm_membar_gl()
typedef u64 Wide __attribute__((ext_vector_type(2)));
#define NANOS(polls) nanos()
FUNCTION i64 nanos() {
  i64 now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

#endif

// A table is a header, then tiles to pack, flags to raise, flags to wait for and tiles to unpack.
// Each is a row of 16 numbers, which gcl.gpu.exchange.LaunchTable writes. Lists of indices follow.
typedef struct {
  i64 packs, signals, waits, unpacks, gap[4];
  u32 tickets, finished, released, left; // the last group of a launch sets these back to 0
  i64 rest[6];
} Header;

// A number, and what divides by it with no division.
typedef struct {
  u32 value, factor, shift, gap;
} Divisor;

#define QUOTIENT(number, divisor) ((u32)((u64)(number) * (divisor).factor >> (divisor).shift))

// A stretch of a box of words, counted along rows, then planes. It starts in the plane at from and to.
typedef struct {
  unsigned char wordBytes, gap;
  unsigned short perWide; // the words in 16 bytes, if all rows are whole units of that size; else 0
  u32 words, firstColumn, firstRow;
  Divisor width, rows;
  i64 source, from, fromRow, fromPlane;
  i64 target, to, toRow, toPlane;
  u32 fromList, toList; // where the indices begin that pick the rows, or 0 for one after another
  u32 chain;            // the tiles from here on that one group runs in turn; 0 for all but the first
  u32 operation;        // 0 to copy
} Tile;

enum { SUM = 1, PRODUCT, LEAST, GREATEST, REAL = 8, UNSIGNED = REAL }; // no real is as short as an unsigned
enum { SET = 16, ADD_TO = 32, TAKE_FROM = 48 }; // a boundary, whose chain says where its number is listed

// One direction of a link. Each pair of numbers is a slot and a byte offset into it.
typedef struct {
  i64 page, pageOffset;
  i64 flag, flagOffset;   // the word that a kernel polls, in the receiver's device memory if it can be
  i64 steps, stepsOffset; // counts the launches that have used this row's link in its direction
  i64 rest[10];
} Flag;

#define WORD(Type, row, name) ((GLOBAL volatile Type *)(SLOT((row).name) + (row).name##Offset))

// One side of a gcl.gpu.exchange.SignalPage, in host memory.
typedef struct {
  i64 arrived, cancelled, gaveUp;
  unsigned short recent; // a bit for each of the last three steps, for a queue that waits
} SignalPage;

#define TILE_PARAMETERS \
  GLOBAL const Tile *tile, GLOBAL const u32 *lists, GLOBAL char *source, GLOBAL char *target
#define ROW(list, row) (list ? lists[list + row] : row)

// Declares the column, row and plane of a word that lies so far along the first row.
#define LOCATE(along, firstRow, width, rows)                                                       \
  u32 lines = QUOTIENT(along, width), column = (along) - lines * (width).value;                    \
  u32 plane = QUOTIENT((firstRow) + lines, rows), row = (firstRow) + lines - plane * (rows).value;

// Adjacent lanes take adjacent units, so that accesses coalesce. A unit holds so many words.
#define DEFINE_COPY(Unit, name, perUnit, wordBytes)                                                \
  FUNCTION void name(TILE_PARAMETERS) {                                                            \
    u32 words = tile->words, firstColumn = tile->firstColumn, firstRow = tile->firstRow;           \
    u32 fromList = tile->fromList, toList = tile->toList, stride = LANES * (perUnit);              \
    Divisor width = tile->width, rows = tile->rows;                                                \
    i64 fromRow = tile->fromRow, fromPlane = tile->fromPlane, bytes = wordBytes;                   \
    i64 toRow = tile->toRow, toPlane = tile->toPlane;                                              \
    GLOBAL const char *from = source + tile->from * bytes;                                         \
    GLOBAL char *to = target + tile->to * bytes;                                                   \
    enum { LOADS = sizeof(Unit) > 8 ? BATCH / 2 : BATCH };                                         \
    for (u32 first = LANE * (perUnit); first < words; first += LOADS * stride) {                   \
      Unit values[LOADS] = {0};                                                                    \
      i64 places[LOADS] = {0};                                                                     \
      _Pragma("unroll") for (u32 n = 0; n < LOADS; n++) {                                          \
        if (first + n * stride < words) {                                                          \
          LOCATE(firstColumn + first + n * stride, firstRow, width, rows)                          \
          i64 place = column + ROW(fromList, row) * fromRow + plane * fromPlane;                   \
          values[n] = *(GLOBAL const Unit *)(from + place * bytes);                                \
          places[n] = column + ROW(toList, row) * toRow + plane * toPlane;                         \
        }                                                                                          \
      }                                                                                            \
      _Pragma("unroll") for (u32 n = 0; n < LOADS; n++) {                                          \
        if (first + n * stride < words) *(GLOBAL Unit *)(to + places[n] * bytes) = values[n];      \
      }                                                                                            \
    }                                                                                              \
  }

DEFINE_COPY(Wide, copy16, tile->perWide, tile->wordBytes)
DEFINE_COPY(i64, copy8, 1, 8)
DEFINE_COPY(u32, copy4, 1, 4)
DEFINE_COPY(short, copy2, 1, 2)
DEFINE_COPY(char, copy1, 1, 1)

// A user's buffer may be aligned for its type alone.
FUNCTION void copy(TILE_PARAMETERS) {
  switch (tile->perWide && ((u64)source | (u64)target) % sizeof(Wide) == 0 ? 16 : tile->wordBytes) {
    case 16: copy16(tile, lists, source, target); break;
    case 8: copy8(tile, lists, source, target); break;
    case 4: copy4(tile, lists, source, target); break;
    case 2: copy2(tile, lists, source, target); break;
    default: copy1(tile, lists, source, target);
  }
}

// These give what Java gives: integers wrap around, a NaN wins, and -0 is less than 0.
FUNCTION i64 combineWhole(u32 operation, i64 a, i64 b) {
  if (operation == SUM) return (u64)a + (u64)b;
  if (operation == PRODUCT) return (u64)a * (u64)b;
  return (a < b) == (operation == LEAST) ? a : b;
}

#define DEFINE_COMBINE(Real, name)                                                                 \
  FUNCTION Real name(u32 operation, Real a, Real b) {                                              \
    if (operation == SUM || a != a || b != b) return a + b;                                        \
    if (operation == PRODUCT) return a * b;                                                        \
    if (a == 0 && b == 0) return operation == LEAST ? -(-a - b) : a + b;                           \
    return (a < b) == (operation == LEAST) ? a : b;                                                \
  }

#ifndef GCL_FLUSHES
DEFINE_COMBINE(float, combineFloat)
#else // The device takes subnormal floats for zero, so they are worked on through their bits.
DEFINE_COMBINE(float, combineNormal)

// A finite float's size is its DIGITS times 2 to its POWER.
#define EXPONENT(x) ((int)(as_uint(x) >> 23 & 0xff))
#define DIGITS(x) ((as_uint(x) & 0x7fffff) | (EXPONENT(x) ? 0x800000 : 0))
#define POWER(x) (max(EXPONENT(x), 1) - 150)
#define SIGNED(bits, like) as_float((u32)(bits) | (as_uint(like) & 0x80000000))

// These multiply by 2^64, which makes every float normal, and undo that. Neither rounds.
FUNCTION float raised(float x) {
  return EXPONENT(x) ? x * 0x1p64f : SIGNED(as_uint(DIGITS(x) * 0x1p-85f), x);
}

FUNCTION float lowered(float x) {
  return fabs(x) >= 0x1p-62f ? x * 0x1p-64f : SIGNED(fabs(x) * 0x1p85f, x);
}

FUNCTION float product(float a, float b) {
  if (!isfinite(a) || !isfinite(b)) return raised(a) * raised(b);
  u64 digits = (u64)DIGITS(a) * DIGITS(b);
  int power = POWER(a) + POWER(b), dropped = min(-149 - power, 63);
  u32 bits = as_uint(ldexp(convert_float_rte(digits), power));
  if (dropped > 0 && digits >> dropped < 1 << 24) { // to the nearest multiple of 2^-149, ties to even
    bits = (digits + (1ul << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
  }
  return SIGNED(bits, as_uint(a) ^ as_uint(b));
}

FUNCTION float combineFloat(u32 operation, float a, float b) {
  if (operation == PRODUCT) return product(a, b);
  if (fabs(a) < 1 && fabs(b) < 1) return lowered(combineNormal(operation, raised(a), raised(b)));
  // Beside a float of 1 or more, a subnormal changes no sum and no comparison.
  if (operation == SUM || a != a || b != b) return a + b;
  return as_float((a < b) == (operation == LEAST) ? as_uint(a) : as_uint(b));
}
#endif
#ifndef NO_DOUBLES
DEFINE_COMBINE(double, combineDouble)
#endif

#define COMBINE_ALL(Word, how)                                                                     \
  ((GLOBAL Word *)target)[to] = how(operation, ((GLOBAL Word *)target)[to], ((GLOBAL Word *)source)[from])

// In all tiles of a chain a lane meets the same words of the target, which no other lane touches.
FUNCTION void combine(TILE_PARAMETERS) {
  u32 words = tile->words;
  u32 operation = tile->operation & ~REAL, kind = tile->wordBytes + (tile->operation & REAL) * 2;
  for (u32 word = LANE; word < words; word += LANES) {
    LOCATE(tile->firstColumn + word, tile->firstRow, tile->width, tile->rows)
    i64 from = tile->from + column + ROW(tile->fromList, row) * tile->fromRow + plane * tile->fromPlane;
    i64 to = tile->to + column + ROW(tile->toList, row) * tile->toRow + plane * tile->toPlane;
    switch ((unsigned char)kind) {
#ifndef NO_DOUBLES
      case 2 * REAL + 8: COMBINE_ALL(double, combineDouble); break;
#endif
      case 2 * REAL + 4: COMBINE_ALL(float, combineFloat); break;
      case 2 * UNSIGNED + 2: COMBINE_ALL(unsigned short, combineWhole); break;
      case 2 * UNSIGNED + 1: COMBINE_ALL(unsigned char, combineWhole); break;
      case 8: COMBINE_ALL(i64, combineWhole); break;
      case 4: COMBINE_ALL(int, combineWhole); break;
      case 2: COMBINE_ALL(short, combineWhole); break;
      default: COMBINE_ALL(signed char, combineWhole);
    }
  }
}

#define FILL(Word, number)                                                                         \
  {                                                                                                \
    Word inner = ((GLOBAL Word *)source)[from];                                                    \
    ((GLOBAL Word *)target)[to] =                                                                  \
        rule == SET ? (number) : rule == ADD_TO ? (number) + inner : (number) - inner;             \
  }

// Sets a line of a physical boundary. Its rows are one word long, as it sets one component.
FUNCTION void fill(TILE_PARAMETERS) {
  u32 words = tile->words;
  u32 rule = tile->operation & ~REAL, kind = tile->wordBytes + (tile->operation & REAL) * 2;
  union { u32 bits; float real; } low = {lists[tile->chain]};
  u64 bits = low.bits | (u64)lists[tile->chain + 1] << 32;
  for (u32 word = LANE; word < words; word += LANES) {
    u32 line = tile->firstRow + word, plane = QUOTIENT(line, tile->rows);
    u32 row = line - plane * tile->rows.value;
    i64 from = tile->from + row * tile->fromRow + plane * tile->fromPlane;
    i64 to = tile->to + row * tile->toRow + plane * tile->toPlane;
    switch ((unsigned char)kind) {
#ifndef NO_DOUBLES
      case 2 * REAL + 8: {
        union { u64 bits; double real; } both = {bits};
        FILL(double, both.real) break;
      }
#endif
#ifndef GCL_FLUSHES
      case 2 * REAL + 4: FILL(float, low.real) break;
#else
      case 2 * REAL + 4: {
        float inner = ((GLOBAL float *)source)[from];
        ((GLOBAL float *)target)[to] =
            rule == SET ? low.real : combineFloat(SUM, low.real, rule == ADD_TO ? inner : -inner);
        break;
      }
#endif
      case 8: FILL(u64, bits) break;
      case 4: FILL(u32, low.bits) break;
      case 2: FILL(unsigned short, low.bits) break;
      default: FILL(unsigned char, low.bits)
    }
  }
}

// After one time-out all later waits end at once, so that the queue drains and the host can report.
FUNCTION void waitFor(GLOBAL volatile i64 *flag, GLOBAL volatile SignalPage *page, i64 step, i64 timeout) {
  i64 start = NANOS(0);
  for (i64 polls = 1; *flag < step; polls++) {
    if (polls % 64 == 0) {
      if (page->cancelled || page->gaveUp) return;
      if (NANOS(polls) - start > timeout) page->gaveUp = step;
    }
  }
}

KERNEL exchange(PARAMETERS) {
  ARGUMENTS
  SHARED u32 ticket, packed;
  GLOBAL Header *header = (GLOBAL Header *)table;
  u32 packs = header->packs, signals = header->signals, waits = header->waits;
  u32 unpacks = header->unpacks;
  GLOBAL const Tile *packing = (GLOBAL const Tile *)(header + 1);
  GLOBAL const Flag *raising = (GLOBAL const Flag *)(packing + packs), *awaited = raising + signals;
  GLOBAL const Tile *unpacking = (GLOBAL const Tile *)(awaited + waits);
  GLOBAL const u32 *lists = (GLOBAL const u32 *)(unpacking + unpacks);

  if (signals + waits == 0) {
    for (u32 n = GROUP; n < packs; n += GROUPS) {
      copy(packing + n, lists, SLOT(packing[n].source), SLOT(packing[n].target));
    }
  } else {
    // Groups draw tiles, so that the signal never depends on one that has not yet found a place
    // on the device. Each draws one blank at the end. The group with the first blank polls for all,
    // and signals too if there are no tiles.
    u32 mine = 0, drawn;
    for (;; mine++) {
      if (LANE == 0) ticket = ADD(&header->tickets, 1);
      BARRIER();
      drawn = ticket;
      BARRIER();
      if (drawn >= packs) break;
      copy(packing + drawn, lists, SLOT(packing[drawn].source), SLOT(packing[drawn].target));
    }
    if (LANE == 0) {
      if (mine > 0) FENCE(); // after a barrier, this orders the stores of all the group's lanes
      packed = packs == 0 ? drawn == 0 : mine > 0 && ADD(&header->finished, mine) + mine == packs;
      if (packed) FENCE();
    }
    BARRIER();
    if (packed && LANE < signals) {
      FENCE();
      for (u32 n = LANE; n < signals; n += LANES) {
        i64 step = ++*WORD(i64, raising[n], steps);
        *WORD(i64, raising[n], flag) = step;
        WORD(SignalPage, raising[n], page)->recent = 15 ^ 1 << ((step + 1) & 3);
        WORD(SignalPage, raising[n], page)->arrived = step;
      }
      FENCE();
    }

    // Lanes wait only once the signal is out, since on older GPUs one that spins holds up its warp.
    BARRIER();
    if (drawn == packs && LANE < waits) {
      for (u32 n = LANE; n < waits; n += LANES) {
        i64 step = ++*WORD(i64, awaited[n], steps);
        waitFor(WORD(i64, awaited[n], flag), WORD(SignalPage, awaited[n], page), step, timeout);
      }
      FENCE();
    }
    BARRIER();
    if (LANE == 0) {
      GLOBAL volatile Header *counts = header;
      if (waits > 0) {
        if (drawn == packs) {
          DEVICE_FENCE();
          counts->released = 1;
        }
        while (!counts->released) {}
      }
      DEVICE_FENCE();
      if (ADD(&header->left, 1) == GROUPS - 1) {
        DEVICE_FENCE();
        counts->tickets = counts->finished = counts->released = counts->left = 0;
      }
    }
  }
  BARRIER();

  for (u32 n = GROUP; n < unpacks; n += GROUPS) {
    GLOBAL const Tile *tile = unpacking + n;
    GLOBAL char *source = SLOT(tile->source), *target = SLOT(tile->target);
    if (tile->operation == 0) {
      copy(tile, lists, source, target);
    } else if (tile->operation >= SET) {
      fill(tile, lists, source, target);
    } else {
      for (u32 link = 0; link < tile->chain; link++) combine(tile + link, lists, source, target);
    }
  }
}
