package gcl.stencil.internal.run;

import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.GridField;
import gcl.stencil.internal.analysis.Footprint;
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
 * @param mayWriteAny whether another rank may write other fields before the next stage, as a flag
 *     that a body tests can change on one rank alone
 */
record Stage(
    SequencedMap<GridField, GhostNeed> ghosts,
    Version version,
    Halo margin,
    List<Swap> swaps,
    boolean mayWriteAny) {
  /** Returns a stencil with its own exchange and no swaps. */
  static Stage of(Version version) {
    return new Stage(version.footprint.ghosts(), version, Halo.NONE, List.of(), false);
  }

  /** Returns it with more swaps after it. {@code anyWrite} sets {@link #mayWriteAny}. */
  Stage followedBy(List<Swap> more, boolean anyWrite) {
    return new Stage(
        ghosts,
        version,
        margin,
        Stream.concat(swaps.stream(), more.stream()).toList(),
        mayWriteAny || anyWrite);
  }

  /** Returns whether a field's ghosts may be stale after it. */
  boolean mayChange(GridField field) {
    return mayWriteAny || changed().anyMatch(field::equals);
  }

  /** Returns it with another exchange and margin. */
  Stage with(SequencedMap<GridField, GhostNeed> exchanged, Halo computed) {
    return new Stage(exchanged, version, computed, swaps, mayWriteAny);
  }

  /** Returns the fields whose owned cells it changes. */
  Stream<GridField> changed() {
    return Stream.concat(
        version.footprint.written().stream(),
        swaps.stream().flatMap(swap -> Stream.of(swap.one(), swap.other())));
  }

  /** Returns whether its exchange calls a function of the user's. */
  boolean callsBoundaryFunction() {
    return ghosts.keySet().stream().anyMatch(field -> Footprint.boundaries(field).hasFormula());
  }

  /** Returns this rank's cells. */
  Box box() {
    Box owned = version.domain.owned();
    return owned.isEmpty() ? owned : owned.grow(margin);
  }
}
