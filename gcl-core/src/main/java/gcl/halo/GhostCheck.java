package gcl.halo;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.grid.GridField;
import gcl.halo.Owners.Ghost;
import gcl.inside.Inside;
import gcl.internal.field.FieldStorage;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.Collective;
import gcl.internal.runtime.Group;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds stale ghosts, by comparing each with the cell that it stands for. It is for tests and for
 * debugging, needs no checking mode, and takes many times as long as an exchange.
 */
public final class GhostCheck {
  private final List<Image> images;
  private long stale;
  private Optional<String> first = Optional.empty();

  private GhostCheck(List<Image> images) {
    this.images = images;
  }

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
    List<FieldStorage> storages = Stream.of(fields).map(Inside::storage).toList();
    if (storages.isEmpty()) {
      throw new IllegalArgumentException("there is no field to verify; give at least one");
    }
    Communicator comm = storages.getFirst().gridState().communicator();
    Collective.run(comm, "GhostCheck.verify", () -> verify(ghosts, storages));
  }

  private static void verify(Ghosts ghosts, List<FieldStorage> fields) {
    fields.forEach(field -> field.requireFree("GhostCheck.verify"));
    ExchangePlan exchangePlan = ExchangePlan.agree(ghosts, fields);
    List<Image> images = fields.stream().map(Image::of).toList();
    try {
      new GhostCheck(images).run(exchangePlan);
    } finally {
      images.forEach(Image::close);
    }
  }

  private void run(ExchangePlan exchangePlan) {
    Communicator comm = exchangePlan.gridState().communicator();
    var owners =
        new Owners(
            exchangePlan.unwrapped().get(),
            exchangePlan.fields().stream().map(FieldStorage::signature).toList(),
            comm.rank());
    int[] peers = owners.peers();
    long[][] packed = new long[peers.length][];
    Arrays.setAll(packed, n -> owners.pack(n, images));
    long[][] values = Group.of(comm).swap(peers, packed, "GhostCheck.verify");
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
    Image image = images.get(ghost.field());
    if (!image.matches(ghost.offset(), values, at) && stale++ == 0) {
      first =
          Optional.of(
              "%s has %s in the ghost %s, but its owner on rank %d has %s"
                  .formatted(
                      image.field(),
                      image.values(image.bytes(), ghost.offset()),
                      image.place(ghost.i(), ghost.j(), ghost.k()),
                      ghost.owner(),
                      image.values(values, at)));
    }
  }
}
