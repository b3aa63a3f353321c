package gcl.halo;

import gcl.comm.Communicator;
import gcl.group.Group;
import gcl.route.Binding;
import gcl.route.DeviceLeg;
import gcl.route.Flight;
import gcl.route.Meter;
import gcl.route.WallLeg;
import gcl.route.Wiring;
import gcl.transport.FailureState;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an exchange, and the order in which a step runs them. {@link HaloExchange} takes the
 * rank's turn and sees that each call is in order.
 */
final class Engine {
  private final Blueprint blueprint;
  private final String name;
  private final FailureState failure;
  private final Binding binding;
  private final Meter meter;
  private final WallLeg walls;
  private final @Nullable DeviceLeg device;
  private final Flight flight;
  private final Router router;
  private long steps;

  /** Connects to the neighbours. Collective. */
  Engine(Blueprint blueprint, Binding binding, String name) {
    this.blueprint = blueprint;
    this.binding = binding;
    this.name = name;
    Communicator comm = blueprint.home().communicator();
    failure = Group.of(comm).self().progress().newFailureState();
    meter = new Meter(comm, name, blueprint.plan().remote().size());
    walls = new WallLeg(blueprint.walls(), binding, meter);
    device =
        DeviceLeg.connect(
            comm, blueprint.plan(), blueprint.wraps(), blueprint.walls(), binding, meter, name);
    flight = new Flight(failure, binding, meter, name, device);
    router = new Router(blueprint, binding, meter, walls);
  }

  Flight flight() {
    return flight;
  }

  Router router() {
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
    var trial = new Flight(failure, binding, meter, name, null);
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
    return Volume.of(blueprint, binding).counters(steps, meter);
  }

  void resetCounters() {
    steps = 0;
    meter.reset();
  }

  /** Frees the links, unless a failure has left them in no known state. It is called once. */
  void close() {
    if (!failure.hasFailed()) {
      router.close();
    }
    meter.close();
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

  private static void beginAndEnd(Flight flight, Wiring wiring) {
    flight.begin(wiring);
    flight.end();
  }
}
