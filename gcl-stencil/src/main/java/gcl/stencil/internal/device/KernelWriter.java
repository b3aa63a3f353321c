package gcl.stencil.internal.device;

import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.analysis.Sweep;
import gcl.stencil.internal.device.KernelCode.Pointer;
import gcl.stencil.internal.device.KernelCode.Value;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Type;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the kernel of a body. Each lane finds the region that its cell is in, and does that. */
final class KernelWriter {
  private record LayoutValues(Value origin, Map<Axis, Value> strides) {}

  private final KernelCode code;
  private final JavaArithmetic arithmetic;
  private final KernelParameters parameters;
  private final List<Value> box;
  private final @Nullable Pointer terms;
  private final List<Value> leading;
  private final Pointer tables;
  private final Map<GridField, Pointer> pointers = new HashMap<>();
  private final Map<Layout, LayoutValues> layouts = new HashMap<>();
  private final Map<Node, Value> passed = new HashMap<>();
  private final Map<Axis, Value> indices = new EnumMap<>(Axis.class);

  // Of the region that is being written.
  private final Map<Node, Value> values = new HashMap<>();
  private final Map<List<Object>, Value> offsets = new HashMap<>();

  private KernelWriter(KernelCode code, KernelParameters parameters, boolean reduces) {
    this.code = code;
    this.parameters = parameters;
    arithmetic = new JavaArithmetic(code, this::report);
    box = parameters(6, Type.INT);
    terms = reduces ? code.pointer(ScalarType.DOUBLE, true) : null;
    leading = parameters(KernelParameters.LEADING_WORDS - (reduces ? 1 : 0), Type.LONG);
    tables = code.pointer(ScalarType.LONG, true);
    parameters
        .fields()
        .forEach(
            field ->
                pointers.put(
                    field,
                    code.pointer(field.type().primitive(), parameters.written().contains(field))));
    for (Layout layout : parameters.layouts()) {
      var numbers = new LayoutValues(code.parameter(Type.LONG), new EnumMap<>(Axis.class));
      KernelParameters.stridedAxes(layout)
          .forEach(axis -> numbers.strides.put(axis, code.parameter(Type.LONG)));
      numbers.strides.put(
          layout.axes().getFirst(),
          code.literal(Type.LONG, layout.stride(layout.axes().getFirst())));
      layouts.put(layout, numbers);
    }
    parameters
        .passed()
        .forEach(node -> passed.put(node, code.parameter(KernelParameters.typeOf(node))));
  }

  /**
   * Returns the source.
   *
   * @param axes the grid's axes that lie along the launch's x, y and z, of which a sweep has the
   *     last
   */
  static String write(
      KernelCode code,
      List<Region> regions,
      KernelParameters parameters,
      List<Axis> axes,
      Optional<Sweep> sweep) {
    new KernelWriter(code, parameters, regions.stream().anyMatch(Region::reduces))
        .writeLane(regions, axes, sweep);
    return code.source();
  }

  private void writeLane(List<Region> regions, List<Axis> axes, Optional<Sweep> sweep) {
    List<Value> lane = IntStream.range(0, 3).mapToObj(n -> code.lane(n, box.get(2 * n))).toList();
    IntStream.range(0, 3).forEach(n -> indices.put(axes.get(n), lane.get(n)));
    Runnable cell = () -> regions.forEach(region -> writeRegion(region, lane));
    code.when(
        code.apply(
            Op.AND,
            code.apply(Op.LESS, lane.get(0), box.get(1)),
            code.apply(Op.LESS, lane.get(1), box.get(3))),
        sweep.isEmpty() ? cell : () -> writeColumn(sweep.get(), cell));
  }

  private void writeColumn(Sweep sweep, Runnable cell) {
    Value first = arithmetic.convert(leading.get(0), Type.INT);
    code.loop(
        arithmetic.convert(leading.get(1), Type.INT),
        done -> {
          indices.put(sweep.axis(), code.apply(sweep.ascends() ? Op.ADD : Op.SUB, first, done));
          cell.run();
        });
  }

  private void writeRegion(Region region, List<Value> lane) {
    Runnable body =
        () -> {
          values.clear();
          offsets.clear();
          region.nodes().stream().filter(node -> !node.isUniform()).forEach(this::writeValue);
          // Last, since a load finds what the cell held before.
          region.nodes().forEach(node -> writeResult(node, lane));
        };
    List<Value> tests = new ArrayList<>();
    for (Axis axis : Axis.values()) {
      if (region.box().begin(axis) > IterationDomain.EVERYWHERE.begin(axis)) {
        tests.add(
            code.apply(
                Op.LESS_OR_EQUAL, code.literal(Type.INT, region.box().begin(axis)), index(axis)));
      }
      if (region.box().end(axis) < IterationDomain.EVERYWHERE.end(axis)) {
        tests.add(code.apply(Op.LESS, index(axis), code.literal(Type.INT, region.box().end(axis))));
      }
    }
    tests.stream()
        .reduce((a, b) -> code.apply(Op.AND, a, b))
        .ifPresentOrElse(inside -> code.when(inside, body), body);
  }

  private void writeValue(Node node) {
    List<Value> operands = node.operands().stream().map(this::valueOf).toList();
    Supplier<Value> operation =
        () ->
            switch (node.op()) {
              case INDEX -> index(node.axis());
              case LOAD -> code.load(pointer(node.cell()), offset(node.cell()));
              case GATHER ->
                  code.load(pointer(node.cell()), offset(node.cell(), operands.getFirst()));
              case STORE, TERM -> operands.getFirst();
              case LOOKUP -> lookUp(node.type(), operands);
              default -> arithmetic.compute(node, operands);
            };
    if (node.guard().isEmpty()) {
      values.put(node, operation.get());
    } else {
      Value result = code.literal(node.type(), 0);
      code.when(valueOf(node.guard().get()), () -> code.assign(result, operation.get()));
      values.put(node, result);
    }
  }

