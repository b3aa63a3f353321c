package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.geometry.Split;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A halo plan along one axis. Boxes are products of ranges, so ghost boxes can be intersected with
 * their owners' boxes one axis at a time.
 */
final class AxisPlanner {
  /**
   * Consecutive cells that one part needs and one part owns.
   *
   * @param peer the part at the other end
   * @param from the first index as its owner knows it
   * @param to the first index as its receiver knows it, which differs by whole periods
   * @param ghost whether the cells lie outside the receiver's own range on this axis
   */
  record Run(int peer, int from, int to, int length, boolean ghost) {
    Run towards(int receiver) {
      return new Run(receiver, from, to, length, ghost);
    }

    boolean continuesIn(Run next) {
      return next.from == from + length && next.to == to + length;
    }
  }

  /** Only a halo that wraps around its domain dozens of times comes near this. */
  private static final int MOST_PIECES = 1 << 17;

  private final Split split;
  private final boolean periodic;
  private final boolean present;
  private final Axis axis;
  private final GhostSpec need;
  private final Mirror mirror;

  AxisPlanner(Decomposition decomposition, Axis axis, GhostSpec need) {
    this.split = decomposition.staggered(need.staggered()).split(axis);
    this.periodic = decomposition.isPeriodic(axis);
    this.present = need.axes().contains(axis);
    this.axis = axis;
    this.need = need;
    this.mirror = new Mirror(split, axis, need);
  }

  /**
   * Returns what a part needs: its own range, the ghosts that have owners, and mirrors' sources.
   */
  List<Run> incoming(int part) {
    List<Run> fetches = mirror.fetches(part);
    return fetches.isEmpty()
        ? inDomain(part)
        : Stream.concat(inDomain(part).stream(), fetches.stream()).toList();
  }

  /** Returns a part's own range and every ghost that depends on a cell, by ascending index. */
  List<Run> dependent(int part) {
    return Stream.concat(inDomain(part).stream(), mirror.images(part).stream())
        .sorted(Comparator.comparingInt(Run::to))
        .toList();
  }

  /** Returns whether any part needs a mirror's source brought to it. */
  boolean fetches() {
    return mirror.partsNearWalls().anyMatch(part -> !mirror.fetches(part).isEmpty());
  }

  /** Returns a part's own range and the ghosts that have owners, by ascending index. */
  List<Run> inDomain(int part) {
    if (!present) {
      return List.of(new Run(part, 0, 0, 1, false));
    }
    int begin = split.begin(part);
    int end = split.end(part);
    if (begin == end) {
      return List.of(); // with no cells there is no stencil to feed
    }
    return runs(
        Math.max(begin - need.widths().minus(axis), need.window().begin(axis)),
        Math.min(end + need.widths().plus(axis), need.window().end(axis)),
        part);
  }

  /**
   * Returns what is needed of a part, for each receiver in that receiver's own order.
   *
   * @param needs gives what a part needs
   */
  List<Run> outgoing(int part, IntFunction<List<Run>> needs) {
    if (!present) {
      return needs.apply(part);
    }
    int begin = split.begin(part) - need.widths().plus(axis);
    int end = split.end(part) + need.widths().minus(axis);
    return Stream.concat(
            runs(begin, end, part).stream().map(Run::peer), mirror.partsNearWalls().boxed())
        .distinct()
        .flatMap(
            receiver ->
                needs.apply(receiver).stream()
                    .filter(run -> run.peer() == part)
                    .map(run -> run.towards(receiver)))
        .toList();
  }

  /** Refuses a halo that falls into more pieces than any sensible one. */
  static void requireFew(double pieces, GhostSpec need) {
    if (pieces > MOST_PIECES) {
      throw new IllegalArgumentException(
          "a halo of %s falls into more than %d pieces on this grid; use a narrower one"
              .formatted(need.widths(), MOST_PIECES));
    }
  }

  /** Cuts a range of indices, as {@code part} sees them, wherever the owner changes. */
  private List<Run> runs(int begin, int end, int part) {
    List<Run> runs = new ArrayList<>();
    int index = periodic ? begin : Math.max(begin, 0);
    int limit = periodic ? end : Math.min(end, split.cells());
    while (index < limit) {
      int image = Math.floorMod(index, split.cells());
      int owner = split.partOf(image);
      int length = Math.min(limit - index, split.end(owner) - image);
      runs.add(new Run(owner, image, index, length, owner != part || image != index));
      index += length;
      requireFew(runs.size(), need);
    }
    return runs;
  }
}
