package gcl.internal.plan;

import gcl.geometry.Axis;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Cuts copies into chunks that fit in a cache. Copies that cross the same planes of a field are cut
 * together, so that a plane is fetched once for all of them. Sender and receiver cut alike.
 */
public final class Chunker {
  /**
   * What the cuts need to know of a field.
   *
   * @param axes fastest first
   */
  public record Grain(List<Axis> axes, long cellBytes) {}

  private record Planes(int field, int begin, int end) {}

  private final List<Grain> fields;
  private final long limit;
  private final List<List<Copy>> chunks = new ArrayList<>();
  private long room;

  private Chunker(List<Grain> fields, long limit) {
    this.fields = fields;
    this.limit = limit;
  }

  /** Returns chunks of at most {@code limit} bytes, unless a single cell is larger. */
  public static List<List<Copy>> cut(List<Copy> copies, List<Grain> fields, long limit) {
    var chunker = new Chunker(fields, limit);
    chunker.cut(copies, 0);
    return chunker.chunks;
  }

  /** Returns the size of these copies' cells. */
  public static long bytes(List<Copy> copies, List<Grain> fields) {
    long bytes = 0;
    for (Copy copy : copies) {
      bytes += copy.from().cells() * fields.get(copy.field()).cellBytes();
    }
    return bytes;
  }

  /** Cuts along the slowest axis but {@code depth}, and along faster ones where that is too big. */
  private void cut(List<Copy> copies, int depth) {
    Map<Planes, List<Copy>> groups = new LinkedHashMap<>();
    for (Copy copy : copies) {
      Axis axis = axis(copy.field(), depth);
      var planes = new Planes(copy.field(), copy.from().begin(axis), copy.from().end(axis));
      groups.computeIfAbsent(planes, _ -> new ArrayList<>()).add(copy);
    }
    groups.forEach((planes, group) -> cutTogether(planes, group, depth));
  }

  private void cutTogether(Planes planes, List<Copy> group, int depth) {
    Axis axis = axis(planes.field(), depth);
    int count = planes.end() - planes.begin();
    long planeBytes = bytes(group, fields) / count;
    boolean deeper = planeBytes > limit && depth + 1 < fields.get(planes.field()).axes().size();
    int cuts = Math.ceilDiv(count, Math.clamp(limit / planeBytes, 1, count));
    int thickness = Math.ceilDiv(count, cuts);
    for (int begin = planes.begin(); begin < planes.end(); ) {
      int end = begin + Math.min(thickness, planes.end() - begin);
      List<Copy> slab = slice(group, axis, begin, end);
      if (deeper) {
        cut(slab, depth + 1);
      } else if (planeBytes > limit) {
        slab.forEach(copy -> append(List.of(copy)));
      } else {
        append(slab);
      }
      begin = end;
    }
  }

  private void append(List<Copy> slab) {
    long bytes = bytes(slab, fields);
    if (bytes > room) {
      chunks.add(new ArrayList<>());
      room = limit;
    }
    chunks.getLast().addAll(slab);
    room -= bytes;
  }

  private Axis axis(int field, int depth) {
    return fields.get(field).axes().reversed().get(depth);
  }

  private static List<Copy> slice(List<Copy> group, Axis axis, int begin, int end) {
    return group.stream().map(copy -> copy.slice(axis, begin, end)).toList();
  }
}
