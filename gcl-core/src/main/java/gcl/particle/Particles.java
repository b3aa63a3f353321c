package gcl.particle;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.geometry.ProcessGrid;
import gcl.geometry.Split;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.spi.RankLock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One rank's particles in a box that the ranks share: those that it owns, numbered from 0, and then
 * its ghosts. Each {@link ParticleAttribute} is a plain array with values for both.
 *
 * <p>A solver moves its particles by writing their positions. Every few steps it calls {@link
 * #migrate} and {@link #findGhosts}; in between, a {@link ParticleExchange} keeps the same ghosts
 * up to date. A call that changes which particles are owned, or their order, drops the ghosts.
 */
public final class Particles implements AutoCloseable {
  private final GroupCommunicator communicator;

  /** Keeps the library's messages apart from the solver's. */
  private final GroupCommunicator privateComm;

  private final ParticleSpec spec;
  private ParticleDomain space;
  private final ParticleArrays arrays;
  private final ParticleAttribute<double[]> positions;
  private final Ghosting ghosting;
  private final List<ParticleAttribute<?>> attributes = new ArrayList<>();

  Particles(GroupCommunicator communicator, ParticleSpec spec, ParticleDomain space) {
    this.spec = spec;
    this.communicator = communicator;
    this.privateComm = communicator.duplicate();
    this.space = space;
    this.arrays = new ParticleArrays(privateComm);
    this.positions =
        new ParticleAttribute<>(
            this, "position", arrays.column(Column.DOUBLES, space.dimensions()));
    this.ghosting = new Ghosting(privateComm, () -> this.space, arrays, positions);
    attributes.add(positions);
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

  /** Returns the lower bound of this rank's subdomain, inclusive. */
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

  /** Returns the positions, which have a component for each axis of the box. */
  public ParticleAttribute<double[]> positions() {
    return positions;
  }

  /** Returns all attributes, oldest first, of which the first is the {@link #positions}. */
  public List<ParticleAttribute<?>> attributes() {
    return List.copyOf(attributes);
  }

  /**
   * Copies the owned particles to fields of a grid with one axis, which lists them rank after rank.
   * Collective.
   *
   * @throws IllegalArgumentException if no rank has any, or all have more than 2<sup>30</sup>
   */
  public ParticleSnapshot snapshot() {
    requireSome();
    int[] counts = communicator.allGather(owned());
    Grid line = Grid.of(Split.of(counts).cells()).split(Axis.X, counts).open(communicator);
    return new ParticleSnapshot(this, line::field, line::close);
  }

  /**
   * Copies the owned particles to fields of a mesh, whose ids an attribute gives. Files and gathers
   * then list them by ascending id, on any number of ranks. Collective.
   *
   * @throws IllegalArgumentException if no rank has any, or two have the same id
   */
  public ParticleSnapshot snapshot(ParticleAttribute<long[]> id) {
    requireOwn(id);
    if (id.components() > 1) {
      throw new IllegalArgumentException(id + " cannot give ids; use one with a single component");
    }
    requireSome();
    Mesh mesh = Mesh.open(communicator, Arrays.copyOf(id.array(), owned()), new long[0]);
    return new ParticleSnapshot(this, mesh::field, mesh::close);
  }

  /** Gives every particle this many {@code double} values, at first 0. Collective. */
  public ParticleAttribute<double[]> doubles(String name, int components) {
    return attribute(name, Column.DOUBLES, components);
  }

  /** Gives every particle this many {@code float} values, at first 0. Collective. */
  public ParticleAttribute<float[]> floats(String name, int components) {
    return attribute(name, Column.FLOATS, components);
  }

  /** Gives every particle this many {@code long} values, at first 0. Collective. */
  public ParticleAttribute<long[]> longs(String name, int components) {
    return attribute(name, Column.LONGS, components);
  }

  /** Gives every particle this many {@code int} values, at first 0. Collective. */
  public ParticleAttribute<int[]> ints(String name, int components) {
    return attribute(name, Column.INTS, components);
  }

  /** Gives every particle this many {@code short} values, at first 0. Collective. */
  public ParticleAttribute<short[]> shorts(String name, int components) {
    return attribute(name, Column.SHORTS, components);
  }

  /** Gives every particle this many {@code byte} values, at first 0. Collective. */
  public ParticleAttribute<byte[]> bytes(String name, int components) {
    return attribute(name, Column.BYTES, components);
  }

  /** Returns the number of particles that this rank owns. */
  public int owned() {
    return arrays.owned();
  }

  /**
   * Returns the number of its ghosts, which is 0 until the next {@link #findGhosts} once they are
   * dropped.
   */
  public int ghosts() {
    return ghosting.count();
  }

  /** Returns the number of owned particles plus ghosts. */
  public int size() {
    return owned() + ghosts();
  }

  /** Returns the number of particles that all ranks own. Collective. */
  public long globalCount() {
    return collective("globalCount", () -> privateComm.allReduce((long) owned(), Reduction.SUM));
  }

  /**
   * Returns the index along an axis of an owned particle's cell, in the grid that the box is {@link
   * ParticleSpec#like}. This rank owns that cell, which a solver's own {@code floor(x / dx)} can
   * miss by rounding. The cell does not depend on the number of ranks.
   *
   * @throws IllegalStateException if the particle has yet to {@link #migrate}, or there is no grid
   */
  public int cell(int particle, Axis axis) {
    return space.cell(
        positions.array(), Objects.checkIndex(particle, owned()), space.indexOf(axis));
  }

  /** Returns by how many box lengths a ghost lies from its owner, or 0 for an owned particle. */
  public int shift(int particle, Axis axis) {
    int along = space.indexOf(axis);
    Objects.checkIndex(particle, size());
    return ghosting.shift(particle, along);
  }

  /**
   * Adds owned particles whose values are all 0, and returns the first one's index. They may be put
   * anywhere in the box, for {@link #migrate} to deliver. This is not collective.
   */
  public int add(int count) {
    try (RankLock _ = arrays.enter()) {
      if (count < 0) {
        throw new IllegalArgumentException(
            "cannot add %d particles; use removeIf".formatted(count));
      }
      arrays.requireRoom(count);
      int first = owned();
      change(() -> arrays.append(count));
      return first;
    }
  }

  /**
   * Removes the owned particles whose indices pass a test, and returns their number. The others
   * keep their order, and none moves until all are tested. This is not collective.
   */
  public int removeIf(IntPredicate test) {
    try (RankLock _ = arrays.enter()) {
      int[] removed = IntStream.range(0, owned()).filter(test).toArray();
      change(() -> arrays.remove(removed));
      return removed.length;
    }
  }

  /**
   * Gives the owned particle {@code order[n]} the index {@code n}, in all attributes. This is not
   * collective.
   */
  public void reorder(int[] order) {
    try (RankLock _ = arrays.enter()) {
      arrays.requireOpen();
      int[] fixed = order.clone(); // it may be an attribute's own array
      arrays.requirePermutation(fixed);
      change(() -> arrays.columns().forEach(column -> column.reorder(fixed)));
    }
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
    arrays.requireOpen();
    privateComm.runCollective(
        "migrate",
        () -> {
          ghosting.requireIdle();
          int[] strays = Migration.strays(privateComm, space, positions.array(), owned());
          change(() -> Migration.run(privateComm, space, arrays, positions.array(), strays));
        });
  }

  /**
   * Takes the subdomains of another grid whose cells fill the box, such as a rebalanced one, and
   * then does what {@link #migrate} does. Collective.
   */
  public void migrateTo(Decomposition cells) {
    arrays.requireOpen();
    privateComm.runCollective(
        "migrateTo",
        () -> {
          ghosting.requireIdle();
          ParticleDomain next = spec.like(cells).agree(privateComm);
          int[] strays = Migration.strays(privateComm, next, positions.array(), owned());
          change(
              () -> {
                space = next;
                Migration.run(privateComm, next, arrays, positions.array(), strays);
              });
        });
  }

  /**
   * Makes a ghost of every particle or periodic image that is not owned here, and is no further
   * from this rank's subdomain than the cutoff along any axis. Collective.
   *
   * @param only the attributes that ghosts get besides their positions; their others are 0. With
   *     none given, ghosts get all attributes
   * @throws IllegalStateException on all ranks, if a particle has yet to {@link #migrate}
   */
  public void findGhosts(double cutoff, ParticleAttribute<?>... only) {
    arrays.requireOpen();
    privateComm.runCollective(
        "findGhosts",
        () -> {
          ghosting.requireIdle();
          List<ParticleAttribute<?>> filled = only.length == 0 ? attributes : List.of(only);
          filled.forEach(this::requireOwn);
          ghosting.find(cutoff, filled);
        });
  }

  /**
   * Frees the particles and their exchanges, with no wait for other ranks.
   *
   * @throws IllegalStateException if an exchange has begun and not ended
   */
  @Override
  public void close() {
    try (RankLock _ = arrays.enter()) {
      ghosting.close();
      arrays.close();
      privateComm.close();
    }
  }

  @Override
  public String toString() {
    return "particles in " + space;
  }

  ParticleArrays arrays() {
    return arrays;
  }

  Ghosting ghosting() {
    return ghosting;
  }

  ParticleExchange plan(List<ParticleAttribute<?>> onHost, List<DeviceAttribute> onDevice) {
    return collective(
        "ParticleExchange.plan",
        () -> {
          var exchange = new GhostExchange(this, onHost, onDevice);
          exchange.attributes().forEach(this::requireOwn);
          ghosting.register(exchange);
          return new ParticleExchange(exchange, null);
        });
  }

  private <A> ParticleAttribute<A> attribute(String name, Column.Kind<A> kind, int components) {
    return collective(
        "the making of an attribute",
        () -> {
          Agreement.require(
              privateComm,
              List.of("an attribute \"%s\" of %d x %s".formatted(name, components, kind.type())));
          if (components < 1) {
            throw new IllegalArgumentException(
                "attribute \"%s\" cannot have %d components; give 1 or more"
                    .formatted(name, components));
          }
          if (attributes.stream().anyMatch(each -> each.name().equals(name))) {
            throw new IllegalArgumentException(
                "the particles already have an attribute \"%s\"; choose another name"
                    .formatted(name));
          }
          var attribute = new ParticleAttribute<>(this, name, arrays.column(kind, components));
          attributes.add(attribute);
          return attribute;
        });
  }

  private <T> T collective(String call, Supplier<T> body) {
    arrays.requireOpen();
    return privateComm.collective(call, body);
  }

  /** Drops the ghosts, and then changes the owned particles. */
  private void change(Runnable change) {
    ghosting.requireIdle();
    arrays
        .failure()
        .run(
            () -> {
              ghosting.drop();
              change.run();
            });
  }

  private void requireSome() {
    if (globalCount() == 0) {
      throw new IllegalArgumentException(
          "there are no particles to take a snapshot of; ask globalCount() first");
    }
  }

  private void requireOwn(ParticleAttribute<?> attribute) {
    if (!attribute.particles().equals(this)) {
      throw new IllegalArgumentException(
          "rank %d: %s belongs to other particles; pass attributes of one set of particles"
              .formatted(space.rank(), attribute));
    }
  }
}
