package gcl.stencil.internal.cpu;

import gcl.internal.kernel.Raw;
import gcl.internal.os.IdleStrategy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads that run one grid's stencils on a rank. The rank's own is the first. The others start
 * when first needed, spin for a moment between tasks, and then sleep.
 */
public final class Team implements AutoCloseable {
  private static final long SPIN_NANOS = 50_000;
  private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

  /** Work that is shared among threads. */
  public interface Task {
    /** Does one of so many parts. */
    void run(Worker worker, int part, int parts);
  }

  private final Worker own = new Worker();
  private final List<Helper> helpers = new ArrayList<>();
  private volatile boolean closed;

  /** Returns what a thread works with, and starts that thread if need be. */
  public Worker worker(int part) {
    while (helpers.size() < part) {
      helpers.add(new Helper(helpers.size() + 1));
    }
    return part == 0 ? own : helpers.get(part - 1).worker;
  }

  /** Runs all parts of a task at once, and returns or throws when all have ended. */
  public void run(Task task, int parts) {
    if (closed) {
      throw new IllegalStateException(
          "a stencil was run after its job had ended; run it inside World.run");
    }
    worker(parts - 1);
    for (int n = 0; n < parts - 1; n++) {
      helpers.get(n).start(task, parts);
    }
    Throwable failure = null;
    try {
      task.run(own, 0, parts);
    } finally {
      for (int n = 0; n < parts - 1; n++) {
        Throwable thrown = helpers.get(n).await();
        failure = failure == null ? thrown : failure;
      }
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    } else if (failure != null) {
      throw Raw.unexpected(failure);
    }
  }

  @Override
  public void close() {
    closed = true;
    helpers.forEach(helper -> LockSupport.unpark(helper.thread));
  }

  private final class Helper {
    final Worker worker = new Worker();
    final Thread thread;
    private final int part;

    /** Is set to hand a task over, and cleared to hand it back. Both order the other variables. */
    private volatile @Nullable Task task;

    private int parts;
    private @Nullable Throwable failure;

    @SuppressWarnings("UnnecessaryLambda") // a method reference would be allocated at each wait
    private final BooleanSupplier isIdle = () -> task == null;

    Helper(int part) {
      this.part = part;
      thread =
          Thread.ofPlatform()
              .daemon()
              .name(Thread.currentThread().getName() + "-stencil-" + part)
              .start(this::serve);
    }

    void start(Task next, int allParts) {
      parts = allParts;
      failure = null;
      task = next;
      LockSupport.unpark(thread);
    }

    /** A task only computes, so it ends by itself, and the fields are not free until it has. */
    @Nullable Throwable await() {
      IdleStrategy.within(FOREVER, isIdle);
      return failure;
    }

    private void serve() {
      long idleSince = System.nanoTime();
      while (!closed) {
        Task next = task;
        if (next != null) {
          try {
            next.run(worker, part, parts);
          } catch (Throwable t) {
            failure = t;
          }
          task = null;
          idleSince = System.nanoTime();
        } else if (System.nanoTime() - idleSince < SPIN_NANOS) {
          Thread.onSpinWait();
        } else {
          LockSupport.park();
        }
      }
    }
  }
}
