package gcl.stencil.internal.cpu;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;

/**
 * Where generated code finds a value in memory.
 *
 * @param holder pushes the array or the segment
 * @param offset pushes the value's place in that, as a {@code long}
 */
record Place(boolean inArray, TypeKind kind, Runnable holder, Runnable offset) {
  /** Pushes the array and an index, or the segment and an offset with something between them. */
  void push(CodeBuilder code, Runnable beforeSegmentOffset) {
    holder.run();
    if (inArray) {
      offset.run();
      code.l2i();
    } else {
      beforeSegmentOffset.run();
      offset.run();
    }
  }
}
