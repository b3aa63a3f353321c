package gcl.sparse;

import gcl.internal.field.ActiveCells;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.HostView;
import gcl.internal.field.RawValues;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;

/** Copies the owned cells between a sparse field and a dense one of the same box. */
final class DenseCopy {
  private DenseCopy() {}

  static void run(ActiveCells cells, FieldStorage sparse, FieldStorage dense, boolean isToDense) {
    (isToDense ? sparse : dense).requireReadable("copying from it");
    (isToDense ? dense : sparse).requireFree("copying to it");
    ScalarType type = sparse.signature().type();
    Layout listed = sparse.signature().layout();
    Layout boxed = dense.signature().layout();
    try (HostView ofList = HostView.of(sparse);
        HostView ofBox = HostView.of(dense)) {
      MemorySegment list = ofList.all(!isToDense);
      MemorySegment box = ofBox.all(isToDense);
      boxed
          .owned()
          .forEach(
              (i, j, k) -> {
                int index = cells.index(i, j, k);
                for (int component = 0; component < listed.components(); component++) {
                  long inList = listed.index(index, 0, 0) + component * listed.componentStride();
                  long inBox = boxed.index(i, j, k) + component * boxed.componentStride();
                  if (isToDense) {
                    RawValues.set(box, inBox, type, RawValues.get(list, inList, type));
                  } else if (index != cells.absent()) {
                    RawValues.set(list, inList, type, RawValues.get(box, inBox, type));
                  }
                }
              });
      ofList.putBack();
      ofBox.putBack();
    }
  }
}
