package gcl.internal.checking;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.HostView;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.IndexList;
import gcl.internal.topology.Direction;
import gcl.memory.Layout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A field's bytes on the host, read and written cell by cell with every check. Each planar
 * component counts as a cell.
 */
final class CellAccess {
  private final FieldStorage field;
  private final FieldSignature signature;
  private final HostView view;
  private final MemorySegment bytes;

  private CellAccess(FieldStorage field) {
    this.field = field;
    this.signature = field.signature();
    this.view = HostView.of(field);
    this.bytes = view.all(false);
  }

  /** Opens the fields for the length of {@code work}. */
  static void with(List<FieldStorage> fields, Consumer<List<CellAccess>> work) {
    List<CellAccess> opened = fields.stream().map(CellAccess::new).toList();
    try {
      work.accept(opened);
    } finally {
      opened.forEach(each -> each.view.close());
    }
  }

  /** Visits the cells of one end of a copy, in the same order as those of its other end. */
  static void forEach(CopyRegion region, Box.Visitor visitor) {
    Box box = region.box();
    int[] at = {box.x0(), box.y0(), box.z0()};
    for (long cell = 0; cell < box.cells(); cell++) {
      long rest = cell;
      for (Direction way : region.order()) {
        Axis axis = way.axis();
        int turn = (int) (rest % box.size(axis));
        at[axis.index()] = way.descending() ? box.end(axis) - 1 - turn : box.begin(axis) + turn;
        rest /= box.size(axis);
      }
      visitor.visit(
          region.indexing() instanceof IndexList list ? list.indices()[at[0]] : at[0],
          at[1],
          at[2]);
    }
  }

  /** Returns where a region's values of a cell begin in the memory of any field of this shape. */
  static long offset(FieldSignature signature, CopyRegion region, int i, int j, int k) {
    Layout layout = signature.layout();
    return (layout.index(i, j, k) + region.components().first() * layout.componentStride())
        * signature.type().bytes();
  }

  FieldStorage field() {
    return field;
  }

  MemorySegment bytes() {
    return bytes;
  }

  /** Returns whether the cell at {@code offset} has the bits of one in other memory. */
  boolean matches(long offset, MemorySegment other, long at) {
    long length = signature.runBytes();
    return MemorySegment.mismatch(bytes, offset, offset + length, other, at, at + length) < 0
        // A device may leave the sign of a NaN as it is, where the host changes it.
        || (!signature.vector().isEmpty() && values(bytes, offset).equals(values(other, at)));
  }

  void copyCell(long offset, MemorySegment other, long at) {
    MemorySegment.copy(bytes, offset, other, at, signature.runBytes());
  }

  /** Changes the sign of a value of the field's type in any memory, as an exchange does. */
  void negate(MemorySegment memory, long at) {
    switch (signature.type()) {
      case DOUBLE -> memory.set(JAVA_DOUBLE_UNALIGNED, at, -memory.get(JAVA_DOUBLE_UNALIGNED, at));
      case FLOAT -> memory.set(JAVA_FLOAT_UNALIGNED, at, -memory.get(JAVA_FLOAT_UNALIGNED, at));
      case LONG -> memory.set(JAVA_LONG_UNALIGNED, at, -memory.get(JAVA_LONG_UNALIGNED, at));
      case INT -> memory.set(JAVA_INT_UNALIGNED, at, -memory.get(JAVA_INT_UNALIGNED, at));
      case SHORT, UNSIGNED_SHORT ->
          memory.set(JAVA_SHORT_UNALIGNED, at, (short) -memory.get(JAVA_SHORT_UNALIGNED, at));
      case BYTE, UNSIGNED_BYTE -> memory.set(JAVA_BYTE, at, (byte) -memory.get(JAVA_BYTE, at));
    }
  }

  /** Fills a cell with NaNs, or with the value of an integer type that is furthest from 0. */
  void poison(long offset) {
    view.all(true);
    for (long at = offset; at < offset + signature.runBytes(); at += signature.type().bytes()) {
      switch (signature.type()) {
        case DOUBLE -> bytes.set(JAVA_DOUBLE_UNALIGNED, at, Double.NaN);
        case FLOAT -> bytes.set(JAVA_FLOAT_UNALIGNED, at, Float.NaN);
        case LONG -> bytes.set(JAVA_LONG_UNALIGNED, at, Long.MIN_VALUE);
        case INT -> bytes.set(JAVA_INT_UNALIGNED, at, Integer.MIN_VALUE);
        case SHORT -> bytes.set(JAVA_SHORT_UNALIGNED, at, Short.MIN_VALUE);
        case BYTE -> bytes.set(JAVA_BYTE, at, Byte.MIN_VALUE);
        case UNSIGNED_SHORT, UNSIGNED_BYTE ->
            bytes.asSlice(at, signature.type().bytes()).fill((byte) -1);
      }
    }
  }

  /** Brings the poison to the device, if the field is on one. */
  void writeBack() {
    view.putBack();
  }

  /** Returns a cell's indices along the axes that the field has. */
  String place(int i, int j, int k) {
    return signature.layout().axes().stream()
        .sorted()
        .map(axis -> Integer.toString(axis == Axis.X ? i : axis == Axis.Y ? j : k))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  /** Returns the values of a cell of this shape that lies in any memory. */
  String values(MemorySegment memory, long offset) {
    boolean one = signature.runBytes() == signature.type().bytes();
    var text = one ? new StringJoiner("") : new StringJoiner(", ", "[", "]");
    for (long at = offset; at < offset + signature.runBytes(); at += signature.type().bytes()) {
      text.add(
          switch (signature.type()) {
            case DOUBLE -> Double.toString(memory.get(JAVA_DOUBLE_UNALIGNED, at));
            case FLOAT -> Float.toString(memory.get(JAVA_FLOAT_UNALIGNED, at));
            case LONG -> Long.toString(memory.get(JAVA_LONG_UNALIGNED, at));
            case INT -> Integer.toString(memory.get(JAVA_INT_UNALIGNED, at));
            case SHORT, UNSIGNED_SHORT ->
                Long.toString(signature.type().wrap(memory.get(JAVA_SHORT_UNALIGNED, at)));
            case BYTE, UNSIGNED_BYTE ->
                Long.toString(signature.type().wrap(memory.get(JAVA_BYTE, at)));
          });
    }
    return text.toString();
  }
}
