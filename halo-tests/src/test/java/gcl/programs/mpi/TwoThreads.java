package gcl.programs.mpi;

import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes seeded random calls on two threads at once, and lets them be refused as out of order. */
final class TwoThreads {
  private static final int CALLS = 150;

  private final List<Runnable> calls;
  private final List<Runnable> closes;
  private final int callsPerClose;
  private final AtomicInteger ready = new AtomicInteger();
  private final AtomicInteger collisions = new AtomicInteger();

  TwoThreads(List<Runnable> calls, List<Runnable> closes, int callsPerClose) {
    this.calls = calls;
    this.closes = closes;
    this.callsPerClose = callsPerClose;
  }

  /** Runs once, and returns how many calls were refused for the other thread's. */
  int race(long seed) {
    CompletableFuture<?> other =
        CompletableFuture.runAsync(() -> call(new Random(~seed)), Thread.ofPlatform()::start);
    call(new Random(seed));
    other.join();
    return collisions.get();
  }

  @SuppressWarnings("ThreadPriorityCheck") // so that one thread does not use up its calls at once
  void attempt(Runnable call) {
    try {
      call.run();
    } catch (IllegalStateException e) {
      if (String.valueOf(e.getMessage()).contains("while another is inside")) {
        collisions.incrementAndGet();
        Thread.yield();
      }
    }
  }

  private void call(Random random) {
    ready.incrementAndGet();
    while (ready.get() < 2) {
      Thread.onSpinWait();
    }
    for (int n = 0; n < CALLS; n++) {
      List<Runnable> choice = random.nextInt(callsPerClose) == 0 ? closes : calls;
      attempt(choice.get(random.nextInt(choice.size())));
    }
  }
}
