package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.comm.Communicator;
import gcl.comm.Request;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.ProcessGrid;
import gcl.programs.PhaseClock;
import gcl.programs.commtest.Tracer.HaloStrip;
import gcl.programs.commtest.TracerExchange.ExchangeStats;
import gcl.programs.commtest.TracerExchange.ExchangeStats.ExchangePhase;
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
  private record Neighbour(int rank, int direction, HaloStrip outgoing, HaloStrip incoming) {}

  /** Ghosts that a rank which is its own neighbour takes from cells this far away. */
  private record Wrap(Box ghosts, int di, int dj) {}

  /** The work along one axis. */
  private record AxisPass(List<Neighbour> sides, List<Wrap> wraps) {}

  private final Communicator comm;
  private final CommTestSetup setup;
  private final List<Tracer> tracers;
  private final List<AxisPass> passes;
  private final List<Request> requests = new ArrayList<>();
  private final PhaseClock<ExchangePhase> clock = new PhaseClock<>(ExchangePhase.class);

  ReferenceExchange(Communicator comm, CommTestSetup setup, List<Tracer> tracers) {
    this.comm = comm;
    this.setup = setup;
    this.tracers = tracers;
    int lines = setup.domain().exchanged();
    Box owned = setup.decomposition().owned(comm.rank());
    int west = neighbour(X, 0) < 0 ? 0 : lines;
    int east = neighbour(X, 1) < 0 ? 0 : lines;
    Box widened = owned.with(X, owned.x0() - west, owned.x1() + east);
    passes = lines == 0 ? List.of() : List.of(pass(X, owned), pass(Y, widened));
  }

  /** Says why this scheme cannot serve a process grid, if it cannot. */
  static Optional<String> refusal(Domain domain, ProcessGrid grid) {
    if (domain.globe() != Globe.NONE) {
      return Optional.of("the reference exchange cannot serve a grid with " + domain.globe());
    }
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

  private AxisPass pass(Axis axis, Box box) {
    if (neighbour(axis, 0) == comm.rank()) {
      return new AxisPass(List.of(), wraps(axis, box));
    }
    int lines = setup.domain().exchanged();
    var sides = new ArrayList<Neighbour>();
    for (int direction = 0; direction < 2; direction++) {
      int first = direction == 0 ? box.begin(axis) : box.end(axis) - lines;
      Box sent = box.with(axis, first, first + lines);
      Box ghosts = sent.shift(axis, direction == 0 ? -lines : lines);
      if (neighbour(axis, direction) >= 0) {
        HaloStrip outgoing = new HaloStrip(sent, setup.precision());
        HaloStrip incoming = new HaloStrip(ghosts, setup.precision());
        sides.add(new Neighbour(neighbour(axis, direction), direction, outgoing, incoming));
      }
    }
    return new AxisPass(sides, List.of());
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
      for (AxisPass pass : passes) {
        if (!pass.sides.isEmpty()) {
          swap(tracer, pass.sides);
        }
        for (Wrap wrap : pass.wraps) {
          tracer.copyInto(wrap.ghosts, wrap.di, wrap.dj);
        }
        clock.charge(ExchangePhase.UNPACK);
      }
    }
  }

  private void swap(Tracer tracer, List<Neighbour> sides) {
    for (Neighbour side : sides) {
      tracer.pack(side.outgoing);
    }
    clock.charge(ExchangePhase.PACK);
    for (Neighbour side : sides) {
      requests.add(comm.startReceive(side.rank, 1 - side.direction, side.incoming.buffer));
      requests.add(comm.startSend(side.rank, side.direction, side.outgoing.buffer));
    }
    clock.charge(ExchangePhase.SEND);
    requests.forEach(Request::await);
    requests.clear();
    clock.charge(ExchangePhase.WAIT);
    for (Neighbour side : sides) {
      tracer.unpack(side.incoming);
    }
  }

  @Override
  public void resetStats() {
    clock.restart();
  }

  @Override
  public ExchangeStats stats(int steps) {
    Map<ExchangePhase, Double> seconds =
        Stream.of(ExchangePhase.values()).collect(Collectors.toMap(phase -> phase, clock::seconds));
    long wrapped = 0;
    var messages = new ArrayList<Long>();
    for (AxisPass pass : passes) {
      wrapped += pass.wraps.stream().mapToLong(wrap -> wrap.ghosts.cells()).sum();
      for (Neighbour side : pass.sides) {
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
