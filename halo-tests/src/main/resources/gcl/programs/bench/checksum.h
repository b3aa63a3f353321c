/* The twin of Checksum.java. */
#include <stdint.h>
#include <string.h>

static inline uint64_t checksum_term(double value, uint64_t index) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return (bits ^ bits >> 32) * (2 * index + 1) * 0x9e3779b97f4a7c15u;
}

/* The leading 53 bits of a sum of terms, which a double holds exactly. */
static inline double checksum_of(uint64_t sum) { return sum >> 11; }
