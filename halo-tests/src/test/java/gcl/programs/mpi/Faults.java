package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import gcl.window.Window;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * The ranks' side of {@link FaultsTest}: programs that go wrong, on three ranks. Most do so after
 * one step of an exchange and beside a window, so that there is something to leave behind.
 */
enum Faults {
  ALL_THROW,
  ONE_THROWS,
  WRONG_SIZE,
  RETURNS_EARLY,
  THROWS_AFTER_JOINING,
  EXITS_BETWEEN_JOBS,
  EXITS,
  EXITS_IN_ANOTHER_THREAD,
  KILLED,
  DEADLOCK,
  NEVER_ANSWERS,
  POLLS_EXCHANGE,
  POLLS_REQUEST,
  POLLS_IN_DEADLOCK,
  POLLS_FOR_EVER,
  FILLS_HEAP;

  /** Outlives the ranks, and so leaves the heap full when they have failed. */
  @SuppressWarnings("JdkObsolete") // an array would fail to grow, and leave room
  private static final List<long[]> kept = Collections.synchronizedList(new LinkedList<>());

  public static void main(String[] args) {
    valueOf(args[0]).run();
  }

  void run() {
    switch (this) {
      case ALL_THROW ->
          World.run(
              3,
              _ -> {
                throw new IllegalArgumentException("the input is wrong");
              });
      case WRONG_SIZE -> World.run(4, Communicator::barrier);
      case THROWS_AFTER_JOINING -> throwAfterJoining();
      case EXITS_BETWEEN_JOBS -> exitBetweenJobs();
      case FILLS_HEAP -> World.run(3, Faults::fillHeap);
      default -> World.run(3, this::solve);
    }
  }

  private void solve(Communicator comm) {
    try (Grid grid = HaloCases.open(comm);
        Window _ = Window.allocate(comm, 1 << 16)) {
      HaloExchange halo = HaloExchange.plan(grid.doubles("u"));
      halo.exchange();
      comm.barrier();
      switch (comm.rank()) {
        case 0 -> standBy(halo);
        case 1 -> goWrong(comm, halo);
        default -> waitInVain(comm, halo);
      }
    }
  }

  private void waitInVain(Communicator comm, HaloExchange halo) {
    halo.begin();
    switch (this) {
      case POLLS_EXCHANGE -> pollUntil(halo::test, Faults::workBriefly);
      case POLLS_IN_DEADLOCK -> pollUntil(halo::test, Thread::yield);
      case POLLS_REQUEST ->
          pollUntil(comm.startReceive(1, 5, Span.of(new int[1]))::test, () -> sleep(1));
      case POLLS_FOR_EVER -> pollUntil(() -> comm.tryProbe(1, 5).isPresent(), () -> sleep(20));
      default -> halo.end();
    }
  }

  private static void pollUntil(BooleanSupplier done, Runnable between) {
    while (!done.getAsBoolean()) {
      between.run();
    }
  }

  /** Keeps the processor busy. */
  static void workBriefly() {
    double x = 0.5;
    for (int n = 0; n < 200_000; n++) {
      x = StrictMath.cos(x);
    }
    assertThat(x).isPositive();
  }

  private static void fillHeap(Communicator comm) {
    while (comm.rank() > 0) {
      kept.add(new long[2]);
    }
    comm.barrier();
  }

  /** Unless all ranks have to wait for the fault to show, this one computes for ever. */
  private void standBy(HaloExchange halo) {
    halo.begin();
    if (this == DEADLOCK || this == POLLS_IN_DEADLOCK) {
      halo.end();
    } else {
      compute();
    }
  }

  private void goWrong(Communicator comm, HaloExchange halo) {
    System.out.println("going wrong on " + halo.route());
    switch (this) {
      case ONE_THROWS -> throw new ArithmeticException("the solver diverged");
      case EXITS -> System.exit(0);
      case EXITS_IN_ANOTHER_THREAD -> CompletableFuture.runAsync(() -> System.exit(0)).join();
      case KILLED -> {
        kill(comm);
        comm.receive(0, 5, Span.of(new int[1]));
      }
      case DEADLOCK, POLLS_IN_DEADLOCK -> comm.barrier();
      case NEVER_ANSWERS, POLLS_FOR_EVER -> compute();
      default -> {}
    }
  }

  /** An interrupt is all that Java has for killing a thread. */
  private static void kill(Communicator comm) {
    if (comm.transport().equals("threads")) {
      Thread.currentThread().interrupt();
      return;
    }
    try {
      sleep(200); // for the launcher to forward what has been printed
      new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stays out of the library's reach, without taking a core from the other tests. */
  private static void compute() {
    sleep(Long.MAX_VALUE);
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

  static void sleep(long millis) {
    try {
      Thread.sleep(Duration.ofMillis(millis));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
