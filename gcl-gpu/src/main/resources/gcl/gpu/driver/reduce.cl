// Exact sums and extremes of a field's values. They use integers alone, so any device gives the host's bits.
// This text is both OpenCL C and CUDA. Run gcl-gpu/make-ptx after a change.

#include "lanes.h"

#define MOST_LANES 256

// ---- The values: planes of rows of cells, each with some adjacent values

#define SHAPE long count, int width, int columns, int rows
#define OPERAND(name) \
  GLOBAL const char *name, int name##Type, long name##Start, long name##Column, long name##Row, long name##Plane

enum { REAL = 16 }; // a type is its bytes, plus this for a float or a double, and negated if unsigned

typedef struct {
  u32 value, column, row, plane;
} Place;

FUNCTION Place placeOf(u64 number, u32 width, u32 columns, u32 rows) {
  u64 cell = number / width, line = cell / columns;
  Place place = {(u32)(number % width), (u32)(cell % columns), (u32)(line % rows), (u32)(line / rows)};
  return place;
}

FUNCTION u32 carried(u32 *digit, u32 step, u32 base) {
  *digit += step;
  u32 carry = *digit >= base;
  *digit -= carry ? base : 0;
  return carry;
}

// Goes on by a step of placeOf, with no division.
FUNCTION void advance(Place *at, Place step, u32 width, u32 columns, u32 rows) {
  u32 carry = carried(&at->value, step.value, width);
  carry = carried(&at->column, step.column + carry, columns);
  at->plane += step.plane + carried(&at->row, step.row + carry, rows);
}

// Each group has a stretch of the values, in which adjacent lanes take adjacent ones.
#define FOR_EACH_VALUE(n, at)                                                                      \
  i64 share = (count + GROUPS - 1) / GROUPS, n = GROUP * share + LANE;                             \
  i64 end = (GROUP + 1) * share < count ? (GROUP + 1) * share : count;                             \
  Place at = placeOf(n, width, columns, rows), step = placeOf(LANES, width, columns, rows);        \
  for (; n < end; n += LANES, advance(&at, step, width, columns, rows))

// Returns the bits of a float or a double, or a whole number's value.
FUNCTION i64 load(GLOBAL const char *memory, int type, i64 offset) {
  if (type == REAL + 8 || type == 8) return ((GLOBAL const i64 *)memory)[offset];
  if (type == REAL + 4 || type == 4) return ((GLOBAL const int *)memory)[offset];
  if (type == -2) return ((GLOBAL const unsigned short *)memory)[offset];
  if (type == -1) return ((GLOBAL const unsigned char *)memory)[offset];
  return type == 2 ? ((GLOBAL const short *)memory)[offset] : ((GLOBAL const signed char *)memory)[offset];
}

