package gcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import gcl.comm.Communicator;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.spi.RankLock;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes seeded random calls on two threads at once, and lets them be refused as out of order. */
public final class TwoThreads {
  private static final int CALLS = 150;
  private static final String COLLISION = "while another is inside";

  private final List<Runnable> calls;
  private final List<Runnable> closes;
  private final int callsPerClose;
  private final AtomicInteger ready = new AtomicInteger();

  public TwoThreads(List<Runnable> calls, List<Runnable> closes, int callsPerClose) {
    this.calls = calls;
    this.closes = closes;
    this.callsPerClose = callsPerClose;
  }

  /** Requires that each call is refused on a second thread while this one is in the library. */
  public static void requireRefused(Communicator comm, List<Runnable> calls) {
    Runnable refusals =
        () ->
            assertThat(calls)
                .allSatisfy(
                    call ->
                        assertThatIllegalStateException()
                            .isThrownBy(call::run)
                            .withMessageContaining(COLLISION));
    try (RankLock _ = GroupCommunicator.of(comm).context().enter()) {
      CompletableFuture.runAsync(refusals, Thread.ofPlatform()::start).join();
    }
  }

  /** Runs once. Which calls collide is up to the scheduler, and any outcome must be sound. */
  public void race(long seed) {
    CompletableFuture<?> other =
        CompletableFuture.runAsync(() -> call(new Random(~seed)), Thread.ofPlatform()::start);
    call(new Random(seed));
    other.join();
  }

  @SuppressWarnings("ThreadPriorityCheck") // so that one thread does not use up its calls at once
  public void attempt(Runnable call) {
    try {
      call.run();
    } catch (IllegalStateException e) {
      if (String.valueOf(e.getMessage()).contains(COLLISION)) {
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
