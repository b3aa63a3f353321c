package gcl.io;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.netcdf.ByteSource;
import gcl.internal.netcdf.Chunks;
import gcl.internal.netcdf.ValueType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A box of a variable's values, and the cells that get them. A dimension is known by its place in
 * the variable.
 *
 * @param cells mirrored along the reversed axes, so that the file's indices rise with theirs
 * @param offsets each dimension's index for the cell and the component 0
 * @param places the dimension that runs along each axis, for the axes that have one
 * @param componentPlace the dimension that runs along a cell's components
 */
record Hyperslab(
    ValueType type,
    Box cells,
    Set<Axis> reversed,
    List<Long> offsets,
    Map<Axis, Integer> places,
    OptionalInt componentPlace,
    int components) {

  /** Returns the cells of one run along an axis, with their values from a dimension. */
  Hyperslab along(Axis axis, int place, IndexRange.Run run, boolean isReversed) {
    Box box = cells.with(axis, run.begin(), run.end());
    var moreReversed = new HashSet<>(reversed);
    var moreOffsets = new ArrayList<>(offsets);
    var morePlaces = new HashMap<>(places);
    morePlaces.put(axis, place);
    if (isReversed) {
      moreReversed.add(axis);
      box = ByteLayout.mirrored(box, Set.of(axis));
      moreOffsets.set(place, run.firstIndex() - (box.end(axis) - 1));
    } else {
      moreOffsets.set(place, run.firstIndex() - box.begin(axis));
    }
    return new Hyperslab(
        type, box, moreReversed, moreOffsets, morePlaces, componentPlace, components);
  }

  /** Cuts the cells along the edges of the chunks. The parts of a chunk follow each other. */
  Stream<StridedSource> parts(Chunks chunks) {
    long[] begin = offsets.stream().mapToLong(Long::longValue).toArray();
    long[] end = LongStream.of(begin).map(index -> index + 1).toArray();
    places.forEach(
        (axis, place) -> {
          end[place] = begin[place] + cells.end(axis);
          begin[place] += cells.begin(axis);
        });
    componentPlace.ifPresent(place -> end[place] = begin[place] + components);
    return LongStream.range(0, cells.isEmpty() ? 0 : count(begin, end, chunks))
        .mapToObj(n -> corner(n, begin, end, chunks))
        .flatMap(corner -> partsIn(corner, chunks));
  }

  /** Returns how many chunks hold the indices from {@code begin} up to {@code end}. */
  private static long count(long[] begin, long[] end, Chunks chunks) {
    return IntStream.range(0, begin.length)
        .mapToLong(place -> count(begin[place], end[place], chunks.length(place)))
        .reduce(1, Math::multiplyExact);
  }

  private static long count(long begin, long end, long length) {
    return (end - 1) / length - begin / length + 1;
  }

  /** Returns the first indices of the nth of those chunks, in the order of the file. */
  private static long[] corner(long n, long[] begin, long[] end, Chunks chunks) {
    long[] corner = new long[begin.length];
    long left = n;
    for (int place = corner.length - 1; place >= 0; place--) {
      long length = chunks.length(place);
      long count = count(begin[place], end[place], length);
      corner[place] = (begin[place] / length + left % count) * length;
      left /= count;
    }
    return corner;
  }

  /** Returns one part for all the components in a chunk or, if they lie apart, one for each. */
  private Stream<StridedSource> partsIn(long[] corner, Chunks chunks) {
    Box box = within(corner, chunks);
    Map<Axis, Long> strides = new EnumMap<>(Axis.class);
    places.forEach((axis, place) -> strides.put(axis, chunks.stride(place)));
    long origin =
        IntStream.range(0, corner.length)
            .mapToLong(place -> (offsets.get(place) - corner[place]) * chunks.stride(place))
            .sum();
    ByteSource chunk = chunks.chunk(corner);
    long bytes = type.bytes();
    if (componentPlace.isEmpty()) {
      return Stream.of(
          new StridedSource(chunk, box, reversed, 0, ByteLayout.of(origin, strides, bytes)));
    }
    int place = componentPlace.getAsInt();
    long atCorner = corner[place] - offsets.get(place);
    int first = (int) Math.max(0, atCorner);
    int count = (int) Math.min(atCorner + chunks.length(place), components) - first;
    long apart = chunks.stride(place);
    int together = apart == bytes ? count : 1;
    return IntStream.iterate(first, c -> c < first + count, c -> c + together)
        .mapToObj(
            c ->
                new StridedSource(
                    chunk,
                    box,
                    reversed,
                    c,
                    ByteLayout.of(origin + c * apart, strides, together * bytes)));
  }

  private Box within(long[] corner, Chunks chunks) {
    Box box = cells;
    for (Map.Entry<Axis, Integer> entry : places.entrySet()) {
      Axis axis = entry.getKey();
      long begin = corner[entry.getValue()] - offsets.get(entry.getValue());
      long end = begin + chunks.length(entry.getValue());
      box =
          box.with(
              axis, (int) Math.max(begin, cells.begin(axis)), (int) Math.min(end, cells.end(axis)));
    }
    return box;
  }
}
