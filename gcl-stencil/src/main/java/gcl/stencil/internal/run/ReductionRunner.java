package gcl.stencil.internal.run;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.internal.field.GridAccess;
import gcl.internal.field.Replicas;
import gcl.internal.runtime.Agreement;
import gcl.internal.spi.RankLock;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.cpu.Accumulator;
import gcl.stencil.internal.graph.Refusal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Runs a reduction on all ranks. */
public final class ReductionRunner implements RunnableReduction {
  /**
   * What a version needs to run.
   *
   * @param replicated its fields of which several ranks have a copy of the same cells
   * @param counts whether this rank's terms count, which those of a copy do not
   */
  private record Prepared(
      StencilStep step, FieldChecks checks, List<Replicas> replicated, boolean counts) {}

  private final VersionCache cache;
  private final Reduction reduction;
  private final Set<String> agreed = new HashSet<>();
  private final Map<Version, Prepared> prepared = new HashMap<>();

  public ReductionRunner(VersionCache cache, Reduction reduction) {
    this.cache = cache;
    this.reduction = reduction;
  }

  @Override
  public double run() {
    Version version = cache.refresh().orElseThrow();
    GridResources resources = GridResources.of(version.domain.grid());
    try (RankLock _ = resources.context.enter()) {
      Prepared ready = prepared.get(version);
      if (ready == null) {
        ready = prepare(version);
        prepared.put(version, ready);
      }
      ready.checks().requireFree();
      ready.replicated().forEach(Replicas::requireAlike);
      ready.step().bound.startReduction(reduction, ready.step().cells);
      ready.step().run();
      Accumulator all = ready.step().bound.endReduction();
      version.requireNoFault();
      if (!ready.counts()) {
        all.start(reduction);
      }
      return all.finish(version.domain.grid().communicator());
    }
  }

  @Override
  public void warmUp() {
    cache.warmUp();
  }

  @Override
  public String describe() {
    return cache.describe();
  }

  private Prepared prepare(Version version) {
    IterationDomain domain = version.domain;
    if (domain.isOnBlock()) {
      throw new Refusal(
          version.source.position(),
          "reduces one block, but a reduction is for all ranks; give it the BlockGrid and an expression for each block");
    }
    Communicator communicator = domain.grid().communicator();
    String fact =
        "a %s over %s that exchanges %s"
            .formatted(reduction, domain.box(), Description.exchange(version.footprint.ghosts()));
    if (!agreed.contains(fact)) { // one rank may have changed its version alone
      Agreement.require(communicator, List.of(fact), Description.REMEDY);
      agreed.add(fact);
    }
    Decomposition points = domain.points();
    List<Axis> copiedAlong =
        points.axes().stream()
            .filter(axis -> !domain.axes().contains(axis) && points.split(axis).parts() > 1)
            .toList();
    return new Prepared(
        new StencilStep(Stage.of(version)),
        new FieldChecks(List.of(version), Stream.of()),
        version.footprint.fields().stream()
            .filter(_ -> !copiedAlong.isEmpty())
            .map(field -> new Replicas(GridAccess.storage(field)))
            .toList(),
        copiedAlong.isEmpty() || Replicas.isOriginal(points, domain.axes(), communicator.rank()));
  }
}
