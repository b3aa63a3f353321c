package gcl.stencil.internal.run;

import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.stencil.internal.cpu.Accumulator;
import gcl.stencil.internal.cpu.CpuKernel;
import gcl.stencil.internal.cpu.LoopArguments;
import gcl.stencil.internal.cpu.LoopOrder;
import gcl.stencil.internal.cpu.MutableBox;
import gcl.stencil.internal.cpu.Team;
import gcl.stencil.internal.cpu.Worker;
import java.lang.ref.Reference;

/** Work that the rank's threads do. */
final class CpuBoundVersion implements BoundVersion, Team.Task {
  private final Version version;
  final Team team;
  final ThreadCount threads;

  private final LoopArguments[] arguments;

  // The job that the threads are sharing.
  private final MutableBox whole = new MutableBox();
  private Axis sharedAlong = Axis.X;

  /** How many threads may have terms of the present reduction. */
  private int reducers;

  CpuBoundVersion(Version version) {
    this.version = version;
    team = GridResources.of(version.domain.grid()).team;
    threads = new ThreadCount(version);
    arguments = version.kernels.stream().map(CpuKernel::newArguments).toArray(LoopArguments[]::new);
  }

  @Override
  public void bind() {
    for (int n = 0; n < arguments.length; n++) {
      version.kernels.get(n).bind(arguments[n]);
    }
  }

  /** Takes as many threads as the box is worth. */
  @Override
  public void run(MutableBox box) {
    if (!box.isEmpty()) {
      int parts = threads.forCells(box.cells());
      sharedAlong = axisToShare(box, parts);
      whole.set(box);
      team.run(this, Math.min(parts, box.size(sharedAlong)));
    }
  }

  @Override
  public void run(Worker worker, int part, int parts) {
    runAlone(worker.share.set(whole).share(sharedAlong, part, parts), worker);
  }

  @Override
  public void startReduction(Reduction reduction, long cells) {
    reducers = threads.forCells(cells);
    for (int n = 0; n < reducers; n++) {
      team.worker(n).accumulator().start(reduction);
    }
  }

  @Override
  public Accumulator endReduction() {
    Accumulator all = team.worker(0).accumulator();
    for (int n = 1; n < reducers; n++) {
      all.add(team.worker(n).accumulator());
    }
    return all;
  }

  /** Applies it to a box, on the calling thread. */
  void runAlone(MutableBox box, Worker worker) {
    try {
      for (int n = 0; n < arguments.length; n++) {
        version.kernels.get(n).run(arguments[n], box, worker);
      }
    } finally {
      Reference.reachabilityFence(this); // the fields' memory is mapped while they are reachable
    }
  }

  /** Returns the slowest axis that is long enough to be shared evenly, or else the longest. */
  private Axis axisToShare(MutableBox box, int parts) {
    LoopOrder order = version.order;
    Axis best = order.row();
    for (int n = 0; n < 2; n++) {
      Axis axis = n == 0 ? order.middle() : order.outer();
      if (!order.sweeps(axis)
          && (box.size(axis) >= 8 * parts
              || box.size(axis) >= box.size(best)
              || (best == order.row() && box.size(axis) >= parts))) {
        best = axis;
      }
    }
    return best;
  }
}
