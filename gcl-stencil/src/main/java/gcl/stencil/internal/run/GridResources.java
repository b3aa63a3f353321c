package gcl.stencil.internal.run;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.DistributedField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.internal.field.GridAccess;
import gcl.internal.field.GridState;
import gcl.internal.runtime.LeakTracker;
import gcl.internal.runtime.RankContext;
import gcl.stencil.internal.analysis.GhostNeed;
import gcl.stencil.internal.cpu.Team;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;

/**
 * What the stencils of one grid share: threads and exchanges. They close with the grid, or with the
 * job.
 */
final class GridResources {
  final Team team = new Team();
  final RankContext context;
  final int cores;

  private final Map<List<Map.Entry<DistributedField, GhostNeed>>, HaloExchange> exchanges =
      new HashMap<>();

  private GridResources(GridState grid) {
    context = grid.communicator().context();
    cores = context.cores();
    LeakTracker leaks = context.leakTracker();
    leaks.releaseAtEnd(team, team::close);
    grid.own(
        team,
        () -> {
          team.close();
          leaks.closed(team);
        });
  }

  static GridResources of(Grid grid) {
    GridState state = GridAccess.state(grid).firstBlock();
    state.requireOpen();
    return state.attachment(GridResources.class, () -> new GridResources(state));
  }

  /** Returns an exchange for each grid that has some of these ghosts. Collective. */
  static List<HaloExchange> exchanges(SequencedMap<GridField, GhostNeed> ghosts) {
    return ghosts.entrySet().stream()
        .collect(groupingBy(need -> need.getKey().grid(), LinkedHashMap::new, toList()))
        .entrySet()
        .stream()
        .map(ofGrid -> of(ofGrid.getKey()).exchange(ofGrid.getValue()))
        .toList();
  }

  /** Returns the exchange of some ghosts on all blocks. Collective. */
  static HaloExchange exchange(BlockGrid grid, SequencedMap<BlockField<?>, GhostNeed> ghosts) {
    return of(GridAccess.blocks(grid).getFirst()).exchange(ghosts.entrySet());
  }

  private HaloExchange exchange(
      Collection<? extends Map.Entry<? extends DistributedField, GhostNeed>> wanted) {
    List<Map.Entry<DistributedField, GhostNeed>> needs =
        wanted.stream()
            .map(need -> Map.<DistributedField, GhostNeed>entry(need.getKey(), need.getValue()))
            .toList();
    HaloExchange exchange = exchanges.get(needs);
    if (exchange == null) {
      closeUseless();
      SequencedMap<DistributedField, Ghosts> ghosts = new LinkedHashMap<>();
      needs.forEach(need -> ghosts.put(need.getKey(), need.getValue().ghosts()));
      exchange =
          ScopedValue.where(GridAccess.TUNES_ONLINE, true).call(() -> HaloExchange.plan(ghosts));
      exchanges.put(needs, exchange);
    }
    return exchange;
  }

  /** A solver that makes temporary fields would otherwise pile up their exchanges. */
  private void closeUseless() {
    for (var needs : List.copyOf(exchanges.keySet())) {
      if (needs.stream()
          .anyMatch(need -> GridAccess.storage(GridAccess.anyPart(need.getKey())).isClosed())) {
        Objects.requireNonNull(exchanges.remove(needs)).close();
      }
    }
  }
}
