package gcl.programs.md;

/** CoMD's random numbers. Each atom has streams of its own, so no process grid changes them. */
final class AtomRandom {
  static final int MOMENTA = 123;
  static final int DISPLACEMENTS = 457;

  private static final long MULTIPLIER = 437799614237992725L;
  private static final long MODULUS = (1L << 61) - 1;
  private static final int DROPPED = 10;

  private long state;

  AtomRandom(long id, int stream) {
    state = (hash(id) << 32) + hash(id + stream);
    for (int n = 0; n < DROPPED; n++) {
      next();
    }
  }

  long state() {
    return state;
  }

  /** Returns a number that is uniform between -1 and 1. */
  double symmetric() {
    return 2 * (0x1p-61 * (double) next()) - 1;
  }

  /** Returns a number that is normal, with mean 0 and variance 1. */
  double gaussian() {
    while (true) {
      double v1 = symmetric();
      double v2 = symmetric();
      double q = v1 * v1 + v2 * v2;
      if (q > 0 && q < 1) {
        return v2 * Math.sqrt(-2 * Math.log(q) / q);
      }
    }
  }

  private long next() {
    state = Long.remainderUnsigned(state * MULTIPLIER, MODULUS);
    return state;
  }

  private static long hash(long x) {
    return (2654435761L * x) & 0xffffffffL;
  }
}
