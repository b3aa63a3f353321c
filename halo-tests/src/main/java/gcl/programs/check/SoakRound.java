package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.halo.Route;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A few random exchanges, run together for many steps by ranks that pause at random and do things
 * in different orders. All that a rank does follows from the seed and the number of ranks; how the
 * ranks interleave is the system's choice.
 */
final class SoakRound {
  /** The two ways to make a step. */
  enum StepForm {
    BLOCKING,
    SPLIT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static final int FEWEST_STEPS = 12;

  private static final int MOST_EXCHANGES = 4;

  /** A round checks about this many values on a rank, so large fields get fewer steps. */
  private static final long VALUES = 1_000_000;

  private static final int STEPS_PER_COLLECTION = 2000;
  private static final int SPIN_NANOS = 20_000;
  private static final int SLEEP_NANOS = 4_000_000;

  private final Communicator comm;
  private final Consumer<HaloFixture> beforeEnd;
  private final int mostSteps;
  private final CheckRun run;

  /** Gives the same numbers on all ranks. */
  private final Random common;

  private final SplittableRandom own;

  SoakRound(Communicator comm, int seed, int mostSteps, Consumer<HaloFixture> beforeEnd) {
    this.comm = comm;
    this.mostSteps = mostSteps;
    this.beforeEnd = beforeEnd;
    // Random's first numbers are alike for neighbouring seeds.
    run = new CheckRun(new SplittableRandom(seed).nextLong(), 1);
    common = run.random();
    own = new SplittableRandom(common.nextLong() + comm.rank());
  }

  CheckRun run() {
    return run;
  }

  /** Collective. It tells {@code checked} of each exchange. */
  void run(BiConsumer<Route, StepForm> checked) {
    List<HaloFixture> fixtures =
        Stream.generate(() -> HaloCases.draw(common, comm.size()))
            .limit(1 + common.nextInt(MOST_EXCHANGES))
            .map(spec -> new HaloFixture(spec, comm, run))
            .toList();
    long values =
        fixtures.stream()
            .flatMap(fixture -> Stream.of(fixture.fields()))
            .mapToLong(f -> f.layout().length())
            .sum();
    long steps =
        Math.clamp(VALUES / comm.allReduce(values + 1, Reduction.MAX), FEWEST_STEPS, mostSteps);
    for (int step = 0; step < steps; step++) {
      step(fixtures, step == FEWEST_STEPS / 2, checked);
    }
    fixtures.forEach(HaloFixture::close);
  }

  /**
   * Begins some of the exchanges. The others, which block, and a reduction come in one order on all
   * ranks, and each rank puts its ends anywhere among them.
   */
  private void step(
      List<HaloFixture> fixtures, boolean withOtherKinds, BiConsumer<Route, StepForm> checked) {
    List<HaloFixture> order = new ArrayList<>(fixtures);
    Collections.shuffle(order, common);
    int split = common.nextInt(order.size() + 1);
    List<Runnable> calls = new ArrayList<>();
    for (HaloFixture fixture : order.subList(split, order.size())) {
      calls.add(fixture::exchange);
      checked.accept(fixture.route(), StepForm.BLOCKING);
    }
    if (common.nextInt(8) == 0) {
      calls.add(
          common.nextInt(calls.size() + 1),
          () -> run.expect("a sum", comm.allReduce(1, Reduction.SUM), comm.size()));
    }
    if (withOtherKinds) {
      calls.add(this::planAndRunOtherKinds);
    }
    for (HaloFixture fixture : order.subList(0, split)) {
      randomDelay();
      fixture.begin();
      calls.add(own.nextInt(calls.size() + 1), () -> end(fixture));
      checked.accept(fixture.route(), StepForm.SPLIT);
    }
    if (own.nextInt(STEPS_PER_COLLECTION * comm.size()) == 0) {
      calls.add(own.nextInt(calls.size() + 1), System::gc);
    }
    for (Runnable call : calls) {
      randomDelay();
      call.run();
    }
  }

  /** These come and go while the round's own exchanges are in flight, and are not counted. */
  private void planAndRunOtherKinds() {
    if (common.nextBoolean()) {
      ReverseChecks.random(comm, run);
    } else {
      MeshChecks.random(comm, run);
    }
  }

  private void end(HaloFixture fixture) {
    if (own.nextInt(4) == 0) {
      fixture.test();
      randomDelay();
    }
    beforeEnd.accept(fixture);
    fixture.end();
  }

  /** Mostly does nothing. The sleeps are long enough for the other ranks' waits to nap as well. */
  @SuppressWarnings("ThreadPriorityCheck") // to stir the order of the ranks
  private void randomDelay() {
    int draw = own.nextInt(10_000);
    if (draw < 2) {
      LockSupport.parkNanos(own.nextInt(SLEEP_NANOS));
    } else if (draw < 500) {
      Thread.yield();
    } else if (draw < 1500) {
      long until = System.nanoTime() + own.nextInt(SPIN_NANOS);
      while (System.nanoTime() - until < 0) {
        Thread.onSpinWait();
      }
    }
  }
}
