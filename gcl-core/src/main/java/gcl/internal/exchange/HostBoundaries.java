package gcl.internal.exchange;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import gcl.internal.field.FieldSignature;
import gcl.internal.kernel.FillKernel;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.Fill;
import gcl.internal.spi.Phase;
import gcl.internal.spi.RankLock;
import gcl.internal.trace.PhaseTimer;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * The part of an exchange that applies its host fields' physical boundaries. It sets the fields
 * just outside a step, while no other rank touches them, and never inside another call's wait: so a
 * user's function is called at the same place in the program on every rank.
 */
final class HostBoundaries {
  private final BoundFields fields;
  private final PhaseTimer timer;
  private final RankLock lock;
  private final FillKernel[][] before;

  private final FillKernel[][] after;
  private final FillKernel[][] beforeAlone;

  HostBoundaries(BoundaryPlan share, BoundFields fields, PhaseTimer timer, RankLock lock) {
    this.fields = fields;
    this.timer = timer;

    before = sweeps(share.before());

    after = sweeps(share.after());
    beforeAlone = sweeps(share.beforeAlone());
    this.lock = lock;
  }

  /** Sets the owned points on the walls, before a step begins. */
  void before() {
    run(before, Phase.PACK);
  }

  /** Applies the boundaries with no step. */
  void alone() {
    run(beforeAlone, Phase.UNPACK);
    after();
  }

  /** Sets the ghosts beyond the walls, after a step has ended. */
  void after() {
    run(after, Phase.UNPACK);
  }

  private void run(FillKernel[][] sweeps, Phase phase) {
    if (sweeps.length == 0) {
      return;
    }
    timer.enter(phase);
    lock.setInFunction(true);
    try {
      for (FillKernel[] sweep : sweeps) {
        MemorySegment memory = fields.memory()[sweep[0].field()];
        for (int row = 0; row < sweep[0].rows(); row++) {
          for (FillKernel kernel : sweep) {
            kernel.row(memory, row);
          }
        }
      }
    } finally {
      lock.setInFunction(false);
      timer.pause();
    }
  }

  /** A sweep makes the lines of both walls together, row by row, since they share cache lines. */
  private FillKernel[][] sweeps(List<List<Fill>> stages) {
    return stages.stream()
        .flatMap(
            stage ->
                stage.stream()
                    .map(this::kernel)
                    .collect(
                        groupingBy(k -> List.of(k.field(), k.rows()), LinkedHashMap::new, toList()))
                    .values()
                    .stream())
        .map(sweep -> sweep.toArray(FillKernel[]::new))
        .toArray(FillKernel[][]::new);
  }

  private FillKernel kernel(Fill fill) {
    FieldSignature signature = fields.signatures().get(fill.field());
    return new FillKernel(fill, signature.type(), signature.layout(), signature.access());
  }
}
