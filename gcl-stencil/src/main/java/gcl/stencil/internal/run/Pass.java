package gcl.stencil.internal.run;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.stencil.internal.cpu.LoopOrder;
import gcl.stencil.internal.cpu.MutableBox;
import gcl.stencil.internal.cpu.Team;
import gcl.stencil.internal.cpu.Worker;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Several steps that go over memory together, tile by tile, so that the later ones find their cells
 * in the cache.
 *
 * <p>Step {@code s} cannot yet have its ghosts, nor those of another thread's slab. So it keeps
 * {@code s} lags away from them, in its <em>core</em>. When all cores are done, each step in turn
 * does its exchange and then its rim. No core has overwritten a value that a rim or an exchange
 * needs, since those reach only one lag further in. So the exchanges are just those of single
 * steps, and each rank is free to choose its passes.
 */
final class Pass {
  private final List<Step> steps;
  private final Tiling tiling;
  private final Box extent;
  private final Box owned;
  private final LoopOrder order;
  private final Axis slabAxis;
  private final int slabs;
  private final Team.Task cores = this::runCores;
  private final Team.Task rims = this::runRim;

  /** The step whose rim the threads are at. */
  private int rimStep;

  Pass(List<Step> steps, Tiling tiling) {
    this.steps = steps;
    this.tiling = tiling;
    Version first = steps.getFirst().stage.version();
    extent = Tiling.extent(steps.stream().map(step -> step.stage).toList());
    owned = first.domain.grid().owned();
    order = first.order;
    Optional<Axis> free =
        Stream.of(order.outer(), order.middle(), order.row())
            .filter(axis -> !tiling.sweeps().contains(axis) && extent.size(axis) > 1)
            .findFirst();
    slabAxis = free.orElse(order.row());
    int threads =
        steps.stream()
            .mapToInt(step -> step.application.threads.forCells(extent.cells()))
            .min()
            .orElseThrow();
    slabs = free.isEmpty() ? 1 : Math.min(threads, extent.size(slabAxis));
  }

  void run() {
    steps.getFirst().exchange();
    for (int s = 0; s < steps.size(); s++) {
      steps.get(s).application.bind();
      steps.get(s).swap();
    }
    for (int s = steps.size() - 1; s >= 0; s--) {
      steps.get(s).undoSwap();
    }
    Team team = steps.getFirst().application.team;
    team.run(cores, slabs);
    steps.getFirst().swap();
    for (rimStep = 1; rimStep < steps.size(); rimStep++) {
      steps.get(rimStep).exchange();
      team.run(rims, slabs);
      steps.get(rimStep).swap();
    }
  }

  private void runCores(Worker worker, int slab, int parts) {
    MutableBox share = worker.share.set(extent).share(slabAxis, slab, parts);
    for (int c = 0; c < tiles(share, order.middle()); c++) {
      for (int b = 0; b < tiles(share, order.row()); b++) {
        for (int a = 0; a < tiles(share, order.outer()); a++) {
          for (int s = 0; s < steps.size(); s++) {
            MutableBox piece = core(s, share, worker.piece);
            clipToTile(piece, share, order.middle(), c, s);
            clipToTile(piece, share, order.row(), b, s);
            clipToTile(piece, share, order.outer(), a, s);
            steps.get(s).application.runAlone(piece, worker);
          }
        }
      }
    }
  }

  private void runRim(Worker worker, int slab, int parts) {
    Step step = steps.get(rimStep);
    MutableBox share = worker.share.set(extent).share(slabAxis, slab, parts);
    MutableBox core = core(rimStep, share, worker.core);
    share.clip(step.box);
    for (int side = 0; side < Rim.SIDES; side++) {
      step.application.runAlone(Rim.side(side, share, core, order, worker.piece), worker);
    }
  }

  /** Sets {@code core} to the cells of a slab that step {@code s} does ahead of its exchange. */
  private MutableBox core(int s, MutableBox slab, MutableBox core) {
    core.set(slab).clip(steps.get(s).box);
    int inset = s * tiling.lag().plus(slabAxis);
    int begin = slab.begin(slabAxis);
    int end = slab.end(slabAxis);
    core.clip(
        slabAxis,
        begin > extent.begin(slabAxis) ? begin + inset : begin,
        end < extent.end(slabAxis) ? end - inset : end);
    if (s > 0) {
      keepFromGhosts(core, Axis.X, s);
      keepFromGhosts(core, Axis.Y, s);
      keepFromGhosts(core, Axis.Z, s);
    }
    return core;
  }

  private void keepFromGhosts(MutableBox core, Axis axis, int s) {
    if (tiling.exchanged().contains(axis)) {
      int inset = s * tiling.lag().plus(axis);
      core.clip(axis, owned.begin(axis) + inset, owned.end(axis) - inset);
    }
  }

  private int tiles(MutableBox slab, Axis axis) {
    return Math.ceilDiv(
        slab.size(axis) + (steps.size() - 1) * tiling.lag().plus(axis), tiling.tile().size(axis));
  }

  private void clipToTile(MutableBox piece, MutableBox slab, Axis axis, int tile, int s) {
    int size = tiling.tile().size(axis);
    int begin = slab.begin(axis) + tile * size - s * tiling.lag().plus(axis);
    piece.clip(axis, begin, (int) Math.min((long) begin + size, slab.end(axis)));
  }
}
