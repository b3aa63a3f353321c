package gcl.gpu.exchange;

import gcl.geometry.Axis;
import gcl.gpu.exchange.DeviceFields.FieldSlot;
import gcl.internal.plan.BoundaryRule;
import gcl.internal.plan.Copy.Operator;
import gcl.internal.plan.Fill;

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
    FieldSlot field = fields.get(fill.field());
    var face =
        new DeviceMove.Face(fill.field(), Axis.X, 0); // boundaries are never launched by face
    return new BoundaryMove(
        new DeviceMove(field.type(), Operator.REPLACE, fill.in(field.layout()), field, field, face),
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
}
