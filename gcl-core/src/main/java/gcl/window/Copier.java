package gcl.window;

import gcl.internal.kernel.Access;
import gcl.internal.kernel.Kernel;
import gcl.internal.kernel.Move;
import gcl.internal.kernel.Walk;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Copies between two regions of as many bytes, which lie within their segments. */
final class Copier {
  /** Fewer rows do not repay the search for a kernel. */
  private static final int FEWEST_ROWS = 16;

  /** A kernel walks rows and planes. */
  private static final int KERNEL_LEVELS = 2;

  private Copier() {}

  /** Copies from a user's memory to the library's own. */
  static void inward(MemorySegment source, Region from, MemorySegment target, Region to) {
    copy(source, Access.checked(source), from, target, Access.UNCHECKED, to);
  }

  /** Copies from the library's own memory to a user's. */
  static void outward(MemorySegment source, Region from, MemorySegment target, Region to) {
    copy(source, Access.UNCHECKED, from, target, Access.checked(target), to);
  }

  private static void copy(
      MemorySegment source, Access in, Region from, MemorySegment target, Access out, Region to) {
    if (from.isContiguous() && to.isContiguous()) {
      MemorySegment.copy(source, from.start, target, to.start, from.bytes());
      return;
    }
    Region shape = from.isContiguous() ? to : from;
    if (suitsKernel(shape) && follows(to, shape)) {
      Region read = shaped(from, shape);
      Region write = shaped(to, shape);
      var reads = new StrideCounter(read, KERNEL_LEVELS);
      var writes = new StrideCounter(write, KERNEL_LEVELS);
      Kernel kernel = Kernel.of(move(read, 0, write, 0), in, out);
      do {
        Move move = move(read, reads.shift(), write, writes.shift());
        kernel.copy(move.within(source.byteSize(), target.byteSize()), source, target);
        writes.turn();
      } while (reads.turn());
    } else {
      runByRun(source, from, target, to);
    }
  }

  private static void runByRun(MemorySegment source, Region from, MemorySegment target, Region to) {
    var read = new Cursor(from);
    var write = new Cursor(to);
    for (long left = from.bytes(); left > 0; ) {
      long bytes = Math.min(read.left(), write.left());
      MemorySegment.copy(source, read.at(), target, write.at(), bytes);
      read.skip(bytes);
      write.skip(bytes);
      left -= bytes;
    }
  }

  private static boolean suitsKernel(Region shape) {
    long rows = count(shape, 0) * count(shape, 1);
    return shape.offsets.length == 1 && rows >= FEWEST_ROWS && rows <= Integer.MAX_VALUE;
  }

  /** Returns whether a region can be cut into the rows of {@code shape}, level by level. */
  private static boolean follows(Region region, Region shape) {
    return region.isContiguous()
        || (Arrays.equals(region.lengths, shape.lengths)
            && Arrays.equals(region.counts, shape.counts));
  }

  private static Region shaped(Region region, Region shape) {
    if (!region.isContiguous()) {
      return region;
    }
    Region packed = Region.of(region.start, shape.lengths[0]);
    for (long count : shape.counts) {
      packed = packed.repeated(count, packed.bytes());
    }
    return packed;
  }

  private static Move move(Region from, long readShift, Region to, long writeShift) {
    return Move.of(
        from.lengths[0],
        (int) count(from, 0),
        (int) count(from, 1),
        walk(from, readShift),
        walk(to, writeShift));
  }

  private static Walk walk(Region region, long shift) {
    long plane = region.strides.length > 1 ? region.strides[1] : 0;
    return new Walk(region.start + shift, region.strides[0], plane, 0);
  }

  private static long count(Region region, int level) {
    return level < region.counts.length ? region.counts[level] : 1;
  }
}
