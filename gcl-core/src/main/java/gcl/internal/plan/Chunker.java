package gcl.internal.plan;

import gcl.geometry.Axis;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * Cuts copies into chunks that fit in a cache. Copies that cross the same planes of a field are cut
 * together, so that a plane is fetched once for all of them. The parts of a field on several blocks
 * count as one field, as do partners, up to a limit. Sender and receiver cut alike.
 */
public final class Chunker {
  /** More copies that are cut together would each get so little of a chunk that the plan swells. */
  private static final int MOST_JOINED_COPIES = 160;

  private record Planes(int field, int begin, int end) {}

  /**
   * For a place, another that a copy joins it to. Following these leads all joined places to one.
   */
  private final Map<Integer, Integer> joined = new HashMap<>();

  /** For each place that joined places lead to, the copies out of them all. */
  private final Map<Integer, Integer> counts = new HashMap<>();

  private final ToLongFunction<Copy> size;
  private final long limit;
  private final List<List<Copy>> chunks = new ArrayList<>();
  private long room;

  private Chunker(ToLongFunction<Copy> size, long limit) {
    this.size = size;
    this.limit = limit;
  }

  /**
   * Returns chunks of at most {@code limit} bytes, unless a single cell is larger.
   *
   * @param size gives the bytes of a copy
   */
  public static List<List<Copy>> cut(List<Copy> copies, ToLongFunction<Copy> size, long limit) {
    var chunker = new Chunker(size, limit);
    copies.forEach(copy -> chunker.counts.merge(copy.source().field(), 1, Integer::sum));
    copies.forEach(chunker::join);
    chunker.cut(copies, 0);
    return chunker.chunks;
  }

  private void join(Copy copy) {
    int source = root(copy.source().field());
    int target = root(copy.target().field());
    int together = counts.getOrDefault(source, 0) + counts.getOrDefault(target, 0);
    if (source != target && together <= MOST_JOINED_COPIES) {
      counts.put(Math.min(source, target), together);
      joined.put(Math.max(source, target), Math.min(source, target));
    }
  }

  private int root(int place) {
    int root = place;
    while (joined.containsKey(root)) {
      root = joined.get(root);
    }
    return root;
  }

  /** Cuts the outermost loop but {@code depth}, and inner ones where that is too big. */
  private void cut(List<Copy> copies, int depth) {
    Map<Planes, List<Copy>> groups = new LinkedHashMap<>();
    for (Copy copy : copies) {
      Axis axis = copy.source().order().reversed().get(depth).axis();
      var planes =
          new Planes(root(copy.source().field()), copy.from().begin(axis), copy.from().end(axis));
      groups.computeIfAbsent(planes, _ -> new ArrayList<>()).add(copy);
    }
    groups.values().forEach(group -> cutTogether(group, depth));
  }

  private void cutTogether(List<Copy> group, int depth) {
    int loop = group.getFirst().source().order().size() - 1 - depth;
    int count = group.getFirst().source().count(loop);
    long planeBytes = bytes(group) / count;
    int cuts = Math.ceilDiv(count, Math.clamp(limit / planeBytes, 1, count));
    int thickness = Math.ceilDiv(count, cuts);
    for (int begin = 0; begin < count; ) {
      int end = begin + Math.min(thickness, count - begin);
      List<Copy> slab = slice(group, loop, begin, end);
      if (planeBytes <= limit) {
        append(slab);
      } else if (loop > 0) {
        cut(slab, depth + 1);
      } else {
        slab.forEach(copy -> append(List.of(copy)));
      }
      begin = end;
    }
  }

  private void append(List<Copy> slab) {
    long bytes = bytes(slab);
    if (bytes > room) {
      chunks.add(new ArrayList<>());
      room = limit;
    }
    chunks.getLast().addAll(slab);
    room -= bytes;
  }

  private long bytes(List<Copy> copies) {
    return copies.stream().mapToLong(size).sum();
  }

  private static List<Copy> slice(List<Copy> group, int loop, int begin, int end) {
    return group.stream().map(copy -> copy.slice(loop, begin, end)).toList();
  }
}
