package gcl.particle;

import gcl.comm.Communicator;
import gcl.comm.Request;
import gcl.comm.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The ghosts that one search found: whose images they are, and how each is shifted. */
final class GhostSet {
  private final Space space;
  private final Shipment shipment;
  private final int first;
  private final int count;
  private final int[] shifts;

  private GhostSet(Space space, Shipment shipment, int first, int[] shifts) {
    this.space = space;
    this.shipment = shipment;
    this.first = first;
    this.count = shifts.length;
    this.shifts = shifts;
  }

  /** Finds the ghosts, and makes rows of zeros for them after the owned particles. Collective. */
  static GhostSet find(
      Communicator comm, Space space, Store store, double[] positions, double cutoff) {
    var search = new GhostSearch(space, cutoff, positions, store.owned());
    Shipment shipment = Shipment.announce(comm, space, search.particles());
    store.clearAfterOwned(shipment.arrivals());
    List<Request> sends = new ArrayList<>();
    for (int n = 0; n < shipment.peers().length; n++) {
      shipment.send(n, Span.of(search.shifts(shipment.peers()[n])), sends);
    }
    var shifts = new Column<>(Column.INTS, 1, (int) shipment.arrivals());
    shipment.receive(shifts, 0);
    comm.awaitAll(sends);
    return new GhostSet(space, shipment, store.owned(), shifts.array());
  }

  /** Says what is wrong with a cutoff for a rank that owns so many particles, if anything. */
  static Optional<String> fault(Space space, double cutoff, int owned) {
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
    return images * space.dimensions() > Column.MOST_VALUES
        ? Optional.of(
            "the cutoff %s gives %d particles more images than an array holds; shorten it"
                .formatted(cutoff, owned))
        : Optional.empty();
  }

  Shipment shipment() {
    return shipment;
  }

  int first() {
    return first;
  }

  int count() {
    return count;
  }

  /** Returns by how many box lengths along an axis a particle is shifted. */
  int shift(int particle, int axis) {
    return particle < first ? 0 : GhostSearch.shiftAlong(axis, shifts[particle - first]);
  }

  /** Gives the new ghosts their owners' values, in plain messages that need no plan. Collective. */
  void fill(Collection<Column<?>> columns) {
    List<Request> sends = new ArrayList<>();
    columns.forEach(column -> shipment.send(column, sends));
    columns.forEach(column -> shipment.receive(column, first));
    shipment.comm().awaitAll(sends);
  }

  /** Turns the ghosts' positions, fresh from their owners, into those of the images. */
  void shift(double[] positions) {
    int axes = space.dimensions();
    for (int n = 0; n < count; n++) {
      for (int axis = 0; shifts[n] != 0 && axis < axes; axis++) {
        int at = (first + n) * axes + axis;
        positions[at] =
            space.along(axis).image(positions[at], GhostSearch.shiftAlong(axis, shifts[n]));
      }
    }
  }
}
