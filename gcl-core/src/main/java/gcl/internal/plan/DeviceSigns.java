package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives values that are copied on a device their {@linkplain Copy#factors factors}. Its kernels
 * copy bits, and a rule of the boundaries then changes them where they have arrived. The host does
 * both in one pass.
 */
public final class DeviceSigns {
  // With -0.0, the first keeps every bit but the sign, and the second changes no sum.
  private static final BoundaryRule NEGATE = BoundaryRule.of(BoundaryRule.Kind.ODD, -0.0);
  private static final BoundaryRule LEAVE_OUT = BoundaryRule.of(BoundaryRule.Kind.FIXED, -0.0);

  private DeviceSigns() {}

  /** Returns the stage, if one is needed, for the ghosts that a plan fills on this rank. */
  public static List<List<Fill>> onGhosts(Plan plan) {
    List<Fill> stage = new ArrayList<>();
    plan.arriving().forEach(copy -> add(stage, copy.target(), copy.to(), copy.factors()));
    return stage.isEmpty() ? List.of() : List.of(stage);
  }

  /** Returns the same for the ghosts that a reversal collects in its staging buffers. */
  public static List<List<Fill>> onStaged(Reversal reversal) {
    List<Fill> stage = new ArrayList<>();
    reversal.forEachArrival(
        (sent, staged) -> {
          if (!sent.factors().isEmpty()) {
            Box cells = Box.of((int) sent.from().cells(), 1, 1).shift(Axis.X, staged.index(0));
            add(stage, staged, cells, sent.factors());
          }
        });
    return stage.isEmpty() ? List.of() : List.of(stage);
  }

  private static void add(List<Fill> stage, CopyRegion of, Box box, List<Integer> factors) {
    for (int component = 0; component < factors.size(); component++) {
      if (factors.get(component) != 1) {
        stage.addAll(
            Fill.inPlace(
                of.field(),
                of.components().first() + component,
                box,
                factors.get(component) < 0 ? NEGATE : LEAVE_OUT));
      }
    }
  }
}
