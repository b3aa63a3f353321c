package gcl.particle;

import gcl.comm.Request;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Hands the particles that have left a rank's subdomain straight to their owners. */
final class Migration {
  private Migration() {}

  /**
   * Returns the owned particles that lie outside this rank's subdomain. Collective.
   *
   * @throws IllegalArgumentException on all ranks, if any has one that no rank can own
   */
  static int[] strays(GroupCommunicator comm, ParticleDomain space, double[] positions, int owned) {
    var outside = IntStream.builder();
    for (int n = 0; n < owned; n++) {
      if (!space.holds(positions, n)) {
        outside.add(n);
      }
    }
    int[] strays = outside.build().toArray();
    Optional<String> fault =
        IntStream.of(strays)
            .filter(n -> !space.admits(positions, n))
            .mapToObj(n -> "particle %d is at %s".formatted(n, space.fault(positions, n)))
            .findFirst();
    Agreement.settle(comm, fault.map(space::onThisRank), IllegalArgumentException::new);
    return strays;
  }

  /** Throws on all ranks unless every particle is with its owner. Collective. */
  static void requireNoStrays(
      GroupCommunicator comm, ParticleDomain space, double[] positions, int owned) {
    Optional<String> stray =
        IntStream.of(strays(comm, space, positions, owned))
            .mapToObj(n -> space.stray(positions, n))
            .findFirst();
    Agreement.settle(comm, stray.map(space::onThisRank), IllegalStateException::new);
  }

  /** Wraps the strays into the box, and sends off those that are another rank's. Collective. */
  static void run(
      GroupCommunicator comm,
      ParticleDomain space,
      ParticleArrays arrays,
      double[] positions,
      int[] strays) {
    var leaving = IntStream.builder();
    Map<Integer, IntStream.Builder> byOwner = new HashMap<>();
    for (int n : strays) {
      int owner = space.wrap(positions, n);
      if (owner != space.rank()) {
        leaving.add(n);
        byOwner.computeIfAbsent(owner, _ -> IntStream.builder()).add(n);
      }
    }
    ParticleTransfer transfer = ParticleTransfer.announce(comm, space, byOwner);
    List<Request> sends = new ArrayList<>();
    arrays.columns().forEach(column -> transfer.send(column, sends));
    arrays.remove(leaving.build().toArray());
    int first = arrays.append(transfer.arrivals());
    arrays.columns().forEach(column -> transfer.receive(column, first));
    comm.awaitAll(sends);
  }
}
