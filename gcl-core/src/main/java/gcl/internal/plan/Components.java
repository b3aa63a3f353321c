package gcl.internal.plan;

import gcl.memory.Layout;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** The values of a cell from {@code first} up to {@code limit}. */
public record Components(int first, int limit) {
  /** All that a cell has. */
  public static final Components ALL = new Components(0, Integer.MAX_VALUE);

  /** Returns just one. */
  public static Components only(int component) {
    return new Components(component, component + 1);
  }

  /** Returns them in runs that are adjacent in a cell of this layout. */
  public List<Components> runs(Layout layout) {
    return layout.isPlanar() ? each(layout) : List.of(this);
  }

  /** Returns them one by one. */
  public List<Components> each(Layout layout) {
    return IntStream.range(first, first + count(layout)).mapToObj(Components::only).toList();
  }

  /** Returns their number in a cell of this layout, or throws if it lacks any. */
  public int count(Layout layout) {
    int end = equals(ALL) ? layout.components() : limit;
    return end - Objects.checkFromToIndex(first, end, layout.components());
  }
}
