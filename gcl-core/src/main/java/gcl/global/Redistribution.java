package gcl.global;

import gcl.comm.Communicator;
import gcl.grid.GridField;
import gcl.group.Collective;
import gcl.group.Group;
import gcl.inside.Copies;
import gcl.inside.Inside;
import gcl.plan.Plan;
import gcl.plan.RedistributionPlanner;
import gcl.route.Binding;
import gcl.route.Flight;
import gcl.route.Home;
import gcl.route.Meter;
import gcl.route.Storage;
import gcl.route.Wiring;
import gcl.transport.FailureState;
import gcl.transport.Turn;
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
  private final List<Home> homes;
  private final Communicator communicator;
  private final Binding binding;
  private final Meter meter;
  private final FailureState failure;
  private final boolean hasCopies;
  private final Flight flight;
  private final Wiring wiring;
  private boolean closed;

  private Redistribution(GridField from, GridField to, Passage.Runs runs) {
    this.from = from;
    this.to = to;
    var passage = Passage.agree(from, to);
    communicator = from.grid().communicator();
    homes = List.of(Inside.storage(from).home(), Inside.storage(to).home());
    binding = new Binding(Inside.storage(from), Inside.storage(to));
    Plan plan =
        RedistributionPlanner.plan(
            from.decomposition(), to.decomposition(), from.layout().axes(), communicator.rank());
    Group group = Group.of(communicator);
    meter = new Meter(communicator, toString(), plan.remote().size());
    failure = group.self().progress().newFailureState();
    hasCopies = new Copies(from).exist();
    flight = new Flight(failure, binding, meter, toString(), null);
    group.notes().ifPresent(notes -> flight.inspectWith(new CallOrder(notes, plan)));
    wiring = new Wiring(group, plan, () -> {}, List.of(), binding, passage.choice(runs), meter);
    homes.forEach(home -> home.own(this, this::close));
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
    try (Turn _ = Group.selfOf(communicator).enter()) {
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
    try (Turn _ = Group.selfOf(communicator).enter()) {
      if (!closed && !failure.hasFailed()) {
        wiring.close();
      }
      closed = true;
      meter.close();
      homes.forEach(home -> home.disown(this));
    }
  }

  @Override
  public String toString() {
    return "the redistribution of \"%s\" to \"%s\"".formatted(from.name(), to.name());
  }

  /** A copy in place would read cells that it has written, unless each is copied onto itself. */
  private static void requireApart(Storage source, Storage target) {
    if (!source.equals(target)
        && source.shape().bytes() > 0
        && target.shape().bytes() > 0
        && source.segment().asOverlappingSlice(target.segment()).isPresent()) {
      throw new IllegalArgumentException(
          "%s overlaps field \"%s\" in memory; redistribute into memory of its own"
              .formatted(target, source.name()));
    }
  }
}