#define LOAD(name, at) \
  load(name, name##Type, name##Start + at.value + at.column * name##Column + at.row * name##Row + at.plane * name##Plane)

// A finite number is its digits times 2 to its power. Of the others, an infinity has no digits.
typedef struct {
  u64 digits;
  int power, negative, finite;
} Number;

FUNCTION Number decode(i64 word, int type) {
  Number number = {word < 0 ? -(u64)word : (u64)word, 0, word < 0, 1};
  if (type >= REAL) {
    int fraction = type == REAL + 8 ? 52 : 23, notFinite = type == REAL + 8 ? 0x7ff : 0xff;
    int exponent = (int)(word >> fraction) & notFinite;
    number.finite = exponent != notFinite;
    number.digits = (word & ((1ul << fraction) - 1)) | (u64)(exponent != 0 && number.finite) << fraction;
    number.power = (exponent ? exponent : 1) - notFinite / 2 - fraction;
  }
  return number;
}

// ---- Sums, in the words of gcl.internal.reduction.LongAccumulator

enum { UNIT = -2148, PLUS_INFINITIES = 134, MINUS_INFINITIES, NEGATIVE_ZEROS, OTHER_TERMS, WORDS };

// Adds to a 64-bit word by halves, since OpenCL promises no wider atomics.
#define ADD_TO_WORD(halves, word, amount)                                                          \
  {                                                                                                \
    u32 low = (u32)(amount), high = (u32)((u64)(amount) >> 32);                                    \
    if (low != 0) high += ADD(halves + 2 * (word), low) + low < low;                               \
    if (high != 0) ADD(halves + 2 * (word) + 1, high);                                             \
  }

// A lane's part of a sum: a signed number of 256 bits, whose lowest is this bit of the digits.
// It takes the terms whose own lowest bit is among its first 64, so it is seldom moved.
typedef struct {
  u64 words[4];
  int bit;
  u32 flags; // of the words from PLUS_INFINITIES on
} Window;

#define FLAG(word) (1u << (word - PLUS_INFINITIES))

// Adds or subtracts four words.
FUNCTION void accumulate(u64 *sum, const u64 *term, int subtracts) {
  u64 carry = subtracts;
  _Pragma("unroll") for (int n = 0; n < 4; n++) {
    u64 addend = subtracts ? ~term[n] : term[n], partial = sum[n] + addend;
    sum[n] = partial + carry;
    carry = (partial < addend) | (sum[n] < carry);
  }
}

// Empties a window into its group's words.
FUNCTION void spill(Window *window, LOCAL u32 *halves) {
  int negative = (i64)window->words[3] < 0;
  u64 size[4] = {0, 0, 0, 0}, pending = 0;
  accumulate(size, window->words, negative);
  _Pragma("unroll") for (int n = 0; n < 4; n++) window->words[n] = 0;
  for (int digit = window->bit / 32; (size[0] | size[1] | size[2] | size[3] | pending) != 0; digit++) {
    pending |= (u64)(u32)size[0] << window->bit % 32;
    i64 amount = negative ? -(i64)(u32)pending : (i64)(u32)pending;
    ADD_TO_WORD(halves, digit, amount)
    pending >>= 32;
    _Pragma("unroll") for (int n = 0; n < 4; n++) size[n] = size[n] >> 32 | (n < 3 ? size[(n + 1) % 4] << 32 : 0);
  }
}

FUNCTION void addProduct(Window *window, Number a, Number b, LOCAL u32 *halves) {
  int negative = a.negative != b.negative, zero = (a.finite && a.digits == 0) || (b.finite && b.digits == 0);
  window->flags |= zero && negative ? FLAG(NEGATIVE_ZEROS) : FLAG(OTHER_TERMS);
  if (!a.finite || !b.finite) { // a NaN counts as both infinities
    int nan = zero || (!a.finite && a.digits != 0) || (!b.finite && b.digits != 0);
    window->flags |= (nan || !negative ? FLAG(PLUS_INFINITIES) : 0) | (nan || negative ? FLAG(MINUS_INFINITIES) : 0);
  } else if (!zero) {
    int bit = a.power + b.power - UNIT;
    if ((u32)(bit - window->bit) >= 64) {
      spill(window, halves);
      window->bit = bit < 32 ? 0 : bit - 32;
    }
    int shift = bit - window->bit;
    u64 low = a.digits * b.digits, high = HIGH_PRODUCT(a.digits, b.digits);
    u64 term[4] = {low << shift, high << shift | low >> 1 >> (63 - shift), high >> 1 >> (63 - shift), 0};
    accumulate(window->words, term, negative);
  }
}

FUNCTION void startSum(LOCAL u32 *halves) {
  for (u32 n = LANE; n < 2 * WORDS; n += LANES) halves[n] = 0;
  BARRIER();
}

// A group carries once as it hands its digits on, so those of the whole sum cannot overflow.
FUNCTION void endSum(Window *window, LOCAL u32 *halves, GLOBAL u32 *sum) {
  spill(window, halves);
  for (int word = PLUS_INFINITIES; word < WORDS; word++) {
    if (window->flags & FLAG(word)) ADD(halves + 2 * word, 1);
  }
  BARRIER();
  for (u32 word = LANE; word < WORDS; word += LANES) {
    i64 amount = halves[2 * word];
    if (word > 0 && word < PLUS_INFINITIES) amount += (int)halves[2 * word - 1];
    ADD_TO_WORD(sum, word, amount)
  }
}

KERNEL addValues(SHAPE, OPERAND(values), int magnitudes, GLOBAL u32 *sum) {
  SHARED u32 halves[2 * WORDS];
  startSum(halves);
  Window window = {{0, 0, 0, 0}, 0, 0};
  FOR_EACH_VALUE(n, at) {
    Number value = decode(LOAD(values, at), valuesType), sign = {1, 0, magnitudes && value.negative, 1};
    addProduct(&window, value, sign, halves);
  }
  endSum(&window, halves, sum);
}

KERNEL addProducts(SHAPE, OPERAND(left), OPERAND(right), GLOBAL u32 *sum) {
  SHARED u32 halves[2 * WORDS];
  startSum(halves);
  Window window = {{0, 0, 0, 0}, 0, 0};
  FOR_EACH_VALUE(n, at) {
    addProduct(&window, decode(LOAD(left, at), leftType), decode(LOAD(right, at), rightType), halves);
  }
  endSum(&window, halves, sum);
}

// ---- The digest of gcl.internal.field.Replicas

FUNCTION u64 scrambled(u64 x) { // as Hash.mix
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ul;
  x = (x ^ x >> 27) * 0x94d049bb133111ebul;
  return x ^ x >> 31;
}

KERNEL digest(SHAPE, OPERAND(values), GLOBAL u32 *sum) {
  u64 own = 0;
  FOR_EACH_VALUE(n, at) own += scrambled(scrambled(n) ^ LOAD(values, at));
  ADD_TO_WORD(sum, 0, own)
}

// ---- Extremes, with the keys that gcl.global.Search gives values on the host

enum { LEAST, GREATEST, GREATEST_MAGNITUDE };

#define GREATEST_KEY 0x7fffffffffffffffl

typedef struct {
  i64 key;
  u64 place; // all ones for none, which so loses every tie
  i64 word;
} Candidate;

#define NO_CANDIDATE {-GREATEST_KEY - 1, ~0ul, 0}

// Returns the bits of the double that has a number's size, which needs no rounding.
FUNCTION i64 sizeAsDouble(Number number) {
  if (!number.finite) return 0x7ffl << 52 | (number.digits != 0);
  if (number.digits == 0) return 0;
  int shift = LEADING_ZEROS(number.digits) - 11;
  return ((i64)(number.power - shift + 1074) << 52) + (i64)(number.digits << shift);
}

FUNCTION i64 keyOf(i64 word, int type, int goal) {
  i64 flip = goal == LEAST ? -1 : 0;
  if (type == 8) return goal == GREATEST_MAGNITUDE ? (i64)(decode(word, 8).digits ^ 1ul << 63) : word ^ flip;
  i64 size = type == REAL + 8 ? word & GREATEST_KEY : sizeAsDouble(decode(word, type));
  if (size > 0x7ffl << 52) return GREATEST_KEY;
  return goal == GREATEST_MAGNITUDE ? size : size ^ word >> 63 ^ flip;
}

FUNCTION int beats(Candidate a, Candidate b) { return a.key > b.key || (a.key == b.key && a.place < b.place); }

// Stores the best of a group's lanes, whose number is a power of two.
FUNCTION void endSearch(Candidate own, LOCAL Candidate *all, GLOBAL Candidate *winner) {
  all[LANE] = own;
  for (u32 left = LANES / 2; left > 0; left /= 2) {
    BARRIER();
    if (LANE < left && beats(all[LANE + left], all[LANE])) all[LANE] = all[LANE + left];
  }
  if (LANE == 0) *winner = all[0];
}

// Leaves each group's best among the candidates, after the first.
KERNEL search(SHAPE, OPERAND(values), int goal, GLOBAL Candidate *candidates) {
  SHARED Candidate all[MOST_LANES];
  Candidate best = NO_CANDIDATE;
  FOR_EACH_VALUE(n, at) {
    i64 word = LOAD(values, at);
    Candidate next = {keyOf(word, valuesType, goal), (u64)n, word};
    if (beats(next, best)) best = next;
  }
  endSearch(best, all, candidates + 1 + GROUP);
}

// In one group, makes the best of some candidates the first.
KERNEL pick(GLOBAL Candidate *candidates, int begin, int end) {
  SHARED Candidate all[MOST_LANES];
  Candidate best = NO_CANDIDATE;
  for (int n = begin + LANE; n < end; n += LANES) {
    if (beats(candidates[n], best)) best = candidates[n];
  }
  endSearch(best, all, candidates);
}