  private void writeResult(Node node, List<Value> lane) {
    if (node.op() == Op.STORE) {
      code.store(pointer(node.cell()), offset(node.cell()), valueOf(node));
    } else if (node.op() == Op.TERM) {
      Value offset = code.apply(Op.ADD, leading.get(0), wide(lane.get(0)));
      offset = plusProduct(offset, wide(lane.get(1)), leading.get(1));
      offset = plusProduct(offset, wide(lane.get(2)), leading.get(2));
      code.store(Objects.requireNonNull(terms), offset, valueOf(node));
    }
  }

  private Value valueOf(Node node) {
    return values.computeIfAbsent(node, this::uniform);
  }

  private Value uniform(Node node) {
    if (node.isLiteral()) {
      return arithmetic.literal(node.type(), node.bits());
    }
    Value given = passed.get(node);
    if (given != null) {
      return node.type() == Type.BOOLEAN ? arithmetic.decode(given, Type.BOOLEAN) : given;
    }
    Value word =
        code.load(
            tables,
            code.literal(Type.LONG, TableBuffer.FIRST_NUMBER + parameters.stored().indexOf(node)));
    return node.type() == Type.OBJECT ? word : arithmetic.decode(word, node.type());
  }

  /** An index outside an array leads to an empty array, so that nothing else is read. */
  private Value lookUp(Type type, List<Value> tableAndIndices) {
    Value word = tableAndIndices.getFirst();
    for (Value narrow : tableAndIndices.subList(1, tableAndIndices.size())) {
      Value index = wide(narrow);
      Value inside =
          code.apply(
              Op.AND,
              code.apply(Op.LESS_OR_EQUAL, code.literal(Type.LONG, 0), index),
              code.apply(Op.LESS, index, code.load(tables, word)));
      report(code.apply(Op.NOT, inside), Fault.TABLE);
      Value element =
          code.apply(Op.ADD, code.apply(Op.ADD, word, index), code.literal(Type.LONG, 1));
      word =
          code.load(
              tables,
              code.select(inside, element, code.literal(Type.LONG, TableBuffer.EMPTY_ARRAY)));
    }
    return arithmetic.decode(word, type);
  }

  private void report(Value happens, Fault fault) {
    code.when(
        happens,
        () ->
            code.store(
                tables,
                code.literal(Type.LONG, TableBuffer.FAULT),
                code.literal(Type.LONG, fault.code)));
  }

  /** Cells of one layout whose indices differ by constants share the work on the rest. */
  private Value offset(Cell cell) {
    Layout layout = cell.field().layout();
    LayoutValues numbers = Objects.requireNonNull(layouts.get(layout));
    List<Index> varying =
        cell.axes().stream()
            .map(cell::index)
            .map(index -> index.shift() == 0 ? new Index(index.axis(), index.scale(), 0, 0) : index)
            .toList();
    Value offset =
        offsets.computeIfAbsent(List.of(layout, varying), _ -> offset(layout, numbers, varying));
    for (Axis axis : cell.axes()) {
      Index index = cell.index(axis);
      if (index.shift() == 0 && index.offset() != 0) {
        offset =
            plusProduct(
                offset,
                code.literal(Type.LONG, index.offset()),
                Objects.requireNonNull(numbers.strides.get(axis)));
      }
    }
    return withComponent(offset, cell);
  }

  /** Returns the offset in a sparse field, given a local index. */
  private Value offset(Cell cell, Value index) {
    LayoutValues numbers = Objects.requireNonNull(layouts.get(cell.field().layout()));
    return withComponent(
        plusProduct(
            numbers.origin, wide(index), Objects.requireNonNull(numbers.strides.get(Axis.X))),
        cell);
  }

  private Value withComponent(Value offset, Cell cell) {
    long distance = cell.component() * cell.field().layout().componentStride();
    return distance == 0 ? offset : code.apply(Op.ADD, offset, code.literal(Type.LONG, distance));
  }

  private Value offset(Layout layout, LayoutValues numbers, List<Index> along) {
    Value offset = numbers.origin;
    for (int n = along.size() - 1; n >= 0; n--) {
      Index index = along.get(n);
      Value place = wide(index(index.axis()));
      if (!index.equals(Index.of(index.axis()))) {
        place =
            plusProduct(
                code.literal(Type.LONG, index.offset()),
                place,
                code.literal(Type.LONG, index.scale()));
        place = code.apply(Op.SHIFT_RIGHT, place, code.literal(Type.INT, index.shift()));
      }
      offset =
          plusProduct(
              offset, place, Objects.requireNonNull(numbers.strides.get(layout.axes().get(n))));
    }
    return offset;
  }

  private Value plusProduct(Value sum, Value a, Value b) {
    return code.apply(Op.ADD, sum, code.apply(Op.MUL, a, b));
  }

  private Value wide(Value index) {
    return code.convert(index, Type.LONG);
  }

  private Value index(Axis axis) {
    return Objects.requireNonNull(indices.get(axis));
  }

  private Pointer pointer(Cell cell) {
    return Objects.requireNonNull(pointers.get(cell.field()));
  }

  private List<Value> parameters(int count, Type type) {
    return IntStream.range(0, count).mapToObj(_ -> code.parameter(type)).toList();
  }
}
