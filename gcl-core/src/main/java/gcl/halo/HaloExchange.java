package gcl.halo;

import gcl.comm.Reduction;
import gcl.grid.DistributedField;
import gcl.grid.GridField;
import gcl.internal.exchange.BoundFields;
import gcl.internal.exchange.Exchange;
import gcl.internal.exchange.ExchangePlan;
import gcl.internal.field.GridAccess;
import gcl.internal.plan.Copy.Operator;
import gcl.internal.plan.PeerCopies;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.spi.RankLock;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Fills the ghost cells of any number of fields of one grid or mesh, with one message to each
 * neighbouring rank. This is GCL's <em>handler</em>. Plan it once; a step then allocates nothing.
 *
 * <p>Planning and exchanging are collective, and all ranks use the same form: {@link #exchange}, or
 * {@link #begin} and {@link #end}. Between those two, the fields' owned cells may be read but not
 * written, and their ghosts are off limits: a call of the library that would touch them throws
 * {@link IllegalStateException}. The same holds for the lines in which a seam makes some points
 * duplicates. {@code end} completes once every neighbour has called {@code begin}, whatever library
 * calls they make next, so several exchanges can be in flight and end in any order. When it
 * returns, no other rank is reading or writing this rank's fields.
 *
 * <p>If anything cuts a step short, such as a time-out or a boundary's function that throws, the
 * exchange refuses all further steps.
 *
 * <p>It also applies the fields' {@linkplain gcl.grid.Boundary boundaries}.
 *
 * <p>Its {@link #reverse} is an exchange too, which combines the ghosts into their owners.
 *
 * <p>For device fields the same holds in the order of their queue. See {@link gcl.grid.DeviceMode}.
 */
public final class HaloExchange implements AutoCloseable {
  private final HaloPattern pattern;
  private final GroupCommunicator comm;
  private final DistributedField[] planned;
  private final Exchange exchange;
  private final BoundFields bound;
  private final Map<Operator, HaloExchange> reverses = new EnumMap<>(Operator.class);
  private final boolean reversed;
  private final boolean needsDistinctFields;

  private final boolean boundariesFetch;

  private HaloExchange(HaloPattern pattern, ExchangePlan plan, DistributedField[] planned) {
    this.pattern = pattern;
    this.planned = planned;
    comm = pattern.communicator();
    exchange = new Exchange(plan);
    bound = exchange.fields();
    reversed = plan.kind() == ExchangePlan.Kind.REVERSE;
    needsDistinctFields = reversed || pattern.changesInPlace();
    boundariesFetch = pattern.boundariesFetch();
  }

  /** Plans the exchange of all ghosts of these fields. Collective. */
  public static HaloExchange plan(DistributedField... fields) {
    return plan(Ghosts.ALL, fields);
  }

  /**
   * Plans the exchange of some ghosts of these fields, which may differ in type, layout, halo and
   * memory. Collective: if the ranks disagree, it fails on all of them with both values.
   */
  public static HaloExchange plan(Ghosts ghosts, DistributedField... fields) {
    return plan(Collections.nCopies(fields.length, ghosts), fields.clone());
  }

  /** Plans the exchange of different ghosts for each field, in the map's order. Collective. */
  public static HaloExchange plan(SequencedMap<? extends DistributedField, Ghosts> ghosts) {
    return plan(List.copyOf(ghosts.values()), ghosts.keySet().toArray(DistributedField[]::new));
  }

  private static HaloExchange plan(List<Ghosts> ghosts, DistributedField[] fields) {
    if (fields.length == 0) {
      throw new IllegalArgumentException("an exchange has no fields; give it at least one");
    }
    return GridAccess.communicator(fields[0])
        .collective(
            "HaloExchange.plan",
            () -> {
              HaloPattern pattern = HaloPattern.agree(ghosts, List.of(fields));
              return new HaloExchange(pattern, pattern.forward(), fields);
            });
  }

  /** Fills the ghosts of the fields that this was planned with. */
  public void exchange() {
    exchange(planned);
  }

  /** Like {@link #exchange(DistributedField...)}, with no array to allocate. */
  public void exchange(GridField field) {
    try (RankLock _ = exchange.enterIdle()) {
      bind(field);
      exchange.run();
    }
  }

  /**
   * Fills the ghosts of other fields, of the planned ones' shapes and kinds of memory, in order.
   */
  public void exchange(DistributedField... fields) {
    try (RankLock _ = exchange.enterIdle()) {
      bind(fields);
      exchange.run();
    }
  }

  /** Starts {@link #exchange()} and returns, with no wait for any other rank. */
  public void begin() {
    begin(planned);
  }

  /** Like {@link #begin(DistributedField...)}, with no array to allocate. */
  public void begin(GridField field) {
    try (RankLock _ = exchange.enterIdle()) {
      bind(field);
      exchange.begin();
    }
  }

  /** Starts {@link #exchange(DistributedField...)} and returns, with no wait for any other rank. */
  public void begin(DistributedField... fields) {
    try (RankLock _ = exchange.enterIdle()) {
      bind(fields);
      exchange.begin();
    }
  }

  /**
   * Advances the exchange as far as it goes without waiting, and returns whether {@link #end} would
   * now return at once. It does not replace {@code end}.
   */
  public boolean test() {
    return exchange.test();
  }

  /** Completes the exchange that {@link #begin} started. */
  public void end() {
    exchange.end();
  }

  /**
   * Applies the planned fields' boundaries again, from the values that this rank holds and with no
   * communication. A solver that computes in a wide halo, and exchanges only every few steps, calls
   * this in the steps between. It sets the ghosts beyond the walls that an exchange sets, and all
   * points on the walls, owned or ghost.
   *
   * @throws IllegalStateException if a mirror needs cells that the exchange does not bring here
   */
  public void applyBoundaries() {
    try (RankLock _ = exchange.enterIdle()) {
      if (reversed) {
        throw new IllegalStateException(this + " sets no ghosts; use the one that it came from");
      }
      if (boundariesFetch) {
        throw new IllegalStateException(
            ("the boundaries of %s mirror cells that some rank does not hold; exchange as many"
                    + " lines on both sides, at all levels")
                .formatted(this));
      }
      bindFree("applyBoundaries");
      exchange.applyBoundaries();
    }
  }

  /**
   * Returns the exchange that runs this one backwards: each ghost that this one fills from an owner
   * is combined into that owner, and keeps its value. An owned cell takes the ghosts of its own
   * rank first and then the others' by ascending rank, so a decomposition gives the same bits on
   * every route and transport.
   *
   * <p>With {@link Reduction#SUM} it is the adjoint of this exchange, boundaries included. A ghost
   * beyond a wall is added to the cell that it mirrors or continues, and subtracted for an odd
   * boundary. A point on a wall that the boundary sets becomes 0, and so does a duplicate along a
   * seam, once it has been added to its original.
   *
   * <p>Between its {@code begin} and {@code end}, the ghosts and the owned cells that they go into
   * are off limits.
   *
   * <p>The first call for a reduction plans it, and is collective. Later calls return the same
   * exchange, which closes with this one.
   */
  public HaloExchange reverse(Reduction reduction) {
    return reverse(Operator.valueOf(reduction.name()));
  }

  /**
   * Returns the reverse exchange in which each ghost replaces its owner's value, for schemes that
   * push. It is planned and run as that of {@link #reverse}.
   *
   * @throws IllegalArgumentException on all ranks, if any value has several ghosts. With {@link
   *     Ghosts#at(int[], int[], int[])} none has, except across a fold or a pole
   */
  public HaloExchange reverseReplacing() {
    return reverse(Operator.REPLACE);
  }

  private HaloExchange reverse(Operator operator) {
    try (RankLock _ = comm.context().enter()) {
      exchange.requireUsable();
      if (reversed) {
        throw new IllegalStateException(this + " has no reverse; use the one that it came from");
      }
      HaloExchange known = reverses.get(operator);
      if (known == null || known.exchange.isClosed()) {
        known = planReverse(operator);
        reverses.put(operator, known);
      }
      return known;
    }
  }

  /**
   * Combines the planned fields' ghosts into their owners: short for {@code
   * reverse(reduction).exchange()}.
   */
  public void accumulate(Reduction reduction) {
    exchange.requireUsable();
    exchange.requireEnded();
    reverse(reduction).exchange();
  }

  /** Returns the route in use for the fields on the host. */
  public Route route() {
    return exchange.route();
  }

  /**
   * Takes this route from now on. Collective. If it cannot serve these fields, the rule's route is
   * taken and {@link #describe} says why.
   */
  public void pin(Route route) {
    comm.runCollective(
        "pin",
        () -> {
          try (RankLock _ = exchange.enterIdle()) {
            Agreement.require(comm, List.of("the route " + route));
            exchange.pin(route);
          }
        });
  }

  /**
   * Measures the routes on the planned fields, and keeps the fastest. Collective; it takes one to
   * three seconds.
   *
   * <p>It times the form of the last step, blocking or split, and changes the route only for a
   * clear gain. Device fields get the fastest mode that keeps the contract of {@link #end}, unless
   * a mode has been named. Later exchanges of the same shape on this grid reuse the result.
   *
   * <p>It fills the ghosts, leaves the owned cells unchanged and resets the counters. On a {@link
   * #reverse} it changes no cell at all.
   */
  public void tune() {
    comm.runCollective(
        "tune",
        () -> {
          try (RankLock _ = exchange.enterIdle()) {
            bindFree("tune");
            exchange.tune();
            if (!reversed) {
              exchange.repeat();
            }
            resetCounters();
          }
        });
  }

  /** Returns one line that says which route is in use, and why. */
  public String describe() {
    return exchange.describe();
  }

  /** Returns the bytes that this rank sends in a step, by the rank that gets them. */
  public SortedMap<Integer, Long> messageSizes() {
    ExchangePlan plan = exchange.plan();
    SortedMap<Integer, Long> sent = new TreeMap<>();
    for (PeerCopies copies : plan.plan().remote()) {
      if (!copies.outgoing().isEmpty()) {
        sent.put(copies.peer(), plan.bytesFrom(copies.outgoing()));
      }
    }
    return Collections.unmodifiableSortedMap(sent);
  }

  /** Returns what this rank has done since planning, or since the counters were reset. */
  public Counters counters() {
    return new Counters(exchange, messageSizes().values());
  }

  /**
   * Returns the spread of the counters' times over the ranks, and whom they wait for. Collective.
   */
  public Summary summary() {
    return comm.collective(
        "summary",
        () -> {
          exchange.requireUsable();
          return Summary.gather(comm, toString(), exchange.times());
        });
  }

  /** Sets the counters to zero. */
  public void resetCounters() {
    exchange.resetCounters();
  }

  /**
   * Frees the buffers before the grid closes, with no wait for other ranks.
   *
   * @throws IllegalStateException if the exchange has begun and not ended
   */
  @Override
  public void close() {
    try (RankLock _ = comm.context().enter()) {
      exchange.requireEnded();
      reverses.values().forEach(reverse -> reverse.exchange.requireEnded());
      reverses.values().forEach(HaloExchange::close);
      exchange.close();
    }
  }

  @Override
  public String toString() {
    return exchange.toString();
  }

  private HaloExchange planReverse(Operator operator) {
    return comm.collective(
        "reverse",
        () -> new HaloExchange(pattern, ReversePlanning.plan(pattern, operator), planned));
  }

  private void bindFree(String call) {
    for (int place = 0; place < pattern.fields().size(); place++) {
      pattern.fields().get(place).requireFree(call);
    }
    bind(planned);
  }

  private void bind(GridField field) {
    requireCount(1);
    bind(0, field);
  }

  private void bind(int n, DistributedField field) {
    if (field instanceof GridField one && planned[n] instanceof GridField) {
      bound.bind(n, GridAccess.storage(one));
    } else {
      List<? extends GridField> parts = GridAccess.parts(field);
      for (int block = 0; block < parts.size(); block++) {
        bound.bind(block * planned.length + n, GridAccess.storage(parts.get(block)));
      }
    }
  }

  private void bind(DistributedField[] fields) {
    requireCount(fields.length);
    for (int n = 0; n < fields.length; n++) {
      bind(n, fields[n]);
    }
    if (pattern.sources() instanceof Partners partners) {
      partners.requireAlike(fields);
    }
    if (needsDistinctFields) {
      bound.requireDistinct();
    }
  }

  private void requireCount(int count) {
    if (count != planned.length) {
      throw new IllegalArgumentException(
          "%s was planned for %d fields but got %d; pass as many, in the same order"
              .formatted(this, planned.length, count));
    }
  }
}
