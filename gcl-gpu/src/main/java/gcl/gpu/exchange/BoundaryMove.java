package gcl.gpu.exchange;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.gpu.exchange.DeviceFields.Place;
import gcl.internal.plan.BoundaryRule;
import gcl.internal.plan.Fill;
import gcl.internal.plan.Operator;
import java.util.List;

/**
 * A {@link Fill} as the kernel makes it: a move whose rows are one word long, since it sets one
 * component.
 */
record BoundaryMove(DeviceMove move, BoundaryRule rule) {
  // As exchange.cl has them.
  private static final int SET = 16;
  private static final int ADD_TO = 32;
  private static final int TAKE_FROM = 48;

  static BoundaryMove of(Fill fill, DeviceFields fields) {
    Place field = fields.get(fill.field());
    Box box = fill.to();
    List<Axis> order = fill.order(field.layout.axes());
    return new BoundaryMove(
        new DeviceMove(
            field.type,
            Operator.REPLACE,
            1,
            box.size(order.get(0)),
            box.size(order.get(1)),
            side(field, fill.from(), fill.component(), order),
            side(field, box, fill.component(), order),
            new DeviceMove.Face(fill.field(), order.get(2), box.begin(order.get(2)))),
        fill.rule());
  }

  /** Returns the kernel's number for the rule, which is 0 for a plain copy. */
  int operation() {
    return switch (rule.kind()) {
      case EVEN -> 0;
      case FIXED -> SET;
      case GRADIENT -> ADD_TO;
      case ODD -> TAKE_FROM;
      case FORMULA -> throw new IllegalArgumentException("a device cannot call a Java function");
    };
  }

  /** Returns the bits of the rule's number, in the field's type. */
  long operand() {
    return switch (move.type()) {
      case DOUBLE -> Double.doubleToRawLongBits(rule.operand());
      case FLOAT -> Float.floatToRawIntBits((float) rule.operand());
      default -> (long) rule.operand();
    };
  }

  /** Kernels check nothing, so this throws for a box that leaves the field. */
  private static DeviceMove.Side side(Place field, Box box, int component, List<Axis> order) {
    long _ = field.layout.index(box.x1() - 1, box.y1() - 1, box.z1() - 1);
    return new DeviceMove.Side(
        field,
        field.layout.index(box.x0(), box.y0(), box.z0()) + component,
        field.layout.stride(order.get(0)),
        field.layout.stride(order.get(1)));
  }
}
