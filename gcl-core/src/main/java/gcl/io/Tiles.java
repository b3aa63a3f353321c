package gcl.io;

import gcl.geometry.Axis;
import gcl.geometry.Box;

/**
 * A box cut into pieces that fit a small buffer, in the order of a file: several planes, several
 * rows of one plane, or a part of one row.
 */
final class Tiles {
  /** Large enough for a disk, and small enough to stay in a cache between packing and writing. */
  static final int BYTES = 1 << 20;

  private final Box box;
  private final Placement placement;
  private final int[] sizes = new int[3];
  private final long count;

  Tiles(Box box, Placement placement) {
    this.box = box;
    this.placement = placement;
    long room = BYTES / placement.cellBytes();
    long tiles = 1;
    for (int n = 2; n >= 0; n--) {
      int length = box.size(placement.order().get(n));
      sizes[n] = Math.clamp(room, 1, Math.max(length, 1));
      room /= Math.max(length, 1);
      tiles *= Math.ceilDiv(length, sizes[n]);
    }
    this.count = tiles;
  }

  long count() {
    return count;
  }

  /** Returns a tile, which is empty if there are not that many. */
  Box get(long number) {
    if (number >= count) {
      return Box.of(0, 0, 0);
    }
    Box tile = box;
    for (int n = 2; n >= 0; n--) {
      Axis axis = placement.order().get(n);
      int along = Math.ceilDiv(box.size(axis), sizes[n]);
      int begin = box.begin(axis) + (int) (number % along) * sizes[n];
      tile = tile.with(axis, begin, Math.min(begin + sizes[n], box.end(axis)));
      number /= along;
    }
    return tile;
  }
}
