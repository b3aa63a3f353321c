package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Split;
import gcl.grid.GridField;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The aligned blocks of a file that a field's values touch, and the one rank that writes each.
 *
 * <p>An NFS client widens a write to whole pages with what it has cached, so two hosts that write
 * parts of one page undo each other's work, even if they take turns. A block that lies wholly in
 * one field's values is written in one piece, by the aggregator of a rank that has cells in it.
 * Rank 0 writes all other blocks, and so the header, the coordinates, the times and the padding as
 * well.
 */
final class FileStripes {
  /** A multiple of every page size, and the usual stripe of a parallel file system. */
  static final int BYTES = 1 << 20;

  /** Its multiples spread evenly from 0 to 1, and fall in step with no row or plane. */
  private static final double GOLDEN_RATIO = 0.6180339887498949;

  private final Decomposition decomposition;
  private final Box domain;
  private final ByteLayout byteLayout;
  private final Aggregators aggregators;
  private final long begin;
  private final long end;

  /** Describes a field whose values have a {@linkplain ByteLayout#dense dense} placement. */
  FileStripes(GridField field, ByteLayout byteLayout, Aggregators aggregators) {
    this.aggregators = aggregators;
    this.decomposition = field.decomposition();
    this.domain = field.domain();
    this.byteLayout = byteLayout;
    this.begin = byteLayout.at(domain);
    this.end = byteLayout.end(domain);
  }

  /** Returns the first block that a rank writes or has cells in. */
  long first(int rank) {
    return boxesOf(rank).mapToLong(box -> byteLayout.at(box) / BYTES).min().orElse(0);
  }

  /** Returns the block after the last that a rank writes or has cells in. */
  long limit(int rank) {
    return boxesOf(rank).mapToLong(box -> Math.ceilDiv(byteLayout.end(box), BYTES)).max().orElse(0);
  }

  /** Returns where the field's values in a block begin. Past the last block, that is their end. */
  long start(long block) {
    return Math.clamp(block * BYTES, begin, end);
  }

  /** Returns the cells that a rank gives to the file, which are none if it only has a copy. */
  Portion portion(int rank) {
    return new Portion(decomposition.owned(rank).intersect(domain), byteLayout);
  }

  /** Returns the rank that writes a block. Groups get blocks in proportion to their cells. */
  int writer(long block) {
    long from = start(block);
    if (start(block + 1) - from < BYTES) {
      return 0;
    }
    long among = Math.min(BYTES, slabEnd(from) - from);
    long cell = from + (long) ((double) block * GOLDEN_RATIO % 1 * (double) among);
    return aggregators.of(
        decomposition.owner(index(cell, X), index(cell, Y), index(cell, Z)).orElseThrow());
  }

  /** Returns the ranks that have cells in a block, and perhaps some that have none. */
  List<Integer> contributors(long block) {
    Box parts = Box.of(1, 1, 1);
    boolean wrapped = false; // whether the block holds the end and the start of this axis
    for (Axis axis : byteLayout.order()) {
      int low = wrapped ? 0 : index(start(block), axis);
      int high = wrapped ? domain.size(axis) - 1 : index(start(block + 1) - 1, axis);
      Split split = decomposition.split(axis);
      parts = parts.with(axis, split.partOf(low), split.partOf(high) + 1);
      wrapped |= low != high;
    }
    List<Integer> ranks = new ArrayList<>();
    parts.forEach((x, y, z) -> ranks.add(decomposition.processGrid().rank(x, y, z)));
    return ranks;
  }

  private Stream<Box> boxesOf(int rank) {
    return rank == 0
        ? Stream.of(domain)
        : aggregators
            .servedBy(rank)
            .mapToObj(each -> portion(each).box())
            .filter(box -> !box.isEmpty());
  }

  /**
   * Returns where a slab ends, which is one part of the slowest axis. A block between two slabs
   * goes to the earlier. The later one would otherwise start only when the earlier had finished.
   */
  private long slabEnd(long position) {
    Axis slowest =
        byteLayout.order().stream()
            .filter(axis -> domain.size(axis) > 1)
            .findFirst()
            .orElse(byteLayout.order().getLast());
    Split split = decomposition.split(slowest);
    return begin + split.end(split.partOf(index(position, slowest))) * byteLayout.stride(slowest);
  }

  private int index(long position, Axis axis) {
    return (int) ((position - begin) / byteLayout.stride(axis) % domain.size(axis));
  }
}
