package gcl.particle;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.ProcessGrid;
import gcl.group.Agreement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's particles in a box that the ranks share: those that it owns, numbered from 0, and then
 * its ghosts. Each {@link Attribute} is a plain array with values for both.
 *
 * <p>A solver moves its particles by writing their positions. Every few steps it calls {@link
 * #migrate} and {@link #findGhosts}; in between, a {@link ParticleExchange} keeps the same ghosts
 * up to date. A call that changes which particles are owned, or their order, drops the ghosts.
 */
public final class Particles implements AutoCloseable {
  private final Communicator communicator;

  /** Keeps the library's messages apart from the solver's. */
  private final Communicator wire;

  private final Space space;
  private final Store store;
  private final Attribute<double[]> positions;
  private @Nullable GhostSet ghosts;

  Particles(Communicator communicator, Space space) {
    this.communicator = communicator;
    this.wire = communicator.duplicate();
    this.space = space;
    this.store = new Store(space.rank());
    this.positions =
        new Attribute<>(store, "position", store.column(Column.DOUBLES, space.dimensions()));
  }

  /** Starts describing a box of one axis. */
  public static ParticleSpec in(double lengthX) {
    return new ParticleSpec(lengthX);
  }

  /** Starts describing a box of two axes. */
  public static ParticleSpec in(double lengthX, double lengthY) {
    return new ParticleSpec(lengthX, lengthY);
  }

  /** Starts describing a box of three axes. */
  public static ParticleSpec in(double lengthX, double lengthY, double lengthZ) {
    return new ParticleSpec(lengthX, lengthY, lengthZ);
  }

  /** Returns the ranks that share the box. */
  public Communicator communicator() {
    return communicator;
  }

  /** Returns the number of ranks along each axis. */
  public ProcessGrid processGrid() {
    return space.grid();
  }

  /** Returns the length of the whole box. */
  public double length(Axis axis) {
    return space.along(space.indexOf(axis)).length();
  }

  /** Returns where this rank's subdomain begins. */
  public double begin(Axis axis) {
    int n = space.indexOf(axis);
    return space.along(n).begin(space.ownSlab(n));
  }

  /** Returns where this rank's subdomain ends. That place is the next rank's, if there is one. */
  public double end(Axis axis) {
    int n = space.indexOf(axis);
    return space.along(n).end(space.ownSlab(n));
  }

  /** Returns the rank to which {@link #migrate} gives a particle at this position. */
  public int owner(double... position) {
    if (position.length != space.dimensions()) {
      throw new IllegalArgumentException(
          "the box has %d axes but the position has %d; give a coordinate for each"
              .formatted(space.dimensions(), position.length));
    }
    if (!space.admits(position, 0)) {
      throw new IllegalArgumentException("no rank owns a particle at " + space.fault(position, 0));
    }
    return space.wrap(position.clone(), 0);
  }

  /** Returns whether this rank is a position's {@link #owner}. */
  public boolean owns(double... position) {
    return owner(position) == space.rank();
  }

  /** Returns the positions, which have a component for each axis of the box. */
  public Attribute<double[]> positions() {
    return positions;
  }

  /** Gives every particle this many {@code double} values, at first 0. Collective. */
  public Attribute<double[]> doubles(String name, int components) {
    return attribute(name, Column.DOUBLES, components);
  }

  /** Gives every particle this many {@code float} values, at first 0. Collective. */
  public Attribute<float[]> floats(String name, int components) {
    return attribute(name, Column.FLOATS, components);
  }

  /** Gives every particle this many {@code long} values, at first 0. Collective. */
  public Attribute<long[]> longs(String name, int components) {
    return attribute(name, Column.LONGS, components);
  }

  /** Gives every particle this many {@code int} values, at first 0. Collective. */
  public Attribute<int[]> ints(String name, int components) {
    return attribute(name, Column.INTS, components);
  }

  /** Gives every particle this many {@code short} values, at first 0. Collective. */
  public Attribute<short[]> shorts(String name, int components) {
    return attribute(name, Column.SHORTS, components);
  }

  /** Gives every particle this many {@code byte} values, at first 0. Collective. */
  public Attribute<byte[]> bytes(String name, int components) {
    return attribute(name, Column.BYTES, components);
  }

  /** Returns the number of particles that this rank owns. */
  public int owned() {
    return store.owned();
  }

  /** Returns the number of its ghosts. */
  public int ghosts() {
    return ghosts == null ? 0 : ghosts.count();
  }

  /** Returns the number of both. */
  public int size() {
    return owned() + ghosts();
  }

  /** Returns the number of particles that all ranks own. Collective. */
  public long globalCount() {
    store.requireOpen();
    return wire.allReduce((long) owned(), Reduction.SUM);
  }

  /** Returns by how many box lengths a ghost lies from its owner, or 0 for an owned particle. */
  public int shift(int particle, Axis axis) {
    int along = space.indexOf(axis);
    Objects.checkIndex(particle, size());
    return ghosts == null ? 0 : ghosts.shift(particle, along);
  }

  /**
   * Adds owned particles whose values are all 0, and returns the first one's index. They may be put
   * anywhere in the box, for {@link #migrate} to deliver. This is not collective.
   */
  public int add(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("cannot add %d particles; use removeIf".formatted(count));
    }
    dropGhosts();
    return store.append(count);
  }

  /**
   * Removes the owned particles whose indices pass a test, and returns their number. The others
   * keep their order, and none moves until all are tested. This is not collective.
   */
  public int removeIf(IntPredicate test) {
    int[] doomed = IntStream.range(0, owned()).filter(test).toArray();
    dropGhosts();
    store.remove(doomed);
    return doomed.length;
  }

  /**
   * Gives the owned particle {@code order[n]} the index {@code n}, in all attributes. This is not
   * collective.
   */
  public void reorder(int[] order) {
    store.requireOpen();
    int[] fixed = order.clone(); // it may be an attribute's own array
    store.requirePermutation(fixed);
    dropGhosts();
    store.columns().forEach(column -> column.reorder(fixed));
  }

  /**
   * Wraps positions into the box, and hands each particle with all its attributes to its owner,
   * however far away. Those that stay keep their order, and arrivals follow by the rank that they
   * come from. Collective.
   *
   * @throws IllegalArgumentException on all ranks, with nothing changed, if a position is not
   *     finite or lies outside a bounded box
   */
  public void migrate() {
    int[] strays = Migration.strays(wire, space, positions.array(), owned());
    dropGhosts();
    Migration.run(wire, space, store, positions.array(), strays);
  }

  /**
   * Makes a ghost of every particle or periodic image that is not owned here, and is no further
   * from this rank's subdomain than the cutoff along any axis. Collective.
   *
   * @param filled the attributes that ghosts get besides their positions; their others are 0
   * @throws IllegalStateException on all ranks, if a particle has yet to {@link #migrate}
   */
  public void findGhosts(double cutoff, Attribute<?>... filled) {
    Set<Column<?>> columns = new LinkedHashSet<>(List.of(positions.column()));
    columns.addAll(columnsOf(filled));
    Agreement.require(wire, List.of("the cutoff " + cutoff, "ghosts with " + List.of(filled)));
    Verdict.share(wire, GhostSet.fault(space, cutoff, owned()), IllegalArgumentException::new);
    double[] at = positions.array();
    Optional<String> stray =
        IntStream.of(Migration.strays(wire, space, at, owned()))
            .mapToObj(
                n ->
                    "particle %d at %s is outside its rank's subdomain; call migrate() first"
                        .formatted(n, space.format(at, n)))
            .findFirst();
    Verdict.share(wire, stray, IllegalStateException::new);
    dropGhosts();
    GhostSet found = GhostSet.find(wire, space, store, at, cutoff);
    found.fill(columns);
    found.shift(positions.array());
    ghosts = found;
  }

  /**
   * Returns an exchange of these attributes between owners and ghosts. Make it once: it serves the
   * ghosts of every later {@link #findGhosts}.
   */
  public ParticleExchange exchange(Attribute<?>... attributes) {
    return new ParticleExchange(this, columnsOf(attributes));
  }

  /** Frees the particles and their exchanges, with no wait for other ranks. */
  @Override
  public void close() {
    ghosts = null;
    store.close();
    wire.close();
  }

  @Override
  public String toString() {
    return "particles in " + space;
  }

  GhostSet currentGhosts() {
    store.requireOpen();
    if (ghosts == null) {
      throw new IllegalStateException(
          "rank %d has no ghosts; call findGhosts after add, removeIf, reorder or migrate"
              .formatted(space.rank()));
    }
    return ghosts;
  }

  private <A> Attribute<A> attribute(String name, Column.Kind<A> kind, int components) {
    store.requireOpen();
    Agreement.require(
        wire, List.of("an attribute \"%s\" of %d x %s".formatted(name, components, kind.type())));
    if (components < 1) {
      throw new IllegalArgumentException(
          "attribute \"%s\" cannot have %d components; give 1 or more".formatted(name, components));
    }
    return new Attribute<>(store, name, store.column(kind, components));
  }

  private List<Column<?>> columnsOf(Attribute<?>[] attributes) {
    store.requireOpen();
    List<Column<?>> columns = new ArrayList<>();
    for (Attribute<?> attribute : attributes) {
      if (attribute.store() != store) {
        throw new IllegalArgumentException(
            "rank %d: %s belongs to other particles; pass one that these have made"
                .formatted(space.rank(), attribute));
      }
      columns.add(attribute.column());
    }
    return columns;
  }

  private void dropGhosts() {
    store.requireOpen();
    ghosts = null;
  }
}
