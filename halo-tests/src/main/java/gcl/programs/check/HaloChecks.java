package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Halo;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.programs.check.HaloCase.FieldCase;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The contract of a halo exchange, on every route. */
final class HaloChecks {
  static final List<Check> ALL =
      List.of(
          Check.repeated("halo.random", HaloChecks::random),
          new Check("halo.orders", HaloChecks::endedInAnyOrder),
          new Check("halo.alone", HaloChecks::endNeedsOnlyBegin),
          new Check("halo.one-way", HaloChecks::oneWay),
          new Check("halo.long-messages", HaloChecks::longMessages),
          new Check("halo.own-communicator", HaloChecks::ownCommunicator),
          new Check("halo.collected", HaloChecks::collected),
          new Check("halo.disagreement", HaloChecks::disagreement));

  private HaloChecks() {}

  private static void random(Communicator comm, CheckRun run) {
    bothForms(HaloCases.draw(run.random(), comm.size()), comm, run);
  }

  /** Checks a case blocking, split, and split with tests. */
  static void bothForms(HaloCase spec, Communicator comm, CheckRun run) {
    try (var fixture = new HaloFixture(spec, comm, run)) {
      fixture.exchange();
      fixture.begin();
      fixture.end();
      fixture.begin();
      fixture.test();
      fixture.end();
    }
  }

  /** Runs one step, in the split form or the blocking one. */
  static void exchange(HaloExchange halo, boolean split) {
    if (split) {
      halo.begin();
      halo.end();
    } else {
      halo.exchange();
    }
  }

  /** Half of the ranks end A first and reduce before it; the others end B first and reduce last. */
  private static void endedInAnyOrder(Communicator comm, CheckRun run) {
    for (HaloCase spec : largeStrips(comm, run)) {
      try (var a = new HaloFixture(spec, comm, run);
          var b = new HaloFixture(spec, comm, run)) {
        for (int step = 0; step < 3; step++) {
          a.begin();
          b.begin();
          boolean even = (comm.rank() + step) % 2 == 0;
          int sum = even ? comm.allReduce(1, Reduction.SUM) : 0;
          (even ? a : b).end();
          (even ? b : a).end();
          sum = even ? sum : comm.allReduce(1, Reduction.SUM);
          run.expect("the sum", sum, comm.size());
        }
      }
    }
  }

  /** Each rank ends only after the one before it has, and rank 0 by nothing but tests. */
  private static void endNeedsOnlyBegin(Communicator comm, CheckRun run) {
    for (HaloCase spec : largeStrips(comm, run)) {
      try (var fixture = new HaloFixture(spec, comm, run)) {
        fixture.begin();
        if (comm.rank() > 0) {
          comm.receive(comm.rank() - 1, 0, Span.of(new int[1]));
        } else {
          double deadline = comm.time() + 60;
          while (!fixture.test() && comm.time() < deadline) {
            Thread.onSpinWait();
          }
          run.expect("tests complete an exchange", fixture.test());
        }
        fixture.end();
        if (comm.rank() + 1 < comm.size()) {
          comm.send(comm.rank() + 1, 0, Span.of(new int[1]));
        }
      }
    }
  }

  /** The last rank needs no ghosts, and must still not overrun its neighbour's buffers. */
  private static void oneWay(Communicator comm, CheckRun run) {
    for (Route route : routes(run)) {
      HaloCase spec = strip(comm.size(), 5, new Halo(0, 2, 0, 0, 0, 0), Set.of(), route);
      try (var fixture = new HaloFixture(spec, comm, run)) {
        for (int step = 0; step < 20; step++) {
          fixture.begin();
          fixture.end();
          fixture.exchange();
        }
      }
    }
  }

  /** These go in more pieces than may be under way at once, and one way all pieces may be empty. */
  private static void longMessages(Communicator world, CheckRun run) {
    // More ranks would only repeat what these do, and take long.
    try (Communicator few = world.split(world.rank() < 3 ? 0 : 1, 0)) {
      if (world.rank() < 3) {
        longMessagesAmong(few, run);
      }
    }
  }

