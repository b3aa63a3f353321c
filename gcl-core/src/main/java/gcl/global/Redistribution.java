package gcl.global;

import gcl.comm.Communicator;
import gcl.grid.GridField;
import gcl.inside.Copies;
import gcl.inside.Inside;
import gcl.internal.exchange.BoundFields;
import gcl.internal.exchange.Exchange;
import gcl.internal.exchange.HostExecutor;
import gcl.internal.exchange.PhaseTimer;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridState;
import gcl.internal.plan.Plan;
import gcl.internal.plan.RedistributionPlanner;
import gcl.internal.runtime.Collective;
import gcl.internal.runtime.Group;
import gcl.internal.transport.FailureState;
import gcl.internal.transport.RankLock;
import java.util.List;

/**
 * Copies a field to one that is decomposed differently: to or from one rank, from pencils to
 * pencils, or onto fewer ranks. Plan it once; a run then allocates nothing.
 *
 * <p>The two grids share a communicator, and either may leave ranks empty, as those from {@link
 * Grids} do. The fields have the same points, type and components. They may differ in axis order,
 * halo, padding and kind of host memory, and must not overlap in memory. Owned points are copied,
 * and ghosts stay as they are. Where the fields lack an axis, the source's copies along it are
 * refused if they differ, and all copies of the target are filled.
 *
 * <p>Closing either grid closes the redistribution.
 */
public final class Redistribution implements AutoCloseable {
  private final GridField from;
  private final GridField to;
  private final List<GridState> gridStates;
  private final Communicator communicator;
  private final BoundFields binding;
  private final PhaseTimer timer;
  private final FailureState failure;
  private final boolean hasCopies;
  private final Exchange flight;
  private final HostExecutor wiring;
  private boolean closed;

  private Redistribution(GridField from, GridField to, Passage.Runs runs) {
    this.from = from;
    this.to = to;
    var passage = Passage.agree(from, to);
    communicator = from.grid().communicator();
    gridStates = List.of(Inside.storage(from).gridState(), Inside.storage(to).gridState());
    binding = new BoundFields(Inside.storage(from), Inside.storage(to));
    Plan plan =
        RedistributionPlanner.plan(
            from.decomposition(), to.decomposition(), from.layout().axes(), communicator.rank());
    Group group = Group.of(communicator);
    timer = new PhaseTimer(communicator, toString(), plan.remote().size());
    failure = group.self().progress().newFailureState();
    hasCopies = new Copies(from).exist();
    flight = new Exchange(failure, binding, timer, toString(), null);
    group.notes().ifPresent(notes -> flight.inspectWith(new CallOrder(notes, plan)));
    wiring =
        new HostExecutor(group, plan, () -> {}, List.of(), binding, passage.choice(runs), timer);
    gridStates.forEach(gridState -> gridState.own(this, this::close));
  }

  /**
   * Plans the copy, and copies nothing yet. Collective: if the ranks disagree, it fails on all of
   * them with both values.
   */
  public static Redistribution plan(GridField from, GridField to) {
    return plan(from, to, Passage.Runs.MANY);
  }

  static Redistribution plan(GridField from, GridField to, Passage.Runs runs) {
    return Collective.call(
        from.grid().communicator(),
        "Redistribution.plan",
        () -> new Redistribution(from, to, runs));
  }

  /** Copies between the fields that this was planned with. Collective. */
  public void run() {
    run(from, to);
  }

  /**
   * Copies between other fields, of the planned ones' grids, shapes and kinds of memory.
   * Collective. When it returns, no other rank is reading or writing them.
   */
  public void run(GridField source, GridField target) {
    try (RankLock _ = Group.selfOf(communicator).enter()) {
      if (closed) {
        throw new IllegalStateException(this + " is closed; use it before it or its grids close");
      }
      failure.requireNone(this);
      Group.of(communicator); // throws if that is closed
      binding.bind(0, Inside.storage(source));
      binding.bind(1, Inside.storage(target));
      requireApart(Inside.storage(source), Inside.storage(target));
      Inside.storage(source).requireReadable("copying from it");
      Inside.storage(target).requireFree("copying to it");
      if (hasCopies) {
        Collective.run(communicator, "run", new Copies(source)::requireAlike);
      }
      flight.run(wiring);
    }
  }

  /** Frees the buffers before the grids close, with no wait for other ranks. */
  @Override
  public void close() {
    try (RankLock _ = Group.selfOf(communicator).enter()) {
      if (!closed && !failure.hasFailed()) {
        wiring.close();
      }
      closed = true;
      timer.close();
      gridStates.forEach(gridState -> gridState.disown(this));
    }
  }

  @Override
  public String toString() {
    return "the redistribution of \"%s\" to \"%s\"".formatted(from.name(), to.name());
  }

  /** A copy in place would read cells that it has written, unless each is copied onto itself. */
  private static void requireApart(FieldStorage source, FieldStorage target) {
    if (!source.equals(target)
        && source.signature().bytes() > 0
        && target.signature().bytes() > 0
        && source.segment().asOverlappingSlice(target.segment()).isPresent()) {
      throw new IllegalArgumentException(
          "%s overlaps field \"%s\" in memory; redistribute into memory of its own"
              .formatted(target, source.name()));
    }
  }
}
