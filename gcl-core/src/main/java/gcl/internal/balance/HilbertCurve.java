package gcl.internal.balance;

/** The curve that fills a line, a square or a cube, and always steps to a neighbour. */
final class HilbertCurve {
  private HilbertCurve() {}

  /**
   * Returns how many points of the curve come before one, by Skilling's method (AIP Conference
   * Proceedings 707, 2004).
   *
   * @param bits those of each coordinate, which are 63 at most in all
   */
  static long place(int[] point, int bits) {
    int[] at = point.clone();
    for (int level = bits - 1; level > 0; level--) {
      int finer = (1 << level) - 1;
      for (int axis = 0; axis < at.length; axis++) {
        // The finer levels are mirrored, or trade this axis with the first.
        if ((at[axis] >> level & 1) == 1) {
          at[0] ^= finer;
        } else {
          int differing = (at[0] ^ at[axis]) & finer;
          at[0] ^= differing;
          at[axis] ^= differing;
        }
      }
    }
    // The interleaved bits are the place's Gray code.
    long place = 0;
    for (int level = bits - 1; level >= 0; level--) {
      for (int coordinate : at) {
        place = place << 1 | ((place ^ coordinate >> level) & 1);
      }
    }
    return place;
  }
}
