package gcl.internal.transport;

import gcl.error.CommunicationException;
import gcl.internal.os.IdleStrategy;
import gcl.internal.settings.Settings;
import gcl.internal.spi.Activity;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.RankLock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The one place where a rank waits. Every wait advances all of the rank's open activities, notices
 * a failed job or a rank that has returned, and warns as its {@link WaitTimeout} says.
 *
 * <p>A wait spins, then yields, then naps, as {@link IdleStrategy} has it. It takes no naps while
 * the transport needs its polls.
 */
public final class Progress {
  private static final int NOBODY = -1;
  private static final int SPINS = 2_000;
  private static final int CROWDED_SPINS = 4;
  private static final long YIELD_NANOS = 2_000_000;

  /** How often a stalled wait asks whether the ranks that it needs are still there. */
  private static final long LOOK_NANOS = 500_000_000;

  private final Transport transport;
  private final RankLock lock;
  private final WaitTimeout timeout;
  private final IdleStrategy idleStrategy = new IdleStrategy();
  private final int spins;
  private final List<Activity> open = new ArrayList<>();
  private final PollingLoop pollingLoop = new PollingLoop();
  private final FailureState failure;
  private boolean stalled;

  public Progress(Transport transport, Settings settings) {
    this.transport = transport;
    this.lock = transport.lock();
    this.timeout = new WaitTimeout(transport.wire().rank(), settings, Duration.ZERO);
    this.spins = transport.crowded() ? CROWDED_SPINS : SPINS;
    this.failure = new FailureState(transport);
  }

  /** Returns a state for a new communicator, exchange or the like. */
  public FailureState newFailureState() {
    return new FailureState(failure);
  }

  /** Takes the rank's {@link RankLock}. */
  public RankLock enter() {
    return lock.take();
  }

  /** Has every wait advance {@code activity} from now on. */
  public void add(Activity activity) {
    open.add(activity);
  }

  public void remove(Activity activity) {
    open.remove(activity);
  }

  /** Advances everything once, and returns whether anything moved. Throws if the job has failed. */
  public boolean advance() {
    try (RankLock _ = enter()) {
      failure.requireNone("the library");
      boolean moved = advanceAll();
      if (moved) {
        endPolling();
      }
      return moved;
    } catch (VirtualMachineError e) {
      failure.record(e);
      throw e;
    }
  }

  /**
   * Does all that needs no waiting, and returns whether {@code awaited} is over. A program that
   * does nothing but call this is waiting, and gets the warnings and errors of {@link #await}.
   */
  public boolean test(Awaited awaited) {
    try (RankLock _ = enter()) {
      long entered = System.nanoTime();
      boolean moving = advance();
      boolean moved = moving;
      while (moving && !awaited.poll()) {
        moving = advance();
      }
      if (awaited.poll()) {
        return true;
      }
      if (moved) {
        return false;
      }
      if (pollingLoop.count(awaited, entered) && lacksReturnedRank(awaited)) {
        await(awaited); // which takes what that rank has sent, or throws
        return true;
      }
      long waited = busy() ? 0 : pollingLoop.idleNanos();
      if (waited > 0 && pollingLoop.isStalled()) {
        stall(awaited);
      } else {
        resume();
      }
      complainIfDue(awaited, waited);
      return false;
    } catch (VirtualMachineError e) {
      failure.record(e);
      throw e;
    }
  }

  private boolean advanceAll() {
    transport.checkJob();
    boolean moved = transport.advance();
    for (int n = 0; n < open.size(); n++) {
      moved |= open.get(n).advance();
    }
    return moved;
  }

  /** Returns once {@code awaited} is over. */
  public void await(Awaited awaited) {
    try (RankLock _ = enter()) {
      failure.requireNone("the library");
      endPolling();
      int idle = 0;
      while (!awaited.poll()) {
        if (advanceAll()) {
          idle = 0;
        } else if (idle++ < spins) {
          Thread.onSpinWait();
        } else if (idleUntilProgress(awaited)) {
          return;
        }
      }
    } catch (VirtualMachineError e) {
      failure.record(e);
      throw e;
    }
  }

  /** Leaves the core to others until something moves, and returns whether the wait is over. */
  private boolean idleUntilProgress(Awaited awaited) {
    long since = System.nanoTime();
    long nextLook = LOOK_NANOS;
    int gone = NOBODY;
    boolean sleeps = transport.sleepsUntilMessage() && open.isEmpty() && awaited.awaitsMessage();
    try {
      while (!awaited.poll()) {
        if (advanceAll()) {
          return false;
        }
        long waited = System.nanoTime() - since;
        if (waited < YIELD_NANOS && !sleeps) {
          idleStrategy.giveWay(since + waited);
        } else if (busy()) { // which is no stall, and must not pass for a deadlock
          resume();
          nap(awaited, waited);
        } else {
          stall(awaited);
          if (waited > nextLook) {
            nextLook = waited + LOOK_NANOS;
            gone = lookForReturned(awaited, gone);
          }
          nap(awaited, waited);
        }
      }
      return true;
    } finally {
      resume();
    }
  }

  private void stall(Awaited awaited) {
    stalled = true;
    transport.stalled(awaited);
  }

  private void resume() {
    if (stalled) {
      stalled = false;
      transport.resumed();
    }
  }

  private void endPolling() {
    pollingLoop.end();
    resume();
  }

  /** Returns whether a polling program depends on a rank that has returned. */
  private boolean lacksReturnedRank(Awaited awaited) {
    boolean waitsForThis = pollingLoop.isStalled() && !pollingLoop.isVaried();
    return (waitsForThis || awaited.isObligatory())
        && awaited.needs().stream().anyMatch(transport::hasReturned);
  }

  /**
   * Returns a rank that the wait needs and that has returned. Throws if the last look found it too,
   * since all polls in between were in vain.
   */
  private int lookForReturned(Awaited awaited, int gone) {
    for (int rank : awaited.needs()) {
      if (transport.hasReturned(rank)) {
        if (rank == gone) {
          throw new CommunicationException(
              ("rank %d has returned but rank %d waits for %s; check that all ranks make the same"
                      + " calls in the same order")
                  .formatted(rank, transport.wire().rank(), awaited.describe()));
        }
        return rank;
      }
    }
    return NOBODY;
  }

  private boolean busy() {
    for (int n = 0; n < open.size(); n++) {
      if (open.get(n).busy()) {
        return true;
      }
    }
    return false;
  }

  private void complainIfDue(Awaited awaited, long waited) {
    if (timeout.isOverdue(waited)) {
      timeout.complain(waited, awaited.describe());
    }
  }

  private void nap(Awaited awaited, long waited) {
    complainIfDue(awaited, waited);
    if (Thread.currentThread().isInterrupted()) {
      transport.checkJob();
      throw new CommunicationException(
          "rank %d was interrupted while it waited for %s"
              .formatted(transport.wire().rank(), awaited.describe()));
    }
    if (transport.needsPolling()) {
      idleStrategy.giveWay(System.nanoTime());
    } else {
      IdleStrategy.nap(waited);
    }
  }
}
