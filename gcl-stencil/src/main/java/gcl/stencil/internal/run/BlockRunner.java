package gcl.stencil.internal.run;

import gcl.comm.Reduction;
import gcl.grid.BlockGrid;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import gcl.internal.field.GridAccess;
import gcl.internal.runtime.RankContext;
import gcl.internal.spi.RankLock;
import gcl.stencil.internal.cpu.Accumulator;
import gcl.stencil.internal.graph.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the bodies of all of a rank's blocks around one exchange. */
public final class BlockRunner {
  /** What a block's present version needs to run. */
  private record Prepared(Version version, StencilStep step, FieldChecks checks) {}

  private final BlockGrid grid;
  private final List<VersionCache> caches;
  private final RankContext context;
  private final List<Optional<Version>> versions;
  private final Map<Version, Prepared> known = new HashMap<>();
  private final Accumulator total = new Accumulator();
  private List<Prepared> prepared = List.of();
  private @Nullable BlockExchange ghosts;
  private boolean mayOverlap;

  /** Whether some rank might not notice that another's bodies have come to need more ghosts. */
  private boolean votesOnReplanning;

  /** Takes a program for each of the rank's blocks. */
  public BlockRunner(BlockGrid grid, List<VersionCache> caches) {
    this.grid = grid;
    this.caches = caches;
    this.context = GridResources.of(GridAccess.blocks(grid).getFirst()).context;
    this.versions = new ArrayList<>(Collections.nCopies(caches.size(), Optional.empty()));
    for (int n = 0; n < caches.size(); n++) {
      Grid block = grid.blocks().get(n);
      caches.get(n).version().ifPresent(version -> requireOn(block, version));
    }
  }

  /** Applies the bodies. Collective. */
  public void run() {
    try (RankLock _ = context.enter()) {
      HaloExchange exchange = refresh().orElse(null);
      if (exchange != null) {
        exchange.begin();
      }
      try {
        for (int n = 0; n < prepared.size(); n++) {
          prepared.get(n).step.start(exchange != null && mayOverlap);
        }
      } finally { // as a body can throw, and the fields must not stay held
        if (exchange != null) {
          exchange.end();
        }
      }
      for (int n = 0; n < prepared.size(); n++) {
        prepared.get(n).step.resume();
      }
      for (int n = 0; n < prepared.size(); n++) {
        prepared.get(n).version.requireNoFault();
      }
    }
  }

  /** Returns this as the reduction of its expressions. */
  public RunnableReduction reducing(Reduction reduction) {
    return new RunnableReduction() {
      @Override
      public double run() {
        return reduce(reduction);
      }

      @Override
      public void warmUp() {
        BlockRunner.this.warmUp();
      }

      @Override
      public String describe() {
        return BlockRunner.this.describe();
      }
    };
  }

  public void warmUp() {
    caches.forEach(VersionCache::warmUp);
  }

  public String describe() {
    return caches.isEmpty()
        ? "this rank has no block"
        : "%s%n  blocks on this rank: %d%s"
            .formatted(
                caches.getFirst().describe(),
                caches.size(),
                votesOnReplanning
                    ? "; at each run the ranks vote on whether they need more ghosts"
                    : "");
  }

  /** The blocks share their threads' accumulators, so they take turns. */
  private double reduce(Reduction reduction) {
    try (RankLock _ = context.enter()) {
      refresh().ifPresent(HaloExchange::exchange);
      total.start(reduction);
      for (Prepared block : prepared) {
        block.step.bound.startReduction(reduction, block.step.cells);
        block.step.run();
        total.add(block.step.bound.endReduction());
        block.version.requireNoFault();
      }
      return total.finish(grid.communicator());
    }
  }

  /** Reads the user's numbers, and returns the exchange for the bodies as they are now. */
  private Optional<HaloExchange> refresh() {
    boolean hasChanged = false;
    for (int n = 0; n < caches.size(); n++) {
      Optional<Version> now = caches.get(n).refresh();
      hasChanged |= !now.equals(versions.set(n, now));
    }
    if (hasChanged) {
      prepared =
          versions.stream()
              .flatMap(Optional::stream)
              .map(version -> known.computeIfAbsent(version, BlockRunner::prepare))
              .toList();
    }
    BlockExchange current = ghosts;
    boolean lacks = current == null || (hasChanged && !serves(current));
    if (current == null || (votesOnReplanning ? grid.communicator().any(lacks) : lacks)) {
      current = new BlockExchange(grid, prepared.stream().map(Prepared::version).toList());
      votesOnReplanning =
          grid.communicator()
              .any(caches.isEmpty() || caches.stream().anyMatch(VersionCache::mayRecompile));
      hasChanged = true;
    }
    ghosts = current;
    if (hasChanged) {
      mayOverlap =
          grid.communicator().size() > 1
              && prepared.stream().map(Prepared::version).noneMatch(current::seesOutputsOf);
    }
    for (int n = 0; n < prepared.size(); n++) {
      prepared.get(n).checks.requireFree();
    }
    return current.exchange();
  }

  private boolean serves(BlockExchange exchange) {
    return prepared.stream().map(Prepared::version).allMatch(exchange::serves);
  }

  private static Prepared prepare(Version version) {
    return new Prepared(
        version,
        new StencilStep(Stage.of(version), List.of()),
        new FieldChecks(List.of(version), version.footprint.written().stream()));
  }

  private static void requireOn(Grid block, Version version) {
    if (!version.domain.grid().equals(block)) {
      throw new Refusal(
          version.source.position(),
          "was given the %s but works on the %s; use field.on(block)"
              .formatted(block, version.domain.grid()));
    }
  }
}
