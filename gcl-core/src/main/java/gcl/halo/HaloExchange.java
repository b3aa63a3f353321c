package gcl.halo;

import gcl.comm.Reduction;
import gcl.grid.GridField;
import gcl.inside.Inside;
import gcl.internal.exchange.BoundFields;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridState;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.Collective;
import gcl.internal.runtime.Group;
import gcl.internal.runtime.RankContext;
import gcl.internal.transport.RankLock;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * Fills the ghost cells of any number of fields of one grid or mesh, with one message to each
 * neighbouring rank. This is GCL's <em>handler</em>. Plan it once; a step then allocates nothing.
 *
 * <p>Planning and exchanging are collective, and all ranks use the same form: {@link #exchange}, or
 * {@link #begin} and {@link #end}. Between those two, the fields' owned cells may be read but not
 * written, and their ghosts are off limits: a call of the library that would touch them throws
 * {@link IllegalStateException}. {@code end} completes once every neighbour has called {@code
 * begin}, whatever library calls they make next, so several exchanges can be in flight and end in
 * any order. When it returns, no other rank is reading or writing this rank's fields.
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
  private final ExchangePlan exchangePlan;
  private final GridState gridState;
  private final RankContext self;
  private final GridField[] planned;
  private final BoundFields binding;
  private final Engine engine;
  private final Map<Reduction, HaloExchange> reverses = new EnumMap<>(Reduction.class);
  private final boolean reversed;
  private final boolean needsDistinctFields;
  private final boolean boundariesFetch;
  private boolean closed;

  private HaloExchange(ExchangePlan exchangePlan, GridField[] planned, boolean reversed) {
    this.exchangePlan = exchangePlan;
    this.planned = planned;
    this.reversed = reversed;
    gridState = exchangePlan.gridState();
    self = group().self();
    binding =
        new BoundFields(
            exchangePlan.fields(), exchangePlan.holds(planned.length, toString(), reversed));
    needsDistinctFields =
        reversed
            || binding.signatures().stream().anyMatch(signature -> !signature.walls().isEmpty());
    boundariesFetch =
        exchangePlan.needs().stream()
            .anyMatch(need -> BoundaryPlan.fetches(gridState.decomposition(), need));
    engine = new Engine(exchangePlan, binding, toString());
    Inspection.of(exchangePlan, planned.length, reversed).ifPresent(engine.flight()::inspectWith);
    gridState.own(this, this::close);
  }

  /** Plans the exchange of all ghosts of these fields. Collective. */
  public static HaloExchange plan(GridField... fields) {
    return plan(Ghosts.ALL, fields);
  }

  /**
   * Plans the exchange of some ghosts of these fields, which may differ in type, layout, halo and
   * memory. Collective: if the ranks disagree, it fails on all of them with both values.
   */
  public static HaloExchange plan(Ghosts ghosts, GridField... fields) {
    List<FieldStorage> storages = Stream.of(fields).map(Inside::storage).toList();
    if (storages.isEmpty()) {
      throw new IllegalArgumentException("an exchange has no fields; give it at least one");
    }
    return Collective.call(
        storages.getFirst().gridState().communicator(),
        "HaloExchange.plan",
        () -> new HaloExchange(ExchangePlan.agree(ghosts, storages), fields.clone(), false));
  }

  /** Fills the ghosts of the fields that this was planned with. */
  public void exchange() {
    exchange(planned);
  }

  /** Like {@link #exchange(GridField...)}, with no array to allocate. */
  public void exchange(GridField field) {
    try (RankLock _ = self.enter()) {
      bind(field);
      engine.run();
    }
  }

  /**
   * Fills the ghosts of other fields, of the planned ones' shapes and kinds of memory, in order.
   */
  public void exchange(GridField... fields) {
    try (RankLock _ = self.enter()) {
      bind(fields);
      engine.run();
    }
  }

  /** Starts {@link #exchange()} and returns, with no wait for any other rank. */
  public void begin() {
    begin(planned);
  }

  /** Like {@link #begin(GridField...)}, with no array to allocate. */
  public void begin(GridField field) {
    try (RankLock _ = self.enter()) {
      bind(field);
      engine.begin();
    }
  }

  /** Starts {@link #exchange(GridField...)} and returns, with no wait for any other rank. */
  public void begin(GridField... fields) {
    try (RankLock _ = self.enter()) {
      bind(fields);
      engine.begin();
    }
  }

  /**
   * Advances the exchange as far as it goes without waiting, and returns whether {@link #end} would
   * now return at once. It does not replace {@code end}.
   */
  public boolean test() {
    try (RankLock _ = self.enter()) {
      requireUsable();
      return engine.flight().test();
    }
  }

  /** Completes the exchange that {@link #begin} started. */
  public void end() {
    try (RankLock _ = self.enter()) {
      if (engine.flight().isOpen()) {
        group(); // If the rank has failed, the wait throws and lets go of the fields.
      } else {
        requireUsable();
      }
      engine.end();
    }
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
    try (RankLock _ = self.enter()) {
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
      engine.applyBoundaries();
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
   * boundary. A point on a wall that the boundary sets becomes 0.
   *
   * <p>Between its {@code begin} and {@code end}, the ghosts and the owned cells that they go into
   * are off limits.
   *
   * <p>The first call for a reduction plans it, and is collective. Later calls return the same
   * exchange, which closes with this one.
   */
  public HaloExchange reverse(Reduction reduction) {
    try (RankLock _ = self.enter()) {
      requireUsable();
      if (reversed) {
        throw new IllegalStateException(this + " has no reverse; use the one that it came from");
      }
      HaloExchange known = reverses.get(reduction);
      if (known == null || known.closed) {
        known = planReverse(reduction);
        reverses.put(reduction, known);
      }
      return known;
    }
  }

  /**
   * Combines the planned fields' ghosts into their owners: short for {@code
   * reverse(reduction).exchange()}.
   */
  public void accumulate(Reduction reduction) {
    requireIdle();
    reverse(reduction).exchange();
  }

  /** Returns the route in use for the fields on the host. */
  public Route route() {
    return engine.router().route();
  }

  /**
   * Takes this route from now on. Collective. If it cannot serve these fields, the rule's route is
   * taken and {@link #describe} says why.
   */
  public void pin(Route route) {
    Collective.run(
        gridState.communicator(),
        "pin",
        () -> {
          requireIdle();
          Agreement.require(gridState.communicator(), List.of("the route " + route));
          engine.failure().run(() -> engine.router().pin(route));
        });
  }

  /**
   * Times real exchanges of the planned fields, in the form of the last step, for about a second,
   * and settles on the fastest route. Collective. It fills their ghosts, keeps their owned cells
   * and resets the counters. The grid remembers the result for exchanges of the same shape, on
   * which this call is then free. A {@link #reverse} changes no cell at all.
   */
  public void tune() {
    Collective.run(
        gridState.communicator(),
        "tune",
        () -> {
          bindFree("tune");
          engine.failure().run(reversed ? engine::tuneReverse : engine::tune);
          resetCounters();
        });
  }

  /** Returns one line that says which route is in use, and why. */
  public String describe() {
    return engine.describe();
  }

  /** Returns the bytes that this rank sends in a step, by the rank that gets them. */
  public SortedMap<Integer, Long> messageSizes() {
    return Volume.of(exchangePlan, binding).sent();
  }

  /** Returns what this rank has done since planning, or since the counters were reset. */
  public Counters counters() {
    return engine.counters();
  }

  /**
   * Returns the spread of the counters' times over the ranks, and whom they wait for. Collective.
   */
  public Summary summary() {
    return Collective.call(
        gridState.communicator(),
        "summary",
        () -> {
          requireUsable();
          return Summary.gather(gridState.communicator(), toString(), counters());
        });
  }

  /** Sets the counters to zero. */
  public void resetCounters() {
    engine.resetCounters();
  }

  /**
   * Frees the buffers before the grid closes, with no wait for other ranks.
   *
   * @throws IllegalStateException if the exchange has begun and not ended
   */
  @Override
  public void close() {
    try (RankLock _ = self.enter()) {
      requireEnded();
      reverses.values().forEach(HaloExchange::requireEnded);
      reverses.values().forEach(HaloExchange::close);
      if (closed) {
        return;
      }
      closed = true;
      gridState.disown(this);
      engine.close();
      self.openExchanges().trim();
      exchangePlan.fields().stream()
          .skip(planned.length)
          .forEach(FieldStorage::close); // a reverse's trays
    }
  }

  @Override
  public String toString() {
    String others = planned.length == 1 ? "" : " and " + (planned.length - 1) + " more";
    String kind = reversed ? "the reverse exchange" : "the exchange";
    return kind + " of \"" + planned[0].name() + "\"" + others;
  }

  private HaloExchange planReverse(Reduction reduction) {
    return Collective.call(
        gridState.communicator(),
        "reverse",
        () -> new HaloExchange(Reverse.agree(exchangePlan, reduction), planned, true));
  }

  private void bindFree(String call) {
    requireIdle();
    for (GridField field : planned) {
      Inside.storage(field).requireFree(call);
    }
    bind(planned);
  }

  private void bind(GridField field) {
    requireCount(1);
    binding.bind(0, Inside.storage(field));
  }

  private void bind(GridField[] fields) {
    requireCount(fields.length);
    for (int n = 0; n < fields.length; n++) {
      binding.bind(n, Inside.storage(fields[n]));
    }
    if (needsDistinctFields) {
      binding.requireDistinct();
    }
  }

  private void requireCount(int count) {
    requireIdle();
    if (count != planned.length) {
      throw new IllegalArgumentException(
          "%s was planned for %d fields but got %d; pass as many, in the same order"
              .formatted(this, planned.length, count));
    }
  }

  private void requireIdle() {
    requireUsable();
    requireEnded();
  }

  private void requireEnded() {
    if (engine.flight().isOpen()) {
      throw new IllegalStateException(this + " has begun and not ended; call end() first");
    }
  }

  private void requireUsable() {
    if (closed) {
      throw new IllegalStateException(this + " is closed; use it before it or its grid closes");
    }
    engine.failure().requireNone(this);
    group();
  }

  /** Returns the grid's ranks, or throws if their communicator is closed or their job has ended. */
  private Group group() {
    return Group.of(gridState.communicator());
  }
}
