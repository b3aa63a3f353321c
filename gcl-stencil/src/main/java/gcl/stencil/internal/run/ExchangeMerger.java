package gcl.stencil.internal.run;

import gcl.geometry.Halo;
import gcl.grid.GridField;
import gcl.stencil.internal.analysis.Footprint;
import gcl.stencil.internal.analysis.GhostNeed;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.IntStream;

/**
 * Places the exchanges of a sequence. Ghosts that are still fresh are not exchanged again, and the
 * others join the earliest exchange after their field was last changed.
 */
final class ExchangeMerger {
  private ExchangeMerger() {}

  /**
   * Returns the stages of one repeat with their exchanges.
   *
   * @param first whether no repeat has come before, so that no ghost is fresh
   */
  static List<Stage> merge(List<Stage> stages, boolean first) {
    List<SequencedMap<GridField, GhostNeed>> exchanges = new ArrayList<>();
    for (Stage stage : stages) {
      exchanges.add(new LinkedHashMap<>());
      stage
          .version()
          .footprint
          .ghosts()
          .forEach(
              (field, need) -> {
                if (Footprint.boundaries(field)
                    .hasFormula()) { // it may give other values each time
                  exchanges.getLast().put(field, need);
                } else if (first || stages.stream().anyMatch(any -> any.mayChange(field))) {
                  earliest(stages, exchanges, field).merge(field, need, GhostNeed::union);
                }
              });
    }
    return IntStream.range(0, stages.size())
        .mapToObj(n -> stages.get(n).with(exchanges.get(n), Halo.NONE))
        .toList();
  }

  /** Returns the first exchange on the grid since the field was changed, or else the newest one. */
  private static Map<GridField, GhostNeed> earliest(
      List<Stage> stages, List<SequencedMap<GridField, GhostNeed>> exchanges, GridField field) {
    Map<GridField, GhostNeed> earliest = exchanges.getLast();
    for (int n = exchanges.size() - 2; n >= 0 && !stages.get(n).mayChange(field); n--) {
      Map<GridField, GhostNeed> earlier = exchanges.get(n);
      if (earlier.keySet().stream().anyMatch(other -> other.grid().equals(field.grid()))) {
        earliest = earlier;
      }
    }
    return earliest;
  }
}
