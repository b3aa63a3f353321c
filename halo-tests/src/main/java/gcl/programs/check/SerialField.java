package gcl.programs.check;

import gcl.geometry.Axis;
import gcl.programs.check.HaloCase.FieldCase;
import gcl.programs.check.WallCase.WallRule;
import java.util.List;
import java.util.Objects;

/**
 * A field with boundaries, as a serial program would define it: the value at any position follows
 * from the case by recursion. It knows nothing of ranks or plans.
 *
 * @param seed tells this field and step from others
 */
record SerialField(HaloCase exchange, FieldCase field, long seed) {
  /** Writes the components at a position: as the solver left them, or as an exchange does. */
  void write(byte[] bytes, int offset, int[] position, boolean exchanged) {
    for (int component = 0; component < field.components(); component++) {
      double value = exchanged ? value(position, component) : given(position, component);
      FieldBytes.store(field.type(), bytes, offset + component * field.type().bytes(), value);
    }
  }

  private double value(int[] position, int component) {
    for (Axis axis : List.of(Axis.Z, Axis.Y, Axis.X)) {
      int index = position[axis.index()];
      if (field.walls().containsKey(axis) && (index < 0 || index >= exchange.points(field, axis))) {
        return beyond(axis, position, component);
      }
    }
    double value = given(position, component);
    for (Axis axis : Axis.values()) {
      int index = position[axis.index()];
      boolean onWall =
          field.staggered().contains(axis) && (index == 0 || index == exchange.cells(field, axis));
      if (onWall && field.walls().containsKey(axis) && !end(axis, index).isEmpty()) {
        WallRule rule = end(axis, index).get(component);
        value =
            switch (rule.kind()) {
              case FIXED, ODD -> rounded(rule.value());
              case FUNCTION -> call(position, value);
              case GRADIENT, EVEN -> value;
            };
      }
    }
    return value;
  }

  private double beyond(Axis axis, int[] position, int component) {
    int index = position[axis.index()];
    int wall = index < 0 ? 0 : exchange.cells(field, axis);
    int outermost = index < 0 ? 0 : exchange.points(field, axis) - 1;
    int[] mirror =
        moved(position, axis, 2 * wall - index - (field.staggered().contains(axis) ? 0 : 1));
    WallRule rule = end(axis, index).get(component);
    return rounded(
        switch (rule.kind()) {
          case FIXED -> rule.value();
          case GRADIENT ->
              value(moved(position, axis, outermost), component)
                  + rounded(rule.value() * (index - outermost));
          case EVEN -> value(mirror, component);
          case ODD -> rounded(2 * rule.value()) - value(mirror, component);
          case FUNCTION -> call(position, value(mirror, component));
        });
  }

  /** Returns what the solver puts at a position. */
  double given(int[] position, int component) {
    long hash = Randoms.mix(seed + component);
    for (int index : position) {
      hash = Randoms.mix(hash + index);
    }
    return rounded((hash >> 40) / 7.0);
  }

  private double call(int[] position, double mirror) {
    return rounded(WallCase.FORMULA.at(position[0], position[1], position[2], mirror));
  }

  private List<WallRule> end(Axis axis, int index) {
    return Objects.requireNonNull(field.walls().get(axis)).end(index);
  }

  private double rounded(double value) {
    return switch (field.type()) {
      case DOUBLE -> value;
      case FLOAT -> (float) value;
      case LONG, INT -> (int) value;
      case SHORT -> (short) value;
      case BYTE -> (byte) value;
      case UNSIGNED_SHORT -> (int) value & 0xffff;
      case UNSIGNED_BYTE -> (int) value & 0xff;
    };
  }

  private static int[] moved(int[] position, Axis axis, int index) {
    int[] moved = position.clone();
    moved[axis.index()] = index;
    return moved;
  }
}
