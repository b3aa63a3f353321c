package gcl.halo;

import gcl.comm.Communicator;
import gcl.internal.exchange.BoundFields;
import gcl.internal.exchange.DeviceLeg;
import gcl.internal.exchange.Exchange;
import gcl.internal.exchange.HostBoundaries;
import gcl.internal.exchange.HostExecutor;
import gcl.internal.exchange.PhaseTimer;
import gcl.internal.runtime.Group;
import gcl.internal.transport.FailureState;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an exchange, and the order in which a step runs them. {@link HaloExchange} takes the
 * rank's turn and sees that each call is in order.
 */
final class Engine {
  private final ExchangePlan exchangePlan;
  private final String name;
  private final FailureState failure;
  private final BoundFields binding;
  private final PhaseTimer timer;
  private final HostBoundaries walls;
  private final @Nullable DeviceLeg device;
  private final Exchange flight;
  private final RouteSelector router;
  private long steps;

  /** Connects to the neighbours. Collective. */
  Engine(ExchangePlan exchangePlan, BoundFields binding, String name) {
    this.exchangePlan = exchangePlan;
    this.binding = binding;
    this.name = name;
    Communicator comm = exchangePlan.gridState().communicator();
    failure = Group.of(comm).self().progress().newFailureState();
    timer = new PhaseTimer(comm, name, exchangePlan.plan().remote().size());
    walls = new HostBoundaries(exchangePlan.walls(), binding, timer);
    device =
        DeviceLeg.connect(
            comm,
            exchangePlan.plan(),
            exchangePlan.wraps(),
            exchangePlan.walls(),
            binding,
            timer,
            name);
    flight = new Exchange(failure, binding, timer, name, device);
    router = new RouteSelector(exchangePlan, binding, timer, walls);
  }

  Exchange flight() {
    return flight;
  }

  RouteSelector router() {
    return router;
  }

  /** Returns whether a call has been cut short, after which the ranks may be at different steps. */
  FailureState failure() {
    return failure;
  }

  /** Runs a whole step on the fields now bound. */
  void run() {
    failure.run(this, Engine::wholeStep);
  }

  void begin() {
    failure.run(this, Engine::firstHalf);
  }

  void end() {
    flight.requireBegun();
    failure.run(this, Engine::secondHalf);
  }

  void applyBoundaries() {
    failure.run(this, Engine::boundariesAlone);
  }

  /** Settles on the fastest route, and leaves the ghosts filled. */
  void tune() {
    router.tune(flight::repeat, flight.wasSplit());
    walls.before();
    flight.repeat(router.wiring());
    walls.after();
  }

  /** Settles on a reverse's fastest route, with no device leg, whose folds would change cells. */
  void tuneReverse() {
    var trial = new Exchange(failure, binding, timer, name, null);
    boolean split = flight.wasSplit();
    router.tune(split ? wiring -> beginAndEnd(trial, wiring) : trial::run, split);
  }

  String describe() {
    if (device == null) {
      return router.describe();
    }
    return device.describe() + (device.hasAll() ? "" : "; for host fields, " + router.describe());
  }

  Counters counters() {
    return Volume.of(exchangePlan, binding).counters(steps, timer);
  }

  void resetCounters() {
    steps = 0;
    timer.reset();
  }

  /** Frees the links, unless a failure has left them in no known state. It is called once. */
  void close() {
    if (!failure.hasFailed()) {
      router.close();
    }
    timer.close();
    if (device != null) {
      device.close();
    }
  }

  private void wholeStep() {
    walls.before();
    flight.run(router.wiring());
    walls.after();
    steps++;
  }

  private void firstHalf() {
    walls.before();
    flight.begin(router.wiring());
  }

  private void secondHalf() {
    flight.end();
    walls.after();
    steps++;
  }

  private void boundariesAlone() {
    walls.alone();
    if (device != null) {
      device.applyBoundaries();
    }
  }

  private static void beginAndEnd(Exchange flight, HostExecutor wiring) {
    flight.begin(wiring);
    flight.end();
  }
}
