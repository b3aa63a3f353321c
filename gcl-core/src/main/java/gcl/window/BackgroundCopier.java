package gcl.window;

import gcl.internal.os.Affinity;
import gcl.internal.runtime.RankContext;
import gcl.internal.settings.Setting;
import gcl.internal.spi.RankLock;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Carries out large direct transfers on a thread of its own while the rank computes. A rank that
 * waits for one that has not begun does it itself, so a copier that gets no core delays nobody.
 */
final class BackgroundCopier {
  /** A shorter copy takes less than handing it over. */
  private static final long FEWEST_BYTES = 32 << 10;

  /** Waking takes longer than copying a megabyte, so the thread stays awake between close calls. */
  private static final long AWAKE_NANOS = 1_000_000;

  private static final long LIFE_NANOS = 1_000_000_000;

  private final RankContext self;
  private final SharedMemoryTransfers ranksOwn;
  private final boolean wanted;
  private final Queue<CopyTask> posted = new ConcurrentLinkedQueue<>();

  /** Those that the rank has not yet seen complete, oldest first. */
  private final ArrayDeque<CopyTask> open = new ArrayDeque<>();

  private @Nullable Thread thread;
  private volatile boolean stopped;

  BackgroundCopier(RankContext self, SharedMemoryTransfers ranksOwn) {
    this.self = self;
    this.ranksOwn = ranksOwn;
    wanted =
        self.settings()
            .get(Setting.BACKGROUND_COPY)
            .orElseGet(() -> self.transport().spareCores() > 0 && Affinity.get().length > 1);
  }

  /** Starts a transfer, or if that would not pay, does it now. */
  Transfer start(TransferCall call, WindowPart part) {
    if (!wanted || call.here().bytes() < FEWEST_BYTES || !call.memory().isAccessibleBy(awake())) {
      ranksOwn.run(call, part);
      return Done.ALREADY;
    }
    while (!open.isEmpty() && open.getFirst().done) {
      open.removeFirst().await();
    }
    var task = new CopyTask(call, part);
    open.addLast(task);
    posted.add(task);
    LockSupport.unpark(thread);
    return task;
  }

  /** Completes the transfers with one rank. */
  void finish(int rank) {
    if (!open.isEmpty()) {
      open.stream().filter(task -> task.call.rank() == rank).forEach(CopyTask::await);
      open.removeIf(task -> task.call.rank() == rank);
    }
  }

  /** Completes all transfers. */
  void finish() {
    while (!open.isEmpty()) {
      open.removeFirst().await();
    }
  }

  void stop() {
    stopped = true;
    LockSupport.unpark(thread);
  }

  /** The thread ends when it has long been idle, so that a window left open does not keep it. */
  private Thread awake() {
    if (thread == null || !thread.isAlive()) {
      String name = "gcl-copier-" + self.transport().wire().rank();
      thread = Thread.ofPlatform().daemon().name(name).start(this::serve);
    }
    return thread;
  }

  private void serve() {
    var direct = new SharedMemoryTransfers(self);
    long lastBusy = System.nanoTime();
    for (long idle = 0; idle < LIFE_NANOS && !stopped; idle = System.nanoTime() - lastBusy) {
      CopyTask task = posted.poll();
      if (task != null) {
        task.runUnlessTaken(direct);
        lastBusy = System.nanoTime();
      } else if (idle < AWAKE_NANOS) {
        Thread.onSpinWait();
      } else {
        LockSupport.parkNanos(LIFE_NANOS - idle);
      }
    }
  }

  private final class CopyTask implements Transfer {
    private final TransferCall call;
    private final WindowPart part;
    private final AtomicBoolean taken = new AtomicBoolean();
    private @Nullable Throwable failure;
    private volatile boolean done;

    CopyTask(TransferCall call, WindowPart part) {
      this.call = call;
      this.part = part;
    }

    @Override
    public boolean test() {
      if (!done) {
        self.progress().advance();
        if (!taken.get()) {
          awake(); // it may have been on its way out when this was posted
        }
        return false;
      }
      await();
      return true;
    }

    @Override
    public void await() {
      try (RankLock _ = self.enter()) {
        runUnlessTaken(ranksOwn);
      }
      if (!done) {
        self.awaitThread(this::advanceUnlessDone, "its own copy in the background");
      }
      Throwable thrown = failure;
      failure = null;
      if (thrown instanceof RuntimeException exception) {
        throw exception;
      } else if (thrown instanceof Error error) {
        throw error;
      }
    }

    private boolean advanceUnlessDone() {
      if (!done) {
        self.progress().advance();
      }
      return done;
    }

    void runUnlessTaken(SharedMemoryTransfers direct) {
      if (!taken.get() && taken.compareAndSet(false, true)) {
        try {
          direct.run(call, part);
        } catch (RuntimeException | Error e) {
          failure = e; // as when the span's arena was closed, or its mapped file cut short
        } finally {
          done = true;
        }
      }
    }
  }
}
