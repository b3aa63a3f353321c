package gcl.internal.transport.threads;

import gcl.error.CommunicationException;
import gcl.error.RankFailedException;
import gcl.internal.os.ExitGuard;
import gcl.internal.os.HeapReserve;
import gcl.internal.os.NativeBuffer;
import gcl.internal.settings.Settings;
import gcl.internal.spi.Leftover;
import gcl.internal.transport.Transport;
import gcl.internal.transport.WaitTimeout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts one thread for each rank, and ends them all when one fails. */
public final class ThreadJob {
  /** Beyond this the threads' stacks and the lists of members outgrow a workstation. */
  public static final int MAX_RANKS = 16_384;

  /** How long a failed job waits for ranks that are busy in the program's own code. */
  private static final long GRACE_MILLIS = 2000;

  final HeapHandles handles = new HeapHandles();
  final DeadlockWatch watch;
  private final Settings settings;
  private final Inbox[] inboxes;

  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch over = new CountDownLatch(1);
  private final CountDownLatch allReturned;
  private final AtomicInteger alive = new AtomicInteger();

  /** What the ranks have not freed, because they failed or forgot. */
  private final Set<Leftover> leftovers = ConcurrentHashMap.newKeySet();

  // The first failure is kept in parts, since the heap may have no room for an exception.
  private volatile @Nullable Throwable failure;
  private int failedRank;
  private int running;

  private ThreadJob(int ranks, Settings settings) {
    if (ranks < 1 || ranks > MAX_RANKS) {
      throw new IllegalArgumentException(
          "a job on threads has 1 to %d ranks, not %d".formatted(MAX_RANKS, ranks));
    }
    inboxes = Stream.generate(Inbox::new).limit(ranks).toArray(Inbox[]::new);
    watch = new DeadlockWatch(ranks);
    allReturned = new CountDownLatch(ranks);
    running = ranks;
    this.settings = settings;
  }

  /** Runs {@code program} once on each of {@code ranks} new threads, and waits for them. */
  public static void run(int ranks, Settings settings, Consumer<Transport> program) {
    new ThreadJob(ranks, settings).run(program);
  }

  private void run(Consumer<Transport> program) {
    HeapReserve.keep();
    Thread[] threads = start(program);
    try {
      await(threads);
      if (failure != null) {
        HeapReserve.release(); // only now, or the other ranks would have taken it
      }
      check();
    } catch (OutOfMemoryError e) {
      throw HeapReserve.halt(e);
    }
  }

  private void await(Thread[] threads) {
    try {
      over.await();
      finish(threads);
    } catch (InterruptedException e) {
      fail(0, e);
      interrupt(threads);
      Thread.currentThread().interrupt();
    }
  }

  /** Returns the transport of a job whose one rank is the caller. */
  public static Transport alone() {
    return new ThreadTransport(new ThreadJob(1, Settings.DEFAULTS), 0);
  }

  /** Ends the job of a transport that {@link #alone} returned. */
  public static void end(Transport alone) {
    ((ThreadTransport) alone).job().freeLeftovers();
  }

  private Thread[] start(Consumer<Transport> program) {
    List<Thread> threads = new ArrayList<>();
    try {
      while (threads.size() < size()) {
        int rank = threads.size();
        threads.add(
            Thread.ofPlatform().daemon().name("rank-" + rank).start(() -> runRank(rank, program)));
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
    Thread[] all = threads.toArray(Thread[]::new);
    started.countDown();
    return all;
  }

  private void runRank(int rank, Consumer<Transport> program) {
    try {
      started.await();
      var transport = new ThreadTransport(this, rank);
      transport.checkJob();
      NativeBuffer.separatePages();
      ExitGuard.run(rank, () -> failure != null, () -> {}, () -> program.accept(transport));
      watch.returned(rank);
    } catch (Throwable t) {
      fail(rank, t);
    }
    try {
      if (alive.decrementAndGet() == 0) {
        Thread.interrupted(); // which would cut short the waits for devices
        freeLeftovers();
      }
    } catch (Throwable t) {
      fail(rank, t);
    } finally {
      if (returned()) {
        warnUntilOver(rank);
      }
    }
  }

  /** Warns for the ranks that have returned, as they do on MPI, in case another never does. */
  private void warnUntilOver(int rank) {
    long since = System.nanoTime();
    WaitTimeout timeout = new WaitTimeout(rank, settings, Duration.ZERO).withoutTimeout();
    try {
      while (!over.await(1, TimeUnit.SECONDS)) {
        long waited = System.nanoTime() - since;
        if (timeout.isOverdue(waited)) {
          timeout.complain(waited, "the end of the job");
        }
      }
    } catch (InterruptedException _) {
      // The job has failed, or the program has left this thread's flag set.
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

  /** Allocates nothing, as the heap may be full. */
  private void finish(Thread[] threads) throws InterruptedException {
    if (failure != null) {
      interrupt(threads);
    }
    long since = System.nanoTime();
    for (Thread thread : threads) {
      long left = GRACE_MILLIS - (System.nanoTime() - since) / 1_000_000;
      if (left > 0) {
        thread.join(left);
      }
    }
  }

  private static void interrupt(Thread[] threads) {
    for (Thread thread : threads) {
      thread.interrupt();
    }
  }

  /** Returns whether the caller is the first to return from a job that goes on. */
  private synchronized boolean returned() {
    if (--running == 0) {
      over.countDown();
    }
    return running == size() - 1 && over.getCount() > 0;
  }

  private synchronized void fail(int rank, Throwable cause) {
    if (failure == null) {
      failedRank = rank;
      failure = cause;
    }
    over.countDown();
  }

  /** Throws if any rank has failed. */
  void check() {
    Throwable first = failure;
    if (first != null) {
      // A new one, since each rank adds suppressed exceptions of its own while it unwinds.
      throw new RankFailedException(failedRank, first);
    }
  }

  int size() {
    return inboxes.length;
  }

  Inbox inbox(int rank) {
    return inboxes[rank];
  }

  /** Has {@code leftover} freed when the job ends, and returns what withdraws this request. */
  Runnable freeAtEnd(Leftover leftover) {
    leftovers.add(leftover);
    return () -> leftovers.remove(leftover);
  }

  /** Frees them all, or none if any is still at work and so may write to another's memory. */
  private void freeLeftovers() {
    List<Leftover> left = List.copyOf(leftovers);
    leftovers.clear();
    if (left.stream().filter(Leftover::drain).count() == left.size()) {
      left.forEach(Leftover::free);
    }
  }
}
