package gcl.particle;

import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rank's present ghosts, if it has any, and the exchanges that are planned for each new set. */
final class Ghosting {
  private final GroupCommunicator comm;
  private final Supplier<ParticleDomain> space;
  private final ParticleArrays arrays;
  private final ParticleAttribute<double[]> positions;
  private final List<GhostExchange> exchanges = new ArrayList<>();
  private @Nullable GhostSet ghosts;
  private long arrangement;

  Ghosting(
      GroupCommunicator comm,
      Supplier<ParticleDomain> space,
      ParticleArrays arrays,
      ParticleAttribute<double[]> positions) {
    this.comm = comm;
    this.space = space;
    this.arrays = arrays;
    this.positions = positions;
  }

  int count() {
    return ghosts == null ? 0 : ghosts.count();
  }

  int shift(int particle, int axis) {
    return ghosts == null ? 0 : ghosts.shift(particle, axis);
  }

  /** Returns a number that changes whenever an index may come to mean another particle. */
  long arrangement() {
    return arrangement;
  }

  /** Replaces the ghosts with those within a cutoff. Collective. */
  void find(double cutoff, List<ParticleAttribute<?>> filled) {
    Set<Column<?>> columns = new LinkedHashSet<>(List.of(positions.column()));
    filled.forEach(attribute -> columns.add(attribute.column()));
    Agreement.require(
        comm, List.of("the cutoff " + cutoff, "ghosts with " + filled, "open " + exchanges));
    Optional<String> fault = GhostSet.fault(space.get(), cutoff, arrays.owned());
    Agreement.settle(comm, fault.map(space.get()::onThisRank), IllegalArgumentException::new);
    Migration.requireNoStrays(comm, space.get(), positions.array(), arrays.owned());
    arrays.failure().run(() -> replace(cutoff, columns));
  }

  /** Plans an exchange for the present ghosts and all later ones. Collective. */
  void register(GhostExchange exchange) {
    Agreement.require(comm, List.of(exchange.toString(), ghosts == null ? "no ghosts" : "ghosts"));
    List<ParticleAttribute<?>> all = exchange.attributes();
    if (Set.copyOf(all).size() < all.size()) {
      throw new IllegalArgumentException("cannot exchange %s; name each once".formatted(all));
    }
    if (ghosts != null) {
      exchange.plan(ghosts, arrays.attributeFields());
    }
    exchanges.add(exchange);
  }

  void unregister(GhostExchange exchange) {
    exchanges.remove(exchange);
  }

  void prepareUpload(ParticleAttribute<?> attribute) {
    if (ghosts != null && attribute.equals(positions)) {
      ghosts.writeOffsets(positions.array());
    }
  }

  /** Throws if the particles are closed, or an exchange has begun and not ended. */
  void requireIdle() {
    arrays.requireOpen();
    exchanges.forEach(GhostExchange::requireEnded);
  }

  void drop() {
    requireIdle();
    exchanges.forEach(GhostExchange::unplan);
    ghosts = null;
    arrangement++;
  }

  void close() {
    exchanges.forEach(GhostExchange::requireEnded);
    List.copyOf(exchanges).forEach(GhostExchange::close);
    ghosts = null;
  }

  private void replace(double cutoff, Set<Column<?>> columns) {
    drop();
    GhostSet found = GhostSet.find(comm, space.get(), arrays, positions.array(), cutoff);
    found.fill(columns);
    found.shift(positions.array());
    ghosts = found;
    exchanges.forEach(exchange -> exchange.plan(found, arrays.attributeFields()));
  }
}