  private static void longMessagesAmong(Communicator comm, CheckRun run) {
    bothForms(
        strip(comm.size(), 60_001, new Halo(3, 3, 0, 0, 0, 0), Set.of(X), Route.MESSAGES),
        comm,
        run);
    try (var oneWay =
        new HaloFixture(
            strip(comm.size(), 60_001, new Halo(0, 3, 0, 0, 0, 0), Set.of(), Route.MESSAGES),
            comm,
            run)) {
      for (int step = 0; step < 3; step++) {
        oneWay.exchange();
      }
    }
  }

  private static void ownCommunicator(Communicator comm, CheckRun run) {
    if (comm.rank() == 0) {
      bothForms(strip(1, 5, Halo.of(1), Set.of(X), Route.MESSAGES), comm.self(), run);
    }
    try (Communicator half = comm.split(comm.rank() % 2, -comm.rank())) {
      largeStrips(half, run).forEach(spec -> bothForms(spec, half, run));
    }
    bothForms(strip(comm.size(), 5, Halo.of(1), Set.of(X), Route.MESSAGES), comm, run);
  }

  /** Nothing but the exchange refers to the field while the collector runs. */
  private static void collected(Communicator comm, CheckRun run) {
    int cells = 3 * comm.size();
    try (Grid grid = Grid.of(cells, 4000).periodic(X).halo(1).ranks(comm.size(), 1).open(comm)) {
      double[] kept = new double[(int) grid.field("u").layout().length()];
      DoubleField u = grid.field("u").in(kept).doubles();
      grid.owned().forEach((i, j, _) -> u.set(i, j, i + 0.5));
      HaloExchange halo = HaloExchange.plan(u, grid.doubles("unheld"));
      halo.begin();
      if (comm.rank() == 0) {
        System.gc();
      }
      halo.end();
      int above = grid.owned().x1();
      run.expect("the last ghost", u.get(above, 3999), above % cells + 0.5);
    }
  }

  private static void disagreement(Communicator comm, CheckRun run) {
    if (comm.size() == 1) {
      return;
    }
    int mine = comm.rank() == comm.size() - 1 ? 2 : 1;
    run.expectBadInput(() -> Grid.of(10 * mine).open(comm), "10x1x1", "20x1x1");
    try (Grid grid = Grid.of(10).halo(2).open(comm)) {
      DoubleField u = grid.doubles("u");
      DoubleField v = grid.doubles("v");
      run.expectBadInput(
          () -> HaloExchange.plan(Ghosts.ALL.lines(mine), u), "lines (1, 0, 0)", "lines (2, 0, 0)");
      run.expectBadInput(
          () -> HaloExchange.plan(mine == 1 ? u : v, mine == 1 ? v : u), "\"u\"", "\"v\"");
      run.expectBadInput(
          () -> HaloExchange.plan(mine == 1 ? u : grid.floats("u")), "double", "float");
    }
  }

  /**
   * Returns for each route a case whose messages are far larger than a ring, or than what MPI sends
   * eagerly.
   */
  private static List<HaloCase> largeStrips(Communicator comm, CheckRun run) {
    return routes(run).stream()
        .map(route -> strip(comm.size(), 7001, Halo.of(3), Set.of(X, Y), route))
        .toList();
  }

  /** Device fields take their mode's route, whichever is pinned for the host's. */
  private static List<Route> routes(CheckRun run) {
    return run.device().isPresent() ? List.of(Route.BUFFERS) : List.of(Route.values());
  }

  private static HaloCase strip(int ranks, int rows, Halo halo, Set<Axis> periodic, Route route) {
    var parts = List.of(Collections.nCopies(ranks, 4), List.of(rows));
    var field = FieldCase.doubles(List.of(X, Y), halo, Halo.NONE);
    return HaloCase.of(parts, periodic, field, field.axes(), route);
  }
}
