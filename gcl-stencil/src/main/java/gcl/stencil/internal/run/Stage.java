package gcl.stencil.internal.run;

import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.GridField;
import gcl.stencil.internal.analysis.GhostNeed;
import gcl.stencil.internal.run.Action.Swap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;

/**
 * A stencil of a sequence, with what comes before and after it.
 *
 * @param ghosts those that are exchanged first
 * @param margin the ghost lines that it computes besides the owned cells
 */
record Stage(
    SequencedMap<GridField, GhostNeed> ghosts, Version version, Halo margin, List<Swap> swaps) {
  /** Returns it with another exchange and margin. */
  Stage with(SequencedMap<GridField, GhostNeed> exchanged, Halo computed) {
    return new Stage(exchanged, version, computed, swaps);
  }

  /** Returns the fields whose owned cells it changes. */
  Stream<GridField> changed() {
    return Stream.concat(
        version.footprint.written().stream(),
        swaps.stream().flatMap(swap -> Stream.of(swap.one(), swap.other())));
  }

  /** Returns this rank's cells. */
  Box box() {
    Box owned = version.domain.owned();
    return owned.isEmpty() ? owned : owned.grow(margin);
  }
}
