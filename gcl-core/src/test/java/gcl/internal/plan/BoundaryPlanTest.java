package gcl.internal.plan;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.geometry.Split;
import gcl.internal.plan.BoundaryRule.Kind;
import gcl.internal.topology.Topology;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** How much work the plans of walls and wraps make, and what they refuse. */
class BoundaryPlanTest {
  private static final BoundaryRule EVEN = BoundaryRule.of(Kind.EVEN, 0);
  private static final BoundaryRule FIXED = BoundaryRule.of(Kind.FIXED, 1);

  private static Decomposition grid(Set<Axis> periodic, Split... splits) {
    return Decomposition.of(List.of(splits), periodic);
  }

  private static GhostSpec spec(
      Decomposition grid, Halo widths, Map<Axis, BoundarySet.Pair> walls) {
    return new GhostSpec(
        grid.axes(), Points.CENTRES, widths, true, GhostSpec.EVERYWHERE, new BoundarySet(walls));
  }

  private static BoundarySet.Pair both(BoundaryRule... rules) {
    return new BoundarySet.Pair(List.of(rules), List.of(rules));
  }

  private static void assertRefused(Decomposition grid, GhostSpec spec, String words) {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> {
              Planner.halo(grid, 0, List.of(spec));
              BoundaryPlan.of(Blocks.of(grid, 0), List.of(spec));
            })
        .withMessageContaining(words);
  }

  @Test
  void aLineBeyondAWallIsOneFillWithItsCorners() {
    Decomposition grid = grid(Set.of(), Split.of(3, 4), Split.of(5));
    GhostSpec spec = spec(grid, Halo.of(2, 1, 0), Map.of(X, both(EVEN), Y, both(EVEN)));
    assertThat(BoundaryPlan.of(Blocks.of(grid, 0), List.of(spec)).after().getLast())
        .map(Fill::to)
        .containsExactly(new Box(-2, 5, -1, 0, 0, 1), new Box(-2, 5, 5, 6, 0, 1));
  }

  @Test
  void aLevelGradientCopiesBitForBit() {
    Decomposition grid = grid(Set.of(), Split.of(3));
    GhostSpec spec =
        spec(grid, Halo.of(1, 0, 0), Map.of(X, both(BoundaryRule.of(Kind.GRADIENT, 0))));
    assertThat(BoundaryPlan.of(Blocks.of(grid, 0), List.of(spec)).after().getFirst())
        .map(Fill::rule)
        .containsExactly(EVEN, EVEN);
  }

  @Test
  void aShareOfThePlanHasOnlyItsFieldsStages() {
    Decomposition grid = grid(Set.of(), Split.of(3));
    GhostSpec plain = spec(grid, Halo.of(1, 0, 0), Map.of());
    GhostSpec walled = spec(grid, Halo.of(1, 0, 0), Map.of(X, both(FIXED)));
    var onFaces =
        new GhostSpec(
            grid.axes(),
            new Points(Set.of(X), OptionalInt.empty()),
            Halo.NONE,
            true,
            plain.window(),
            walled.boundaries());
    BoundaryPlan all = BoundaryPlan.of(Blocks.of(grid, 0), List.of(plain, walled, onFaces));
    assertThat(all.only(field -> field == 0)).isEqualTo(BoundaryPlan.NONE);
    assertThat(all.only(field -> field == 1).before()).isEmpty();
    assertThat(all.only(field -> field == 1).after()).isNotEmpty().isEqualTo(all.after());
    assertThat(all.only(field -> field == 2).before()).isNotEmpty().isEqualTo(all.before());
    assertThat(all.only(field -> field == 2).after()).isEmpty();
  }

  @Test
  void slowAxesThatAreNotSplitWrapInWholeRowsAndPlanes() {
    Decomposition grid = grid(Set.of(X, Y, Z), Split.of(3), Split.of(5), Split.of(4));
    var wraps = new LocalWraps(grid, 0);
    assertThat(wraps.take(0, spec(grid, Halo.of(1), Map.of())).widths())
        .isEqualTo(Halo.of(1, 0, 0));
    assertThat(wraps.stages())
        .map(stage -> stage.getFirst().to())
        .containsExactly(new Box(-1, 4, -1, 0, 0, 4), new Box(-1, 4, -1, 6, -1, 0));
  }

  @Test
  void wallsKeepAnAxisFromWrappingOnlyIfAMirrorFetches() {
    Decomposition grid = grid(Set.of(Y), Split.of(1, 4), Split.of(5));
    GhostSpec even = spec(grid, Halo.of(2, 1, 0), Map.of(X, both(EVEN)));
    GhostSpec lopsided = even.with(new Halo(2, 0, 1, 1, 0, 0));
    assertThat(new LocalWraps(grid, 0).take(0, even).widths()).isEqualTo(Halo.of(2, 0, 0));
    assertThat(new LocalWraps(grid, 0).take(0, lopsided)).isEqualTo(lopsided);
  }

  @Test
  void aMirrorFetchesNoLineThatItsRankHolds() {
    Decomposition grid = grid(Set.of(), Split.of(3));
    GhostSpec spec = spec(grid, new Halo(0, 3, 0, 0, 0, 0), Map.of(X, both(EVEN)));
    assertThat(Planner.halo(grid, 0, List.of(spec)).local()).isEmpty();
  }

  @Test
  void mirrorsOfTooManyHopsAreRefused() {
    Decomposition grid = grid(Set.of(), Split.of(1));
    GhostSpec wide = spec(grid, Halo.of(2000, 0, 0), Map.of(X, both(EVEN)));
    Topology.requireFew(1 << 17);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Planner.halo(grid, 0, List.of(wide)))
        .withMessageContaining("more than 131072 pieces");
    Box farthest = GhostSpec.EVERYWHERE.with(X, -(1 << 24), 1 - (1 << 24));
    var oneGhost =
        new GhostSpec(
            grid.axes(), Points.CENTRES, Halo.of(1 << 24, 0, 0), true, farthest, wide.boundaries());
    assertRefused(grid, oneGhost, "use a narrower one");
  }

  @Test
  void aWallOfTooManyPatchesIsRefused() {
    assertTooManyFills(Halo.of(2000, 2000, 1));
  }

  @Test
  void soAreFewerPatchesOnManyLines() {
    assertTooManyFills(Halo.of(20, 20, 45));
  }

  private static void assertTooManyFills(Halo widths) {
    Decomposition grid = grid(Set.of(X, Y), Split.of(1), Split.of(1), Split.of(1));
    GhostSpec spec = spec(grid, widths, Map.of(Z, both(FIXED)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BoundaryPlan.of(Blocks.of(grid, 0), List.of(spec)))
        .withMessageContaining("use a narrower one");
  }

  @Test
  void mirrorsThatCannotBeServedAreRefused() {
    Decomposition grid = grid(Set.of(), Split.of(1, 2));
    var oneWall = new BoundarySet.Pair(List.of(EVEN), List.of());
    assertRefused(grid, spec(grid, Halo.of(4, 0, 0), Map.of(X, oneWall)), "side with no boundary");

    BoundarySet.Pair mixed = both(EVEN, BoundaryRule.of(Kind.GRADIENT, 1));
    Box belowTheWall = GhostSpec.EVERYWHERE.with(X, -2, -1);
    var cut =
        new GhostSpec(
            grid.axes(),
            Points.CENTRES,
            Halo.of(2, 0, 0),
            true,
            belowTheWall,
            new BoundarySet(Map.of(X, mixed)));
    assertRefused(grid, cut, "need different lines");
  }
}
