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
 * signs in the staging buffers before they are added. A point on a wall that the boundary sets
 * depends on nothing either, and ends up as 0.
 */
public final class Adjoint {
  // With -0.0, the first keeps every bit but the sign, and the second changes no sum.
  private static final BoundaryRule NEGATE = BoundaryRule.of(Kind.ODD, -0.0);
  private static final BoundaryRule LEAVE_OUT = BoundaryRule.of(Kind.FIXED, -0.0);

  private static final BoundaryRule ZERO = BoundaryRule.of(Kind.FIXED, 0);

  private final Decomposition decomposition;
  private final int rank;
  private final List<GhostSpec> specs;

  /** Takes the needs of the forward exchange, whose boundaries have no function. */
  public Adjoint(Decomposition decomposition, int rank, List<GhostSpec> specs) {
    this.decomposition = decomposition;
    this.rank = rank;
    this.specs = specs;
  }

  /** Returns a copy to each ghost, beyond the walls too, straight from the cell it depends on. */
  public Plan forward() {
    return Planner.halo(decomposition, rank, specs, Mirror::images);
  }

  /** Returns what is left to do in the {@code reversal} of {@link #forward}. */
  public BoundaryPlan walls(Reversal reversal) {
    List<List<Mirror>> mirrors = specs.stream().map(this::mirrors).toList();
    List<Fill> signs = new ArrayList<>();
    reversal.forEachArrival(
        (sent, staged) -> addSigns(signs, sent, staged, mirrors.get(sent.source().field())));
    List<List<Fill>> onWalls =
        BoundaryPlan.of(decomposition, rank, specs).before().stream()
            .map(stage -> stage.stream().map(fill -> fill.with(ZERO)).toList())
            .toList();
    return new BoundaryPlan(
        List.of(), signs.isEmpty() ? List.of() : List.of(signs), onWalls, List.of());
  }

  private List<Mirror> mirrors(GhostSpec spec) {
    Decomposition points = spec.points().on(decomposition);
    return Stream.of(Axis.values())
        .map(axis -> new Mirror(points.split(axis).cells(), axis, spec))
        .toList();
  }

  private void addSigns(List<Fill> signs, Copy sent, CopyRegion staged, List<Mirror> mirrors) {
    Box cells = Box.of((int) sent.from().cells(), 1, 1).shift(Axis.X, staged.index(0));
    for (int component = 0;
        component < specs.get(sent.source().field()).walls().components();
        component++) {
      int factor = 1;
      for (Axis axis : Axis.values()) {
        Mirror mirror = mirrors.get(axis.index());
        factor *= mirror.factor(sent.from().begin(axis), sent.to().begin(axis), component);
      }
      if (factor != 1) {
        BoundaryRule rule = factor < 0 ? NEGATE : LEAVE_OUT;
        signs.add(new Fill(staged.field(), component, cells, cells, cells, rule));
      }
    }
  }
}
