package gcl.particle;

import gcl.comm.Request;
import gcl.comm.Span;
import gcl.internal.os.Bytes;
import gcl.internal.plan.PeerIndices;
import gcl.internal.runtime.GroupCommunicator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The ghosts that one search found: whose images they are, and how each is shifted. */
final class GhostSet {
  private final ParticleDomain space;
  private final ParticleTransfer transfer;
  private final int first;
  private final int[] shifts;
  private final List<PeerIndices> listings;

  /** The indices of the ghosts that are periodic images. */
  private final int[] shifted;

  private GhostSet(ParticleDomain space, ParticleTransfer transfer, int first, int[] shifts) {
    this.space = space;
    this.transfer = transfer;
    this.first = first;
    this.shifts = shifts;
    this.listings = listingsOf(transfer, first);
    this.shifted =
        IntStream.range(first, first + count()).filter(n -> shifts[n - first] != 0).toArray();
  }

  /**
   * Finds the ghosts, and makes rows of zeros after the owned particles for them and then for their
   * {@linkplain #writeOffsets offsets}. Collective.
   */
  static GhostSet find(
      GroupCommunicator comm,
      ParticleDomain space,
      ParticleArrays arrays,
      double[] positions,
      double cutoff) {
    var search = new GhostSearch(space, cutoff, positions, arrays.owned());
    ParticleTransfer transfer = ParticleTransfer.announce(comm, space, search.particles());
    arrays.requireRoom(transfer.arrivals());
    List<Request> sends = new ArrayList<>();
    for (int n = 0; n < transfer.peers().length; n++) {
      transfer.send(n, Span.of(search.shifts(transfer.peers()[n])), sends);
    }
    var shifts = new Column<>(Column.INTS, 1, (int) transfer.arrivals());
    transfer.receive(shifts, 0);
    comm.awaitAll(sends);
    var ghosts = new GhostSet(space, transfer, arrays.owned(), shifts.array());
    arrays.clearAfterOwned(transfer.arrivals() + ghosts.shifted.length);
    return ghosts;
  }

  /** Says what is wrong with a cutoff for a rank that owns so many particles, if anything. */
  static Optional<String> fault(ParticleDomain space, double cutoff, int owned) {
    if (!(cutoff >= 0) || Double.isInfinite(cutoff)) {
      return Optional.of("the cutoff is %s; give a finite one of 0 or more".formatted(cutoff));
    }
    double images = owned;
    for (int axis = 0; axis < space.dimensions(); axis++) {
      Slabs slabs = space.along(axis);
      double periods = slabs.isPeriodic() ? cutoff / slabs.length() : 0;
      if (periods > GhostSearch.MOST_PERIODS) {
        return Optional.of(
            "the cutoff %s is over %d times the box's length in %s, %s; give both in one unit"
                .formatted(cutoff, GhostSearch.MOST_PERIODS, slabs.axis(), slabs.length()));
      }
      images *= 1 + 2 * periods;
    }
    return images * space.dimensions() > Bytes.LONGEST_ARRAY
        ? Optional.of(
            "the cutoff %s gives %d particles more images than an array holds; shorten it"
                .formatted(cutoff, owned))
        : Optional.empty();
  }

  int count() {
    return shifts.length;
  }

  /** Returns by how many box lengths along an axis a particle is shifted. */
  int shift(int particle, int axis) {
    return particle < first ? 0 : GhostSearch.shiftAlong(axis, shifts[particle - first]);
  }

  /** Gives the new ghosts their owners' values, in plain messages that need no plan. Collective. */
  void fill(Collection<Column<?>> columns) {
    List<Request> sends = new ArrayList<>();
    columns.forEach(column -> transfer.send(column, sends));
    columns.forEach(column -> transfer.receive(column, first));
    transfer.comm().awaitAll(sends);
  }

  /** Returns which owned particle goes to which ghost. */
  List<PeerIndices> listings() {
    return listings;
  }

  /** Turns the ghosts' positions, fresh from their owners, into those of the images. */
  void shift(double[] positions) {
    int axes = space.dimensions();
    for (int ghost : shifted) {
      for (int axis = 0; axis < axes; axis++) {
        int at = ghost * axes + axis;
        positions[at] = space.along(axis).image(positions[at], shift(ghost, axis));
      }
    }
  }

  /**
   * Writes each image's offset from its owner in a row of its own after the ghosts. That lets a
   * device shift the images with no kernel made for it: see {@link #offsetListings}.
   */
  void writeOffsets(double[] positions) {
    int axes = space.dimensions();
    for (int n = 0; n < shifted.length; n++) {
      for (int axis = 0; axis < axes; axis++) {
        positions[(first + count() + n) * axes + axis] =
            space.along(axis).image(0, shift(shifted[n], axis));
      }
    }
  }

  /**
   * Returns lists by which the offsets are ghosts of the images, so that summing back adds them.
   */
  List<PeerIndices> offsetListings() {
    int[] offsets = IntStream.range(first + count(), first + count() + shifted.length).toArray();
    return List.of(new PeerIndices(space.rank(), shifted, offsets));
  }

  private static List<PeerIndices> listingsOf(ParticleTransfer transfer, int first) {
    List<PeerIndices> listings = new ArrayList<>();
    int row = first;
    for (int n = 0; n < transfer.peers().length; n++) {
      int[] rows = IntStream.range(row, row + transfer.incoming()[n]).toArray();
      listings.add(new PeerIndices(transfer.peers()[n], transfer.outgoing()[n], rows));
      row += rows.length;
    }
    return listings;
  }
}
