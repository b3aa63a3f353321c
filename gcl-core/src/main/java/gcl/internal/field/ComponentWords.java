package gcl.internal.field;

import gcl.geometry.Axis;
import gcl.internal.plan.Components;
import gcl.internal.plan.StridedView;
import gcl.memory.Layout;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Copies one component of the owned values of a field of one axis to and from their bits. */
public final class ComponentWords {
  private ComponentWords() {}

  /** Returns a word for each owned cell. */
  public static long[] read(HostView view, FieldSignature field, int component) {
    long[] words = new long[field.layout().owned().size(Axis.X)];
    if (words.length > 0) {
      MemorySegment memory = view.all(false);
      StridedView cells = cells(field.layout(), component);
      Arrays.setAll(words, n -> RawValues.get(memory, cells.offset(n, 0), field.type()));
    }
    return words;
  }

  /** Undoes {@link #read}. The caller puts the view back. */
  public static void write(HostView view, FieldSignature field, int component, long[] words) {
    if (words.length > 0) {
      MemorySegment memory = view.all(true);
      StridedView cells = cells(field.layout(), component);
      for (int n = 0; n < words.length; n++) {
        RawValues.set(memory, cells.offset(n, 0), field.type(), words[n]);
      }
    }
  }

  private static StridedView cells(Layout layout, int component) {
    return StridedView.of(layout, layout.owned(), layout.axes(), Components.only(component));
  }
}
