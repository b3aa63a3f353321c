package gcl.stencil.random;

import gcl.geometry.Box;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.stencil.Cells;
import gcl.stencil.Stencil;
import java.lang.foreign.Arena;
import java.util.List;

/** One of two equal copies of a scenario's fields and program. */
final class Twin {
  private static final List<Number> SPECIAL_REALS =
      List.of(
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY,
          0.0,
          -0.0,
          0.0,
          -0.0,
          1.0,
          0.5,
          -2.5,
          Double.MIN_VALUE,
          1e-42,
          3e9,
          -1e19,
          Double.MAX_VALUE);
  private static final List<Number> SPECIAL_WHOLES =
      List.of(
          0,
          -1,
          127,
          -128,
          32_767,
          -32_768,
          Integer.MAX_VALUE,
          Integer.MIN_VALUE,
          Long.MAX_VALUE,
          Long.MIN_VALUE,
          (1L << 53) + 1,
          (1 << 24) + 1);

  final List<GridField> fields;
  final Program program;
  private final Scenario scenario;
  private final List<Object> bodies;

  Twin(Scenario scenario, Programs programs, Grid grid, Arena arena) {
    this.scenario = scenario;
    fields = scenario.fields.stream().map(shape -> shape.allocate(grid, arena)).toList();
    program = programs.instantiate(scenario, fields);
    bodies = program.bodies();
  }

  GridField field(FieldShape shape) {
    return fields.get(scenario.fields.indexOf(shape));
  }

  GridField partner(FieldShape shape) {
    return fields.get(scenario.fields.indexOf(shape) + 1);
  }

  Stencil.Body body(int step) {
    return (Stencil.Body) bodies.get(step);
  }

  Stencil.Expression expression() {
    return (Stencil.Expression) bodies.getFirst();
  }

  /**
   * Sets all numbers and cells anew. A value follows from its global indices. The ghosts get values
   * that are not their owners', which give a stale ghost away even where the data has NaNs.
   */
  void fill(long seed) {
    program.change(seed);
    int specialChance = new Dice(seed).oneOf(0, 3, 3, 25);
    for (int n = 0; n < fields.size(); n++) {
      GridField field = fields.get(n);
      boolean whole = Type.of(field.type()).isWhole();
      long base = seed * 31 + n;
      Box owned = field.owned();
      int components = field.layout().components();
      field
          .allocated()
          .forEach(
              (i, j, k) -> {
                long cell = ((base * 1009 + i) * 1009 + j) * 1009 + k;
                Dice dice = new Dice(owned.contains(i, j, k) ? cell : ~cell);
                for (int c = 0; c < components; c++) {
                  Cells.set(field, i, j, k, c, value(dice, whole, specialChance));
                }
              });
    }
  }

  private static Number value(Dice dice, boolean whole, int specialChance) {
    if (dice.percent(specialChance)) {
      return dice.among(whole ? SPECIAL_WHOLES : SPECIAL_REALS);
    }
    if (whole) {
      return dice.between(-40, 40);
    }
    return dice.real();
  }
}
