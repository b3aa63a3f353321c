package gcl.halo;

import gcl.grid.DistributedField;
import gcl.internal.checking.StaleGhosts;
import gcl.internal.field.GridAccess;
import gcl.internal.runtime.GroupCommunicator;
import java.util.Collections;
import java.util.List;

/**
 * Finds stale ghosts, by comparing each with the cell that it stands for. It is for tests and for
 * debugging, needs no checking mode, and takes many times as long as an exchange.
 */
public final class GhostCheck {
  private GhostCheck() {}

  /** Like {@link #verify(Ghosts, DistributedField...)}, for all ghosts. */
  public static void verify(DistributedField... fields) {
    verify(Ghosts.ALL, fields);
  }

  /**
   * Returns if these ghosts have the very bits of their owners, and changes nothing. Collective.
   * Ghosts beyond an edge that is not periodic have no owner, and are left out.
   *
   * @throws IllegalStateException on all ranks, with the number of stale ghosts and the place and
   *     both values of the first; or if a field is in an exchange that has begun and not ended
   */
  public static void verify(Ghosts ghosts, DistributedField... fields) {
    if (fields.length == 0) {
      throw new IllegalArgumentException("there is no field to verify; give at least one");
    }
    GroupCommunicator comm = GridAccess.communicator(fields[0]);
    comm.runCollective(
        "GhostCheck.verify",
        () -> {
          HaloPattern pattern =
              HaloPattern.agree(Collections.nCopies(fields.length, ghosts), List.of(fields));
          pattern.fields().forEach(field -> field.requireFree("GhostCheck.verify"));
          StaleGhosts.requireNone(pattern.fields(), pattern.direct());
        });
  }
}
