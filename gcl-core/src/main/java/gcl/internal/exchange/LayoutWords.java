package gcl.internal.exchange;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.internal.field.FieldSignature;
import gcl.internal.kernel.Access;
import gcl.memory.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.PrimitiveIterator;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * What the ranks' fields in one place of a halo exchange may differ in, as numbers for a message.
 */
final class LayoutWords {
  private LayoutWords() {}

  static long[] encode(List<FieldSignature> fields) {
    LongStream.Builder words = LongStream.builder();
    for (FieldSignature field : fields) {
      Layout layout = field.layout();
      for (Axis axis : Axis.values()) {
        words.add(layout.axes().indexOf(axis));
        words.add(layout.owned().begin(axis)).add(layout.owned().end(axis));
        words.add(layout.halo().minus(axis)).add(layout.halo().plus(axis));
        words.add(layout.padding().minus(axis)).add(layout.padding().plus(axis));
      }
    }
    return words.build().toArray();
  }

  /**
   * Returns another rank's fields, which are like {@code own} in all else and lie in the library's
   * memory.
   */
  static List<FieldSignature> decode(long[] words, List<FieldSignature> own) {
    PrimitiveIterator.OfInt next = LongStream.of(words).mapToInt(Math::toIntExact).iterator();
    List<FieldSignature> fields = new ArrayList<>();
    for (FieldSignature like : own) {
      fields.add(new FieldSignature(like.type(), layout(next, like.layout()), Access.UNCHECKED));
    }
    return fields;
  }

  private static Layout layout(PrimitiveIterator.OfInt words, Layout like) {
    NavigableMap<Integer, Axis> byPosition = new TreeMap<>();
    Box owned = Box.of(1, 1, 1);
    Halo halo = Halo.NONE;
    Halo padding = Halo.NONE;
    for (Axis axis : Axis.values()) {
      byPosition.put(words.nextInt(), axis);
      owned = owned.with(axis, words.nextInt(), words.nextInt());
      halo = halo.with(axis, words.nextInt(), words.nextInt());
      padding = padding.with(axis, words.nextInt(), words.nextInt());
    }
    List<Axis> axes = List.copyOf(byPosition.tailMap(0).values());
    var layout = new Layout(owned, halo, padding, axes, like.points(), like.components());
    return like.isPlanar() ? layout.planar() : layout;
  }
}
