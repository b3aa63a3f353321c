package gcl.halo;

import gcl.grid.GridField;
import gcl.internal.checking.StaleGhosts;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.runtime.GroupCommunicator;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds stale ghosts, by comparing each with the cell that it stands for. It is for tests and for
 * debugging, needs no checking mode, and takes many times as long as an exchange.
 */
public final class GhostCheck {
  private GhostCheck() {}

  /** Like {@link #verify(Ghosts, GridField...)}, for all ghosts. */
  public static void verify(GridField... fields) {
    verify(Ghosts.ALL, fields);
  }

  /**
   * Returns if these ghosts have the very bits of their owners, and changes nothing. Collective.
   * Ghosts beyond an edge that is not periodic have no owner, and are left out.
   *
   * @throws IllegalStateException on all ranks, with the number of stale ghosts and the place and
   *     both values of the first; or if a field is in an exchange that has begun and not ended
   */
  public static void verify(Ghosts ghosts, GridField... fields) {
    List<FieldStorage> storages = Stream.of(fields).map(GridAccess::storage).toList();
    if (storages.isEmpty()) {
      throw new IllegalArgumentException("there is no field to verify; give at least one");
    }
    GroupCommunicator comm = GridAccess.communicator(fields[0]);
    comm.runCollective(
        "GhostCheck.verify",
        () -> {
          storages.forEach(field -> field.requireFree("GhostCheck.verify"));
          StaleGhosts.requireNone(
              storages,
              HaloPattern.agree(Collections.nCopies(fields.length, ghosts), storages).direct());
        });
  }
}
