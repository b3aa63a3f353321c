package gcl.stencil.internal.cpu;

import static java.lang.foreign.ValueLayout.ADDRESS;

import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.internal.field.FieldBuffer;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Type;
import gcl.stencil.internal.graph.Uniforms;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The slots of a kernel's {@link LoopArguments}. A field's word is the offset that its cell (0, 0,
 * 0) would have, and its object is the user's array or segment. A uniform node has one or the
 * other. The strides of the fields come last.
 */
final class Parameters {
  private static final int AXES = 3;

  private final List<GridField> fields;
  private final FieldStorage[] storages;
  private final MemoryKind[] kinds;
  private final long[] origins;
  private final List<Node> uniforms;
  private final Uniforms values;

  Parameters(Region region, Uniforms values) {
    this.values = values;
    fields = region.fields().distinct().toList();
    storages = fields.stream().map(GridAccess::storage).toArray(FieldStorage[]::new);
    kinds = fields.stream().map(MemoryKind::of).toArray(MemoryKind[]::new);
    origins =
        IntStream.range(0, fields.size())
            .mapToLong(
                n -> fields.get(n).layout().origin() * kinds[n].valueSize(fields.get(n).type()))
            .toArray();
    uniforms = region.arguments().distinct().toList();
  }

  List<GridField> fields() {
    return fields;
  }

  int slot(GridField field) {
    return fields.indexOf(field);
  }

  int slot(Node uniform) {
    return fields.size() + uniforms.indexOf(uniform);
  }

  int strideSlot(GridField field, Axis axis) {
    return fields.size() + uniforms.size() + AXES * slot(field) + axis.index();
  }

  /** Returns a field's stride in the unit of its offsets. */
  static long stride(GridField field, Axis axis) {
    return field.layout().stride(axis) * MemoryKind.of(field).valueSize(field.type());
  }

  LoopArguments newArguments() {
    var arguments = new LoopArguments((1 + AXES) * fields.size() + uniforms.size());
    for (GridField field : fields) {
      for (Axis axis : field.layout().axes()) {
        arguments.words[strideSlot(field, axis)] = stride(field, axis);
      }
    }
    return arguments;
  }

  /** Notes where the fields lie now, and the uniform values as they were last read. */
  void bind(LoopArguments arguments) {
    for (int n = 0; n < storages.length; n++) {
      FieldBuffer buffer = storages[n].buffer();
      switch (kinds[n]) {
        case ADDRESS -> arguments.words[n] = origins[n] + buffer.address;
        case ARRAY -> {
          arguments.words[n] = origins[n] + firstElement(storages[n]);
          arguments.objects[n] = buffer.array;
        }
        case SEGMENT, BYTE_ARRAY -> {
          arguments.words[n] = origins[n];
          arguments.objects[n] = buffer.segment();
        }
      }
    }
    for (int n = 0; n < uniforms.size(); n++) {
      Node node = uniforms.get(n);
      if (node.type() == Type.OBJECT) {
        arguments.objects[storages.length + n] = values.object(node);
      } else {
        arguments.words[storages.length + n] = values.number(node);
      }
    }
  }

  private static long firstElement(FieldStorage field) {
    int bytes = field.signature().type().bytes();
    if (field.buffer().address % bytes != 0) {
      throw new IllegalArgumentException(
          field
              + " begins in the middle of an element of its array; slice the array at a whole element");
    }
    return field.buffer().address / bytes;
  }
}
