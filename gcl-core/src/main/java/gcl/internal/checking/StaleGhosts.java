package gcl.internal.checking;

import gcl.comm.Reduction;
import gcl.internal.checking.OwnerValues.Ghost;
import gcl.internal.field.FieldStorage;
import gcl.internal.plan.Plan;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.PeerSetup;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Compares each ghost that a plan fills with the cell that it stands for. */
public final class StaleGhosts {
  private final List<CellAccess> views;
  private long stale;
  private Optional<String> first = Optional.empty();

  private StaleGhosts(List<CellAccess> views) {
    this.views = views;
  }

  /** Throws on all ranks if any differs. Every copy of the plan goes straight from an owner. */
  public static void requireNone(List<FieldStorage> fields, Plan plan) {
    CellAccess.with(fields, views -> new StaleGhosts(views).run(fields, plan));
  }

  private void run(List<FieldStorage> fields, Plan plan) {
    GroupCommunicator comm = fields.getFirst().gridState().communicator();
    var owners =
        new OwnerValues(plan, fields.stream().map(FieldStorage::signature).toList(), comm.rank());
    int[] peers = owners.peers();
    long[][] packed = new long[peers.length][];
    Arrays.setAll(packed, n -> owners.pack(n, views));
    long[][] values = new PeerSetup(comm, "GhostCheck.verify").swap(peers, packed);
    for (int n = 0; n < peers.length; n++) {
      owners.visit(n, MemorySegment.ofArray(values[n]), this::compare);
    }
    long total = comm.allReduce(stale, Reduction.SUM);
    String extent = total == 1 ? "no other ghost is stale" : total + " ghosts are stale in all";
    Agreement.settle(
        comm,
        first,
        ghost ->
            new IllegalStateException(
                "%s; %s; exchange after the last write to owned cells".formatted(ghost, extent)));
  }

  private void compare(Ghost ghost, MemorySegment values, long at) {
    CellAccess view = views.get(ghost.field());
    if (!view.matches(ghost.offset(), values, at) && stale++ == 0) {
      first =
          Optional.of(
              "%s has %s in the ghost %s, but its owner on rank %d has %s"
                  .formatted(
                      view.field(),
                      view.values(view.bytes(), ghost.offset()),
                      view.place(ghost.i(), ghost.j(), ghost.k()),
                      ghost.owner(),
                      view.values(values, at)));
    }
  }
}
