package gcl.gpu.route;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.gpu.route.Fields.Place;
import gcl.plan.Fill;
import gcl.plan.Operator;
import gcl.plan.Rule;
import java.util.List;

/**
 * A {@link Fill} as the kernel makes it: a move whose rows are one word long, since it sets one
 * component.
 */
record WallMove(Move move, Rule rule) {
  // As exchange.cl has them.
  private static final int SET = 16;
  private static final int ADD_TO = 32;
  private static final int TAKE_FROM = 48;

  static WallMove of(Fill fill, Fields fields) {
    Place field = fields.get(fill.field());
    Box box = fill.to();
    List<Axis> order = fill.order(field.layout.axes());
    return new WallMove(
        new Move(
            field.type,
            Operator.REPLACE,
            1,
            box.size(order.get(0)),
            box.size(order.get(1)),
            side(field, fill.from(), fill.component(), order),
            side(field, box, fill.component(), order),
            new Move.Face(fill.field(), order.get(2), box.begin(order.get(2)))),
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
  private static Move.Side side(Place field, Box box, int component, List<Axis> order) {
    long _ = field.layout.index(box.x1() - 1, box.y1() - 1, box.z1() - 1);
    return new Move.Side(
        field,
        field.layout.index(box.x0(), box.y0(), box.z0()) + component,
        field.layout.stride(order.get(0)),
        field.layout.stride(order.get(1)));
  }
}
