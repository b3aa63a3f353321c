package gcl.transport.threads;

import gcl.error.CommunicationException;
import gcl.error.RankFailedException;
import gcl.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts one thread for each rank, and ends them all when one fails. */
public final class ThreadJob {
  /** Beyond this the threads' stacks and the lists of members outgrow a workstation. */
  public static final int MAX_RANKS = 16_384;

  /** How long a failed job waits for ranks that are busy in the program's own code. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final Inbox[] inboxes;
  private final Handles handles = new Handles();
  private final DeadlockWatch watch;
  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch over = new CountDownLatch(1);
  private final CountDownLatch allReturned;
  private final Leftovers leftovers = new Leftovers();
  private final AtomicInteger alive = new AtomicInteger();
  private volatile @Nullable RankFailedException failure;
  private int running;

  private ThreadJob(int ranks) {
    if (ranks < 1 || ranks > MAX_RANKS) {
      throw new IllegalArgumentException(
          "a job on threads has 1 to %d ranks, not %d".formatted(MAX_RANKS, ranks));
    }
    inboxes = new Inbox[ranks];
    for (int rank = 0; rank < ranks; rank++) {
      inboxes[rank] = new Inbox();
    }
    watch = new DeadlockWatch(ranks);
    allReturned = new CountDownLatch(ranks);
    running = ranks;
  }

  /** Runs {@code program} once on each of {@code ranks} new threads, and waits for them. */
  public static void run(int ranks, Consumer<Transport> program) {
    new ThreadJob(ranks).run(program);
  }

  private void run(Consumer<Transport> program) {
    List<Thread> threads = start(program);
    try {
      over.await();
      finish(threads);
    } catch (InterruptedException e) {
      fail(0, e);
      threads.forEach(Thread::interrupt);
      Thread.currentThread().interrupt();
    }
    RankFailedException first = failure;
    if (first != null) {
      throw first;
    }
  }

  /** Returns the transport of a job whose one rank is the caller. */
  public static Transport alone() {
    return new ThreadTransport(new ThreadJob(1), 0);
  }

  /** Ends the job of a transport that {@link #alone} returned. */
  public static void end(Transport alone) {
    ((ThreadTransport) alone).job().leftovers.free();
  }

  private List<Thread> start(Consumer<Transport> program) {
    List<Thread> threads = new ArrayList<>();
    try {
      while (threads.size() < size()) {
        int rank = threads.size();
        threads.add(
            Thread.ofPlatform().daemon().name("rank-" + rank).start(() -> live(rank, program)));
      }
    } catch (OutOfMemoryError e) {
      fail(
          threads.size(),
          new IllegalArgumentException(
              "the system refuses more than %d threads; use fewer ranks".formatted(threads.size()),
              e));
    }
    // Ranks that began early would poll for the rest, and take the cores that starting them needs.
    alive.set(threads.size());
    started.countDown();
    return threads;
  }

  private void live(int rank, Consumer<Transport> program) {
    try {
      started.await();
      var transport = new ThreadTransport(this, rank);
      transport.checkJob();
      program.accept(transport);
      watch.returned(rank);
    } catch (Throwable t) {
      fail(rank, t);
    }
    try {
      if (alive.decrementAndGet() == 0) {
        Thread.interrupted(); // which would cut short the waits for devices
        leftovers.free();
      }
    } catch (RuntimeException e) {
      fail(rank, e);
    } finally {
      returned();
    }
  }

  /** Waits until the programs of all ranks have returned, or one has failed. */
  void awaitReturns(int rank) {
    watch.returned(rank);
    allReturned.countDown();
    try {
      allReturned.await();
    } catch (InterruptedException e) {
      check();
      throw new CommunicationException(
          "rank %d was interrupted while it waited for the others to return".formatted(rank), e);
    }
  }

  private void finish(List<Thread> threads) throws InterruptedException {
    if (failure != null) {
      threads.forEach(Thread::interrupt);
    }
    long deadline = System.nanoTime() + GRACE.toNanos();
    for (Thread thread : threads) {
      thread.join(Duration.ofNanos(deadline - System.nanoTime()));
    }
  }

  private synchronized void returned() {
    if (--running == 0) {
      over.countDown();
    }
  }

  private synchronized void fail(int rank, Throwable cause) {
    if (failure == null) {
      failure = new RankFailedException(rank, cause);
    }
    over.countDown();
  }

  /** Throws if any rank has failed. */
  void check() {
    RankFailedException first = failure;
    if (first != null) {
      // A copy, since each rank adds suppressed exceptions of its own while it unwinds.
      throw new RankFailedException(first.rank(), Objects.requireNonNull(first.getCause()));
    }
  }

  int size() {
    return inboxes.length;
  }

  Inbox inbox(int rank) {
    return inboxes[rank];
  }

  Handles handles() {
    return handles;
  }

  Leftovers leftovers() {
    return leftovers;
  }

  DeadlockWatch watch() {
    return watch;
  }
}
