package gcl.internal.balance;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.internal.plan.Connectivity;
import gcl.internal.plan.GhostSpec;
import gcl.internal.topology.Lattice;
import gcl.internal.topology.Seam;
import gcl.internal.topology.Topology;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;

/** What any box of a grid's cells costs, and whether it needs a rank at all. */
public final class Load {
  private final List<Histogram> weights;
  private final Optional<List<Histogram>> mask;
  private final Topology topology;
  private final Halo reach;

  /**
   * Describes a grid.
   *
   * @param weights one for each tile
   * @param mask the counts of each tile's active cells, if there are any others
   */
  public Load(
      List<Histogram> weights,
      Optional<List<Histogram>> mask,
      Connectivity connectivity,
      List<Axis> axes,
      Halo halo) {
    this.weights = weights;
    this.mask = mask;
    this.reach = reach(connectivity, axes, halo);
    this.topology = connectivity.topology(new GhostSpec(axes, reach, true, GhostSpec.EVERYWHERE));
  }

  double total() {
    return weights.stream().mapToDouble(Histogram::total).sum();
  }

  double weight(int tile, Box cells) {
    return weights.get(tile).sum(cells);
  }

  boolean hasMask() {
    return mask.isPresent();
  }

  /** Returns whether a box or its halo may hold an active cell. */
  boolean needsRank(int tile, Box cells) {
    if (mask.isEmpty() || cells.isEmpty()) {
      return mask.isEmpty();
    }
    return mask.get().get(tile).isPositiveNear(cells)
        || topology.resolve(Seam.identity(new Lattice(tile, Set.of()), cells.grow(reach))).stream()
            .anyMatch(part -> mask.get().get(part.lattice().tile()).isPositiveNear(part.source()));
  }

  /**
   * The upper faces of an active cell belong to the next cell, so the reach is at least 1. A seam
   * can turn one axis's ghosts into another's, and move staggered points one cell further.
   */
  private static Halo reach(Connectivity connectivity, List<Axis> axes, Halo halo) {
    ToIntFunction<Axis> lines = axis -> Math.max(1, Math.max(halo.minus(axis), halo.plus(axis)));
    int widest = axes.stream().mapToInt(lines).max().orElseThrow();
    Halo reach = Halo.NONE;
    for (Axis axis : axes) {
      int width = connectivity.isPlain() ? lines.applyAsInt(axis) : widest + 1;
      reach = reach.with(axis, width, width);
    }
    return reach;
  }
}
