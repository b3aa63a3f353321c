package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.topology.Direction;
import gcl.memory.Layout;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A box of a field as nested loops over its memory. Every kernel, on the host or a device, and
 * every reduction and file gets its offsets here. They count values, and strides may be negative.
 *
 * <p>Kernels check nothing, so each factory throws unless all cells lie in the field.
 *
 * @param start the first value
 * @param width how many adjacent values each innermost turn takes
 * @param loops innermost first; any further ones are taken to have one turn
 * @param list if not null, turn {@code n} of the only loop lies as many strides from the start as
 *     the list has at its position {@code firstListed + n}
 */
public record StridedView(
    long start, long width, List<Loop> loops, @Nullable IndexList list, int firstListed) {
  private static final Loop ONCE = new Loop(1, 0);

  /** So many turns, each this far from the one before. */
  public record Loop(int count, long stride) {}

  private StridedView(long start, long width, List<Loop> loops) {
    this(start, width, loops, null, 0);
  }

  /** Returns the view that goes up these axes of a box, which is not empty. */
  public static StridedView of(
      Layout layout, Box box, List<Axis> fastestFirst, Components components) {
    return of(
        layout,
        new CopyRegion(0, box, Direction.ascending(fastestFirst), components, Indexing.DIRECT));
  }

  /** Returns the view of one end of a copy. */
  public static StridedView of(Layout layout, CopyRegion region) {
    Box box = region.box();
    return switch (region.indexing()) {
      case Indexing.Direct _ -> {
        long _ = layout.index(box.x1() - 1, box.y1() - 1, box.z1() - 1);
        yield of(layout, region, layout.index(box.x0(), box.y0(), box.z0()), layout::stride);
      }
      case Indexing.Packed(Box whole, long first) -> {
        long _ = layout.index(Math.toIntExact(first + whole.cells() - 1), 0, 0);
        Map<Axis, Long> strides = new EnumMap<>(Axis.class);
        long start = layout.index((int) first, 0, 0);
        long stride = layout.components();
        for (Direction way : region.order()) {
          strides.put(way.axis(), stride);
          start += (box.begin(way.axis()) - whole.begin(way.axis())) * stride;
          stride *= whole.size(way.axis());
        }
        yield of(layout, region, start, axis -> Objects.requireNonNull(strides.get(axis)));
      }
      case IndexList list -> {
        long _ = layout.index(list.greatest(), 0, 0);
        StridedView all = of(layout, region, layout.index(0, 0, 0), layout::stride);
        yield new StridedView(all.start, all.width, all.loops, list, box.x0());
      }
    };
  }

  private static StridedView of(
      Layout layout, CopyRegion region, long lowest, ToLongFunction<Axis> strides) {
    if (layout.isPlanar() && region.components().count(layout) > 1) {
      throw new IllegalStateException("components in planes have a view each");
    }
    long start = lowest + region.components().first() * layout.componentStride();
    List<Loop> loops = new ArrayList<>();
    for (Direction way : region.order()) {
      int count = region.box().size(way.axis());
      long stride = strides.applyAsLong(way.axis());
      start += way.descending() ? (count - 1) * stride : 0;
      loops.add(new Loop(count, way.descending() ? -stride : stride));
    }
    return new StridedView(start, region.components().count(layout), loops);
  }

  /** Returns the number of turns of a loop, where 0 is the innermost. */
  public int count(int loop) {
    return loop(loop).count;
  }

  /** Returns the distance from one turn of a loop to the next. */
  public long stride(int loop) {
    return loop(loop).stride;
  }

  /** Returns where a turn of the first two loops begins, in a view with no list. */
  public long offset(int row, int plane) {
    return start + row * stride(0) + plane * stride(1);
  }

  /** Returns the number of values. */
  public long values() {
    return width * count(0) * count(1) * count(2);
  }

  /** Returns the view of as many values, side by side in a buffer from {@code first} on. */
  public StridedView packedAt(long first) {
    List<Loop> packed = new ArrayList<>();
    long stride = width;
    for (Loop loop : loops) {
      packed.add(new Loop(loop.count, stride));
      stride *= loop.count;
    }
    return new StridedView(first, width, packed);
  }

  /** Returns the view of one value of each cell, in a view with no list. */
  public StridedView component(int component) {
    return new StridedView(start + component, 1, loops);
  }

  /** Returns whether the values of the innermost loop follow each other with no gap. */
  public boolean hasDenseRows() {
    return list == null && (count(0) == 1 || stride(0) == width);
  }

  /** Returns the same view without the loops that have one turn. */
  StridedView withoutSingleTurns() {
    return new StridedView(start, width, loops.stream().filter(loop -> loop.count != 1).toList());
  }

  /** Returns the same view, which has dense rows, with each row as one turn. */
  StridedView byRows() {
    return new StridedView(start, width * count(0), List.of(loop(1), loop(2)));
  }

  /** Returns one turn of the third loop, in which the first two may have changed places. */
  StridedView plane(int turn, boolean transposed) {
    List<Loop> inner = List.of(loop(0), loop(1));
    return new StridedView(start + turn * stride(2), width, transposed ? inner.reversed() : inner);
  }

  private Loop loop(int loop) {
    return loop < loops.size() ? loops.get(loop) : ONCE;
  }
}
