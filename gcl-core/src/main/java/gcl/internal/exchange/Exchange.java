package gcl.internal.exchange;

import gcl.halo.Route;
import gcl.internal.checking.StepChecker;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.plan.Plan;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.RankContext;
import gcl.internal.spi.DeviceMemory;
import gcl.internal.spi.Executor;
import gcl.internal.spi.RankLock;
import gcl.internal.trace.PhaseTimer;
import gcl.internal.trace.RankTimes;
import gcl.internal.trace.StepTotals;
import gcl.internal.transport.FailureState;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A plan that is connected to its neighbours and can be run. Every halo exchange, reverse exchange,
 * redistribution and refresh of particles is one of these.
 *
 * <p>To run a step, a caller takes the lock with {@link #enterIdle}, binds the fields, and calls
 * {@link #run} or {@link #begin}. Whatever cuts a call short makes the exchange refuse all others,
 * since the ranks may then be at different steps.
 */
public final class Exchange {
  private final ExchangePlan plan;
  private final GroupCommunicator comm;
  private final RankContext context;
  private final FailureState failure;
  private final BoundFields fields;
  private final PhaseTimer timer;
  private final HostBoundaries boundaries;
  private final Optional<ModeSelector> device;
  private final RouteSelector routes;
  private final Optional<StepChecker> checker;
  private final Step step;
  private long steps;
  private boolean closed;

  /** Connects to the neighbours. Collective. Closing a grid of the fields closes the exchange. */
  public Exchange(ExchangePlan plan) {
    this.plan = plan;
    comm = plan.communicator();
    context = comm.context();
    failure = context.progress().newFailureState();
    fields = new BoundFields(plan);
    StepTotals totals =
        context.recorder().open(plan.name(), comm::worldRanks, !plan.plan().remote().isEmpty());
    timer = new PhaseTimer(comm.worldRank(comm.rank()), plan.name(), totals);
    Plan onHost = plan.share(false);
    boundaries = new HostBoundaries(onHost.boundaries(), fields, timer, context.transport().lock());
    device = connectDevice();
    routes =
        new RouteSelector(
            plan, onHost, (share, choice) -> new HostExecutor(plan, share, choice, fields, timer));
    checker =
        comm.callChecks()
            .map(
                calls ->
                    new StepChecker(
                        calls, this::describeCall, fields.userFields(), plan.checkedCells().get()));
    step = new Step(plan, fields, timer, failure);
    step.use(executors());
    fields.grids().forEach(grid -> grid.own(this, this::close));
  }

  public ExchangePlan plan() {
    return plan;
  }

  /** Takes the rank's lock, or throws if the exchange is closed, has failed or is in a step. */
  public RankLock enterIdle() {
    RankLock lock = context.enter();
    try {
      requireUsable();
      requireEnded();
    } catch (RuntimeException | Error e) {
      lock.close();
      throw e;
    }
    return lock;
  }

  /** Returns the fields of the next step, which a caller with the lock may replace. */
  public BoundFields fields() {
    return fields;
  }

  /** Runs a whole step. */
  public void run() {
    failure.run(this, Exchange::wholeStep);
  }

  /** Starts a step, and sends what the neighbours need to finish theirs. */
  public void begin() {
    failure.run(this, Exchange::firstHalf);
  }

  /** Does all that needs no waiting, and returns whether the open step is complete. */
  public boolean test() {
    try (RankLock _ = context.enter()) {
      requireUsable();
      requireBegun();
      return step.test();
    }
  }

  /** Completes the open step. */
  public void end() {
    try (RankLock _ = context.enter()) {
      // If the rank has failed, the wait of an open step throws and lets go of the fields.
      if (!step.isOpen()) {
        requireUsable();
      }
      comm.requireOpen();
      requireBegun();
      failure.run(this, Exchange::secondHalf);
    }
  }

  /** Applies the boundaries of the fields now bound, with no step. */
  public void applyBoundaries() {
    failure.run(this, Exchange::boundariesAlone);
  }

  /** Returns the route of the fields on the host. */
  public Route route() {
    return routes.route();
  }

  /** Takes this route from now on, if it can serve. Collective. */
  public void pin(Route route) {
    failure.run(() -> routes.pin(route));
    step.use(executors());
  }

  /**
   * Settles on the route and the mode that move the fields fastest, in the form of the last step.
   * Collective. Its steps apply no boundaries, and combine nothing into owned cells.
   */
  public void tune() {
    if (!isAllOnDevice()) {
      failure.run(() -> routes.tune(fields, this::runTrial, step.isSplit()));
    }
    failure.run(() -> device.ifPresent(modes -> modes.tune(this::runTrial, step.isSplit())));
    step.use(executors());
  }

  /** Runs a whole step in the form that the last one had. */
  public void repeat() {
    failure.run(
        () -> {
          boundaries.before();
          step.repeat();
          finish();
        });
  }

  /** Returns one line that says how the fields travel, and why. */
  public String describe() {
    if (device.isEmpty()) {
      return routes.describe();
    }
    return device.get().describe()
        + (isAllOnDevice() ? "" : "; for host fields, " + routes.describe());
  }

  /** Returns this rank's steps and times since {@link #resetCounters}. */
  public RankTimes times() {
    return RankTimes.of(
        comm.rank(), steps > 0 && !plan.plan().remote().isEmpty(), steps, timer.nanos());
  }

  public void resetCounters() {
    steps = 0;
    timer.reset();
  }

  /** Throws if the exchange or its communicator is closed or has failed. */
  public void requireUsable() {
    if (closed) {
      throw new IllegalStateException(this + " is closed; use it before it or its grid closes");
    }
    failure.requireNone(this);
    comm.requireOpen();
  }

  /** Throws if a step has begun and not ended. */
  public void requireEnded() {
    if (step.isOpen()) {
      throw new IllegalStateException(this + " has begun and not ended; call end() first");
    }
  }

  public boolean isClosed() {
    return closed;
  }

  /** Frees the buffers and the exchange's own fields, with no wait for other ranks. */
  public void close() {
    try (RankLock _ = context.enter()) {
      requireEnded();
      if (closed) {
        return;
      }
      closed = true;
      fields.grids().forEach(grid -> grid.disown(this));
      if (!failure.hasFailed()) { // or the links are in no known state
        routes.executor().close();
      }
      timer.close();
      device.ifPresent(modes -> modes.executor().close());
      context.openExchanges().trim();
      plan.fields().stream().skip(plan.holds().size()).forEach(FieldStorage::close);
    }
  }

  @Override
  public String toString() {
    return plan.name();
  }

  private void wholeStep() {
    adapt();
    boundaries.before();
    step.run();
    finish();
  }

  private void firstHalf() {
    adapt();
    boundaries.before();
    step.begin();
  }

  private void secondHalf() {
    step.end();
    finish();
  }

  private void adapt() {
    if (device.isPresent() && device.get().adapt()) {
      step.use(executors());
    }
  }

  private void finish() {
    checker.ifPresent(StepChecker::verify);
    boundaries.after();
    steps++;
  }

  private void boundariesAlone() {
    boundaries.alone();
    fields.moveToDevice();
    device.ifPresent(modes -> modes.executor().applyBoundaries());
  }

  /** Returns the call that begins a step, as all ranks make it. */
  private String describeCall(boolean split) {
    return plan.kind().call(split)
        + " of "
        + (plan.kind() == ExchangePlan.Kind.COUPLING
            ? plan.name()
            : StepChecker.names(fields.userFields()));
  }

  private void requireBegun() {
    if (!step.isOpen()) {
      throw new IllegalStateException(this + " has not begun; call begin() first");
    }
  }

  /** The checker comes first, since it poisons ghosts that the others fill. */
  private List<Executor> executors() {
    List<Executor> all = new ArrayList<>();
    checker.ifPresent(all::add);
    all.add(routes.executor());
    device.map(ModeSelector::executor).ifPresent(all::add);
    return all;
  }

  private Optional<ModeSelector> connectDevice() {
    NavigableMap<Integer, Supplier<DeviceMemory>> memory = fields.onDevice();
    return memory.isEmpty()
        ? Optional.empty()
        : Optional.of(new ModeSelector(plan, memory, timer::enterIfRunning));
  }

  private boolean isAllOnDevice() {
    return fields.signatures().stream().allMatch(FieldSignature::onDevice);
  }

  private void runTrial(Executor executor) {
    step.use(List.of(executor));
    step.repeat();
  }
}
