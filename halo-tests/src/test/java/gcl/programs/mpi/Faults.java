package gcl.programs.mpi;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import java.time.Duration;

/** The ranks' side of {@link FaultsTest}: programs that go wrong, on three ranks. */
enum Faults {
  ALL_THROW,
  ONE_THROWS,
  WRONG_SIZE,
  RETURNS_EARLY,
  THROWS_AFTER_JOINING,
  EXITS_BETWEEN_JOBS,
  DIES,
  NEVER_ANSWERS;

  public static void main(String[] args) {
    valueOf(args[0]).run();
  }

  private void run() {
    switch (this) {
      case ALL_THROW ->
          World.run(
              _ -> {
                throw new IllegalArgumentException("the input is wrong");
              });
      case ONE_THROWS -> World.run(Faults::oneThrows);
      case WRONG_SIZE -> World.run(4, Communicator::barrier);
      case RETURNS_EARLY ->
          World.run(
              comm -> {
                if (comm.rank() != 1) {
                  comm.barrier();
                }
              });
      case THROWS_AFTER_JOINING -> throwAfterJoining();
      case EXITS_BETWEEN_JOBS -> exitBetweenJobs();
      case DIES -> World.run(Faults::die);
      case NEVER_ANSWERS -> World.run(Faults::neverAnswer);
    }
  }

  /** Rank 0 is out of the library's reach, and rank 1 waits in it. */
  private static void oneThrows(Communicator comm) {
    switch (comm.rank()) {
      case 0 -> sleep(Long.MAX_VALUE);
      case 1 -> comm.barrier();
      default -> throw new ArithmeticException("the solver diverged");
    }
  }

  private static void throwAfterJoining() {
    try (World world = World.join()) {
      if (world.communicator().rank() == 1) {
        throw new ArithmeticException("the solver diverged");
      }
      world.communicator().barrier();
    }
  }

  private static void exitBetweenJobs() {
    int[] rank = new int[1];
    World.run(comm -> rank[0] = comm.rank());
    if (rank[0] != 1) {
      World.run(Communicator::barrier);
    }
  }

  private static void die(Communicator comm) {
    try (Grid grid = HaloCases.open(comm)) {
      HaloExchange halo = HaloExchange.plan(grid.doubles("u"));
      halo.exchange();
      if (comm.rank() == 1) {
        System.out.println("dying on " + halo.route());
        sleep(200);
        Runtime.getRuntime().halt(9);
      }
      halo.exchange();
    }
  }

  private static void neverAnswer(Communicator comm) {
    if (comm.rank() == 1) {
      sleep(Long.MAX_VALUE);
    }
    comm.barrier();
  }

  static void sleep(long millis) {
    try {
      Thread.sleep(Duration.ofMillis(millis));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
