package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.comm.Communicator;
import gcl.comm.Request;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.ProcessGrid;
import gcl.programs.PhaseClock;
import gcl.programs.commtest.ExchangeStats.Phase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * COSMO's classic exchange: one field at a time, first west and east, then south and north with the
 * x ghosts included so that corners arrive. It shares no planning or packing with the library.
 */
final class ReferenceExchange implements TracerExchange {
  /** One neighbour. A message's tag is the direction, 0 or 1, in which it travels. */
  private record Side(int neighbour, int direction, Strip outgoing, Strip incoming) {}

  /** Ghosts that a rank which is its own neighbour takes from cells this far away. */
  private record Wrap(Box ghosts, int di, int dj) {}

  /** The work along one axis. */
  private record Sweep(List<Side> sides, List<Wrap> wraps) {}

  private final Communicator comm;
  private final CommTestSetup setup;
  private final List<Tracer> tracers;
  private final List<Sweep> sweeps;
  private final List<Request> requests = new ArrayList<>();
  private final PhaseClock<Phase> clock = new PhaseClock<>(Phase.class);

  ReferenceExchange(Communicator comm, CommTestSetup setup, List<Tracer> tracers) {
    this.comm = comm;
    this.setup = setup;
    this.tracers = tracers;
    int lines = setup.domain().exchanged();
    Box owned = setup.decomposition().owned(comm.rank());
    int west = neighbour(X, 0) < 0 ? 0 : lines;
    int east = neighbour(X, 1) < 0 ? 0 : lines;
    Box widened = owned.with(X, owned.x0() - west, owned.x1() + east);
    sweeps = lines == 0 ? List.of() : List.of(sweep(X, owned), sweep(Y, widened));
  }

  /** Says why this scheme cannot serve a process grid, if it cannot. */
  static Optional<String> refusal(Domain domain, ProcessGrid grid) {
    for (Axis axis : domain.slice() ? List.of(X) : List.of(X, Y)) {
      int narrowest = domain.cells(axis) / grid.size(axis);
      if (narrowest < domain.exchanged() && (grid.size(axis) > 1 || domain.periodic(axis))) {
        return Optional.of(
            "the reference exchange cannot take %d lines from subdomains of width %d in %s"
                .formatted(domain.exchanged(), narrowest, axis));
      }
    }
    return Optional.empty();
  }

  /** Returns the rank below (direction 0) or above (1), or -1. */
  private int neighbour(Axis axis, int direction) {
    return setup.decomposition().neighbour(comm.rank(), axis, 2 * direction - 1).orElse(-1);
  }

  private Sweep sweep(Axis axis, Box box) {
    if (neighbour(axis, 0) == comm.rank()) {
      return new Sweep(List.of(), wraps(axis, box));
    }
    int lines = setup.domain().exchanged();
    var sides = new ArrayList<Side>();
    for (int direction = 0; direction < 2; direction++) {
      int first = direction == 0 ? box.begin(axis) : box.end(axis) - lines;
      Box sent = box.with(axis, first, first + lines);
      Box ghosts = sent.shift(axis, direction == 0 ? -lines : lines);
      if (neighbour(axis, direction) >= 0) {
        Strip outgoing = new Strip(sent, setup.precision());
        Strip incoming = new Strip(ghosts, setup.precision());
        sides.add(new Side(neighbour(axis, direction), direction, outgoing, incoming));
      }
    }
    return new Sweep(sides, List.of());
  }

  /** The one row of a slice is a period shorter than the ghosts, so it is copied several times. */
  private List<Wrap> wraps(Axis axis, Box box) {
    int lines = setup.domain().exchanged();
    int period = box.size(axis);
    Box reach = box.with(axis, -lines, period + lines);
    var wraps = new ArrayList<Wrap>();
    for (int distance = period; distance < period + lines; distance += period) {
      for (int shift : new int[] {-distance, distance}) {
        Box ghosts = box.shift(axis, shift).intersect(reach);
        wraps.add(new Wrap(ghosts, axis == X ? -shift : 0, axis == Y ? -shift : 0));
      }
    }
    return wraps;
  }

  @Override
  public void step() {
    clock.skip();
    for (Tracer tracer : tracers) {
      for (Sweep sweep : sweeps) {
        if (!sweep.sides.isEmpty()) {
          swap(tracer, sweep.sides);
        }
        for (Wrap wrap : sweep.wraps) {
          tracer.copyInto(wrap.ghosts, wrap.di, wrap.dj);
        }
        clock.charge(Phase.UNPACK);
      }
    }
  }

  private void swap(Tracer tracer, List<Side> sides) {
    for (Side side : sides) {
      tracer.pack(side.outgoing);
    }
    clock.charge(Phase.PACK);
    for (Side side : sides) {
      requests.add(comm.startReceive(side.neighbour, 1 - side.direction, side.incoming.buffer));
      requests.add(comm.startSend(side.neighbour, side.direction, side.outgoing.buffer));
    }
    clock.charge(Phase.SEND);
    requests.forEach(Request::await);
    requests.clear();
    clock.charge(Phase.WAIT);
    for (Side side : sides) {
      tracer.unpack(side.incoming);
    }
  }

  @Override
  public void resetStats() {
    clock.restart();
  }

  @Override
  public ExchangeStats stats(int steps) {
    Map<Phase, Double> seconds =
        Stream.of(Phase.values()).collect(Collectors.toMap(phase -> phase, clock::seconds));
    long wrapped = 0;
    var messages = new ArrayList<Long>();
    for (Sweep sweep : sweeps) {
      wrapped += sweep.wraps.stream().mapToLong(wrap -> wrap.ghosts.cells()).sum();
      for (Side side : sweep.sides) {
        long bytes = side.outgoing.buffer.segment().byteSize();
        messages.addAll(Collections.nCopies(setup.tracersPerHandler(), bytes));
      }
    }
    long localBytes = wrapped * setup.precision().bytes() * setup.tracersPerHandler();
    return new ExchangeStats(seconds, localBytes, messages);
  }

  @Override
  public String describe() {
    return "send and receive, a field at a time: west and east, then south and north";
  }
}
