package gcl.internal.exchange;

import gcl.error.CommunicationException;
import gcl.internal.field.GridState;
import gcl.internal.runtime.GroupCommunicator;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The slabs of other processes that a grid's exchanges have mapped. Each is mapped once, since
 * Linux limits a process's mappings, and is unmapped when no exchange refers to it any more.
 */
final class PeerSlabs {
  private record Key(int peer, long handle) {}

  private final GroupCommunicator comm;
  private final Map<Key, WeakReference<MemorySegment>> mapped = new HashMap<>();

  private PeerSlabs(GroupCommunicator comm) {
    this.comm = comm;
  }

  static PeerSlabs of(GridState grid) {
    return grid.attachment(PeerSlabs.class, () -> new PeerSlabs(grid.communicator()));
  }

  /** Returns a mapping of a peer's slab, in which that peer has an open field. */
  MemorySegment map(int peer, long handle, long bytes) {
    var key = new Key(peer, handle);
    MemorySegment slab = Optional.ofNullable(mapped.get(key)).map(WeakReference::get).orElse(null);
    if (slab == null) {
      slab =
          comm.context()
              .transport()
              .sharedMemory()
              .attach(comm.worldRank(peer), handle, bytes)
              .orElseThrow(
                  () ->
                      new CommunicationException(
                          "rank %d cannot map the fields of rank %d; if that rank has not failed, raise ulimit -n and vm.max_map_count, or set GCL_ROUTE=ring"
                              .formatted(comm.rank(), peer)))
              .segment();
      mapped.values().removeIf(reference -> reference.refersTo(null));
      mapped.put(key, new WeakReference<>(slab));
    }
    return slab;
  }
}
