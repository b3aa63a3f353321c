package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.netcdf.ByteSource;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where cells lie in a file or a buffer, in bytes.
 *
 * @param origin where cell (0, 0, 0) lies, or would lie
 * @param strides of all three axes
 * @param order all three axes, slowest first
 */
record ByteLayout(long origin, Map<Axis, Long> strides, List<Axis> order, long cellBytes) {
  /** The order in which this library writes: x fastest, whatever the field's layout. */
  static final List<Axis> USUAL = List.of(Z, Y, X);

  /** Large enough for a disk, and small enough to stay in a cache between packing and writing. */
  static final int PIECE_BYTES = 1 << 20;

  /** Something done with cells that lie side by side. */
  interface Run {
    /** Is given their place, and the place that they have when their box is {@link #packed}. */
    void visit(long at, long packedAt, long bytes) throws IOException;
  }

  /** Places cells at these strides. An axis that has none has only the index 0. */
  static ByteLayout of(long origin, Map<Axis, Long> strides, long cellBytes) {
    var order = new ArrayList<>(USUAL);
    order.sort(Comparator.comparingLong(axis -> -strides.getOrDefault(axis, Long.MAX_VALUE)));
    Map<Axis, Long> all =
        Map.of(
            X, strides.getOrDefault(X, 0L),
            Y, strides.getOrDefault(Y, 0L),
            Z, strides.getOrDefault(Z, 0L));
    return new ByteLayout(origin, all, List.copyOf(order), cellBytes);
  }

  /** Places a domain with no gaps, in the {@link #USUAL} order. */
  static ByteLayout dense(long origin, Box domain, List<Axis> axes, long cellBytes) {
    var order = new ArrayList<>(USUAL);
    order.sort(Comparator.comparing(axes::contains));
    return packed(origin, domain, List.copyOf(order), cellBytes);
  }

  /** Returns the placement of a box alone in a buffer, in this order. */
  ByteLayout packed(Box box) {
    return packed(0, box, order, cellBytes);
  }

  private static ByteLayout packed(long first, Box box, List<Axis> order, long cellBytes) {
    long row = cellBytes * box.size(order.get(2));
    long plane = Math.multiplyExact(row, box.size(order.get(1)));
    Map<Axis, Long> strides =
        Map.of(order.get(2), cellBytes, order.get(1), row, order.get(0), plane);
    long corner = new ByteLayout(0, strides, order, cellBytes).at(box);
    return new ByteLayout(first - corner, strides, order, cellBytes);
  }

  /** Returns a box in which each index {@code i} along some axes has become {@code -1 - i}. */
  static Box mirrored(Box box, Set<Axis> axes) {
    Box mirrored = box;
    for (Axis axis : axes) {
      mirrored = mirrored.with(axis, -box.end(axis), -box.begin(axis));
    }
    return mirrored;
  }

  /** Returns where the same values lie, by such indices. Only a {@link FieldPacker} takes it. */
  ByteLayout mirrored(Set<Axis> axes) {
    if (axes.isEmpty()) {
      return this;
    }
    var signed = new HashMap<>(strides);
    axes.forEach(axis -> signed.put(axis, -stride(axis)));
    return new ByteLayout(
        origin - axes.stream().mapToLong(this::stride).sum(), signed, order, cellBytes);
  }

  /** Returns the same placement so many bytes further on. */
  ByteLayout shifted(long bytes) {
    return new ByteLayout(origin + bytes, strides, order, cellBytes);
  }

  long stride(Axis axis) {
    return strides.getOrDefault(axis, 0L);
  }

  /** Returns where the first cell of a box lies. */
  long at(Box box) {
    return origin + box.x0() * stride(X) + box.y0() * stride(Y) + box.z0() * stride(Z);
  }

  /** Returns where the last cell of a box ends. */
  long end(Box box) {
    return at(box) + cellBytes + USUAL.stream().mapToLong(a -> (box.size(a) - 1) * stride(a)).sum();
  }

  long bytes(Box box) {
    return box.cells() * cellBytes;
  }

  /**
   * Cuts a box into pieces that fit a small buffer, in this order: several planes, several rows of
   * one plane, or a part of one row.
   */
  List<Box> pieces(Box box) {
    if (box.isEmpty()) {
      return List.of();
    }
    List<Box> pieces = List.of(box);
    for (Axis axis : order) {
      int size = (int) Math.max(1, PIECE_BYTES / packed(box).stride(axis));
      List<Box> cut = new ArrayList<>();
      for (Box piece : pieces) {
        for (int begin = box.begin(axis); begin < box.end(axis); begin += size) {
          cut.add(piece.with(axis, begin, Math.min(begin + size, box.end(axis))));
        }
      }
      pieces = cut;
    }
    return pieces;
  }

  /** Cuts a box into pieces that are not empty, in which no two cells lie in the same place. */
  List<Box> withoutRepeats(Box box) {
    List<Box> pieces = box.isEmpty() ? List.of() : List.of(box);
    for (Axis axis : order) {
      if (stride(axis) == 0) {
        pieces =
            pieces.stream()
                .flatMap(
                    piece ->
                        IntStream.range(box.begin(axis), box.end(axis))
                            .mapToObj(index -> piece.with(axis, index, index + 1)))
                .toList();
      }
    }
    return pieces;
  }

  /** Reads the cells of a box from a source, and packs them. */
  void gather(ByteSource source, Box box, MemorySegment into) throws IOException {
    forEachRun(box, (at, packedAt, bytes) -> source.read(at, into.asSlice(packedAt, bytes)));
  }

  /** Returns how many runs {@link #forEachRun} visits. */
  long runs(Box box) {
    return Arrays.stream(runsAlong(box)).asLongStream().reduce(1, (a, b) -> a * b);
  }

  /** Visits a box in order, in as few runs as there can be. */
  void forEachRun(Box box, Run run) throws IOException {
    int[] counts = runsAlong(box);
    long[] steps = order.stream().mapToLong(this::stride).toArray();
    long bytes = box.isEmpty() ? 0 : bytes(box) / runs(box);
    long first = at(box);
    long packedAt = 0;
    for (int slow = 0; slow < counts[0]; slow++) {
      for (int middle = 0; middle < counts[1]; middle++) {
        for (int fast = 0; fast < counts[2]; fast++) {
          run.visit(first + slow * steps[0] + middle * steps[1] + fast * steps[2], packedAt, bytes);
          packedAt += bytes;
        }
      }
    }
  }

  /** Returns the box's sizes in this order, with 1 for the axes whose cells make up a run. */
  private int[] runsAlong(Box box) {
    int[] counts = order.stream().mapToInt(box::size).toArray();
    long bytes = cellBytes;
    for (int n = 2;
        n >= 0 && counts[n] > 0 && (counts[n] == 1 || stride(order.get(n)) == bytes);
        n--) {
      bytes *= counts[n];
      counts[n] = 1;
    }
    return counts;
  }
}
