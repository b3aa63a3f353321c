package gcl.internal.kernel;

import gcl.geometry.Axis;
import gcl.internal.plan.BoundaryRule;
import gcl.internal.plan.Fill;
import gcl.internal.plan.StridedCopy;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes a {@link Fill} in host memory, a row at a time. */
public final class FillKernel {
  private static final Template TEMPLATE = new Template(FillLoop.class);
  private static final Map<Case, Loop> loaded = new ConcurrentHashMap<>();

  /**
   * The constants of one copy of {@link FillLoop}.
   *
   * @param dense whether the values of a row are adjacent
   */
  record Case(BoundaryRule.Kind kind, ScalarType type, Access access, boolean dense) {}

  /** What the copies of {@link FillLoop} have in common. */
  interface Loop {
    void run(FillKernel kernel, MemorySegment memory, int row);
  }

  final double operand;
  final int length;

  // In bytes.
  final long from;
  final long to;
  final long step;
  final long rowStep;

  private final Fill fill;
  private final Axis along;
  private final Axis across;
  private final int rows;
  private final Loop loop;

  /** Compiles a fill, and proves that it stays in a field of this layout. */
  public FillKernel(Fill fill, ScalarType type, Layout layout, Access access) {
    List<Axis> order = fill.order(layout.axes());
    this.fill = fill;
    operand = fill.rule().operand();
    along = order.get(0);
    across = order.get(Math.min(1, order.size() - 1));
    StridedCopy values = fill.in(layout);
    length = values.rows();
    rows = values.planes();
    from = values.from().start() * type.bytes();
    to = values.to().start() * type.bytes();
    step = values.to().stride(0) * type.bytes();
    rowStep = values.to().stride(1) * type.bytes();
    var wanted = new Case(fill.rule().kind(), type, access, step == type.bytes());
    loop = loaded.computeIfAbsent(wanted, _ -> TEMPLATE.load(wanted, Loop.class));
  }

  /** Returns the field's place in the exchange. */
  public int field() {
    return fill.field();
  }

  public int rows() {
    return rows;
  }

  /** Sets one row in a field's memory. */
  public void row(MemorySegment memory, int row) {
    loop.run(this, memory, row);
  }

  /** Asks the user's function for the value at place {@code n} of a row. */
  double call(int row, int n, double source) {
    return fill.rule()
        .call(index(Axis.X, row, n), index(Axis.Y, row, n), index(Axis.Z, row, n), source);
  }

  private int index(Axis axis, int row, int n) {
    return fill.at().begin(axis) + (axis == along ? n : axis == across ? row : 0);
  }
}
