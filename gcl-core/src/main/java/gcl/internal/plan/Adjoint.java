package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.internal.plan.BoundaryRule.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What makes a summing reverse exchange the adjoint of an exchange with boundaries.
 *
 * <p>Apart from constants, each value beyond a wall is plus or minus one value of the domain, or
 * depends on none. So those ghosts travel to their sources' owners like any others, and get their
 * signs in the trays before the folds add them. A point on a wall that the boundary sets depends on
 * nothing either, and ends up as 0.
 */
public final class Adjoint {
  // With -0.0, the first keeps every bit but the sign, and the second changes no sum.
  private static final BoundaryRule NEGATE = BoundaryRule.of(Kind.ODD, -0.0);
  private static final BoundaryRule LEAVE_OUT = BoundaryRule.of(Kind.FIXED, -0.0);

  private static final BoundaryRule ZERO = BoundaryRule.of(Kind.FIXED, 0);

  private final Decomposition decomposition;
  private final int rank;
  private final List<GhostSpec> needs;

  /** Takes the needs of the forward exchange, whose boundaries have no function. */
  public Adjoint(Decomposition decomposition, int rank, List<GhostSpec> needs) {
    this.decomposition = decomposition;
    this.rank = rank;
    this.needs = needs;
  }

  /** Returns a copy to each ghost, beyond the walls too, straight from the cell it depends on. */
  public Plan forward() {
    return HaloPlanner.plan(decomposition, rank, needs, AxisPlanner::dependent);
  }

  /** Returns what is left to do in the {@code reversal} of {@link #forward}. */
  public BoundaryPlan walls(Reversal reversal) {
    List<List<Mirror>> mirrors = needs.stream().map(this::mirrors).toList();
    List<Fill> signs = new ArrayList<>();
    reversal.forEachArrival(
        (sent, inTray) -> addSigns(signs, sent, inTray, mirrors.get(sent.field())));
    List<List<Fill>> onWalls =
        BoundaryPlan.of(decomposition, rank, needs).before().stream()
            .map(stage -> stage.stream().map(fill -> fill.with(ZERO)).toList())
            .toList();
    return new BoundaryPlan(
        List.of(), signs.isEmpty() ? List.of() : List.of(signs), onWalls, List.of());
  }

  private List<Mirror> mirrors(GhostSpec need) {
    Decomposition points = decomposition.staggered(need.staggered());
    return Stream.of(Axis.values())
        .map(axis -> new Mirror(points.split(axis), axis, need))
        .toList();
  }

  private void addSigns(List<Fill> signs, Copy sent, CopyRegion inTray, List<Mirror> mirrors) {
    Box cells = Box.of((int) sent.from().cells(), 1, 1).shift(Axis.X, inTray.index(0));
    for (int component = 0; component < needs.get(sent.field()).walls().components(); component++) {
      int factor = 1;
      for (Axis axis : Axis.values()) {
        Mirror mirror = mirrors.get(axis.index());
        factor *= mirror.factor(sent.from().begin(axis), sent.to().begin(axis), component);
      }
      if (factor != 1) {
        BoundaryRule rule = factor < 0 ? NEGATE : LEAVE_OUT;
        signs.add(new Fill(inTray.field(), component, cells, cells, cells, rule));
      }
    }
  }
}
