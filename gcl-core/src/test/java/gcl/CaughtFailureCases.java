package gcl;

import static gcl.comm.Reduction.SUM;
import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import gcl.PortableCases.Case;
import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.error.CommunicationException;
import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import java.util.List;

/**
 * Programs that catch a failure and go on. An interrupt ends a wait just as its time-out does, and
 * needs no clock.
 */
final class CaughtFailureCases {
  static final List<Case> ALL =
      List.of(
          new Case("a reduction that gave up is not tried again", CaughtFailureCases::reduction),
          new Case("a receive that gave up takes no message", CaughtFailureCases::receive),
          new Case("a call that one rank skips is noticed", CaughtFailureCases::skippedCall),
          new Case("a call that all ranks skip does no harm", CaughtFailureCases::refusedByAll),
          new Case("an operator that throws ends a communicator", CaughtFailureCases::operator),
          new Case("a boundary that throws ends an exchange", CaughtFailureCases::boundary),
          new Case(
              "an exchange can be closed after an error of the JVM", CaughtFailureCases::closing),
          new Case("fields that were given up are not read", CaughtFailureCases::lateNeighbour));

  private CaughtFailureCases() {}

  private static void givesUp(Runnable call) {
    Thread.currentThread().interrupt();
    try {
      assertThatExceptionOfType(CommunicationException.class)
          .isThrownBy(call::run)
          .withMessageContaining("was interrupted");
    } finally {
      Thread.interrupted();
    }
  }

  private static void hasFailed(Runnable call, String cause) {
    assertThatIllegalStateException()
        .isThrownBy(call::run)
        .withMessageContainingAll("has failed before", cause);
  }

  private static void reduction(Communicator world) {
    try (Communicator comm = world.duplicate()) {
      if (comm.rank() == 0) {
        givesUp(() -> comm.allReduce(100, SUM));
        hasFailed(() -> comm.allReduce(100, SUM), "was interrupted");
        hasFailed(() -> comm.send(1, 0, Span.of(new int[1])), "was interrupted");
      }
      world.barrier();
      if (comm.size() == 2 && comm.rank() == 1) {
        assertThat(comm.allReduce(300, SUM)).isEqualTo(400);
      }
      assertThat(world.allReduce(1, SUM)).isEqualTo(world.size());
    }
  }

  private static void receive(Communicator world) {
    int[] buffer = {-1};
    try (Communicator comm = world.duplicate()) {
      if (comm.rank() == 0) {
        givesUp(() -> comm.receive(1, 0, Span.of(buffer)));
        hasFailed(() -> comm.receive(1, 0, Span.of(buffer)), "was interrupted");
      }
      world.barrier();
      if (comm.rank() == 1) {
        comm.send(0, 0, Span.of(new int[] {5}));
      }
      world.barrier();
      assertThat(buffer).containsExactly(-1);
    }
  }

  private static void skippedCall(Communicator world) {
    try (Communicator comm = world.duplicate()) {
      if (comm.rank() == 0) {
        assertThatIllegalArgumentException().isThrownBy(() -> comm.broadcast(-1, 1));
      }
      assertThatIllegalStateException()
          .isThrownBy(() -> comm.broadcast(0, 2))
          .withMessageContaining("are out of step");
      hasFailed(comm::barrier, "are out of step");
    }
  }

  private static void refusedByAll(Communicator comm) {
    assertThatIllegalArgumentException().isThrownBy(() -> comm.broadcast(-1, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> Grid.of(5 + comm.rank()).open(comm));
    assertThat(comm.allReduce(1, SUM)).isEqualTo(comm.size());
  }

  private static void operator(Communicator world) {
    try (Communicator pair = world.split(world.rank() / 2, 0)) {
      if (pair.size() == 2 && pair.rank() == 0) {
        assertThatIllegalStateException()
            .isThrownBy(() -> pair.allReduce(1, (a, b) -> world.allReduce(a + b, SUM), Codec.INT))
            .withMessageContaining("inside another collective");
        hasFailed(pair::barrier, "inside another collective");
      } else if (pair.size() == 2) { // which ends when the other rank has returned
        assertThatExceptionOfType(CommunicationException.class)
            .isThrownBy(() -> pair.allReduce(1, Integer::sum, Codec.INT));
      }
    }
  }

  private static void boundary(Communicator comm) {
    boolean[] throwing = {true};
    Boundary once =
        Boundary.of(
            (_, _, _, _) -> {
              if (throwing[0]) {
                throwing[0] = false;
                throw new ArithmeticException("no inflow yet");
              }
              return 1;
            });
    try (Grid grid = Grid.of(4 * comm.size(), 3).halo(1).ranks(0, 1).open(comm)) {
      HaloExchange onFaces =
          HaloExchange.plan(grid.field("v").staggered(Y).boundary(Y, once).doubles());
      HaloExchange inCells = HaloExchange.plan(grid.field("h").boundary(Y, once).doubles());
      for (HaloExchange halo : List.of(onFaces, inCells)) {
        throwing[0] = true;
        assertThatExceptionOfType(ArithmeticException.class).isThrownBy(halo::exchange);
        hasFailed(halo::exchange, "no inflow yet");
        hasFailed(halo::begin, "no inflow yet");
      }
    }
  }

  private static void closing(Communicator comm) {
    try (Grid grid = Grid.of(4 * comm.size()).periodic(X).halo(1).open(comm);
        HaloExchange halo = HaloExchange.plan(grid.doubles("u"))) {
      Codec<Integer> broken =
          Codec.of(
              (_, _) -> {
                throw new StackOverflowError("too deep");
              },
              _ -> 0);
      halo.begin();
      assertThatExceptionOfType(StackOverflowError.class)
          .isThrownBy(() -> comm.allGather(1, broken));
      hasFailed(halo::end, "too deep");
    }
  }

  /** Rank 0 gives up and overwrites its cells, and only then do its neighbours come. */
  private static void lateNeighbour(Communicator comm) {
    try (Grid grid = Grid.of(4 * comm.size()).halo(1).open(comm)) {
      DoubleField u = grid.doubles("u");
      HaloExchange halo = HaloExchange.plan(u);
      halo.pin(Route.STRAIGHT);
      if (comm.rank() == 0) {
        u.set(3, 1);
        givesUp(halo::exchange);
        u.set(3, 2);
      }
      comm.barrier();
      if (comm.rank() == 1 && halo.route() == Route.STRAIGHT) {
        assertThatExceptionOfType(CommunicationException.class)
            .isThrownBy(halo::exchange)
            .withMessageContaining("rank 0 has failed in an exchange");
      } else if (comm.rank() == 1) {
        halo.exchange();
        assertThat(u.get(3)).isEqualTo(1);
      }
    }
  }
}
