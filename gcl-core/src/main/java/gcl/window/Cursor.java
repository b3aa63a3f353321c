package gcl.window;

/** Walks through the bytes of a region that is not empty, one run of adjacent bytes at a time. */
final class Cursor {
  private final Region region;
  private final StrideCounter repeats;
  private int piece;
  private long at;
  private long left;

  Cursor(Region region) {
    this.region = region;
    repeats = new StrideCounter(region, 0);
    at = region.offsets[0];
    left = region.isContiguous() ? region.bytes() : region.lengths[0];
  }

  /** Returns the offset of the next byte. */
  long at() {
    return at;
  }

  /** Returns how many bytes lie side by side from there on. */
  long left() {
    return left;
  }

  /** Passes at most {@link #left} bytes. */
  void skip(long bytes) {
    at += bytes;
    left -= bytes;
    if (left == 0) {
      if (++piece == region.offsets.length) {
        piece = 0;
        repeats.turn();
      }
      at = repeats.shift() + region.offsets[piece];
      left = region.lengths[piece];
    }
  }
}
