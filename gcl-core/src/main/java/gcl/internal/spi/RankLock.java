package gcl.internal.spi;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The right to be inside the library, which one thread of a rank has at a time. A second thread is
 * refused, since it could make MPI, a device's driver or an unchecked copy touch freed memory.
 *
 * <p>Every call that communicates or frees starts with {@code try (RankLock _ = lock.take())}.
 * Taking and giving back also order the memory accesses of threads that take turns.
 */
public final class RankLock implements AutoCloseable {
  private static final long NOBODY = 0;

  /** Indices 128 bytes from the array's ends, so that ranks on threads share no cache line. */
  private static final int HOLDER = 16;

  private static final int NESTED = 17;
  private static final int IN_FUNCTION = 18;

  private final AtomicLongArray words = new AtomicLongArray(34);
  private final int rank;

  public RankLock(int rank) {
    this.rank = rank;
  }

  /** Takes the turn, once more if this thread has it, or throws if another has. */
  public RankLock take() {
    if (words.getPlain(IN_FUNCTION) == Thread.currentThread().threadId()) {
      throw new IllegalStateException(
          ("rank %d: a boundary's function has called the library from inside an exchange; work"
                  + " out what it needs before the exchange")
              .formatted(rank));
    }
    if (!tryTake()) {
      throw new IllegalStateException(
          ("rank %d: the thread \"%s\" has called the library while another is inside it; let one"
                  + " thread of a rank call it at a time")
              .formatted(rank, Thread.currentThread().getName()));
    }
    return this;
  }

  /** Like {@link #take}, but returns whether it could. */
  public boolean tryTake() {
    long thread = Thread.currentThread().threadId();
    if (words.getPlain(HOLDER) != thread) {
      return words.compareAndSet(HOLDER, NOBODY, thread);
    }
    words.setPlain(NESTED, words.getPlain(NESTED) + 1);
    return true;
  }

  /** Says whether the holder is in a function of the user's, which may not call the library. */
  public void setInFunction(boolean inFunction) {
    words.setPlain(IN_FUNCTION, inFunction ? Thread.currentThread().threadId() : NOBODY);
  }

  /** Undoes one {@link #take}. */
  @Override
  public void close() {
    long nested = words.getPlain(NESTED);
    if (nested > 0) {
      words.setPlain(NESTED, nested - 1);
    } else {
      words.setRelease(HOLDER, NOBODY);
    }
  }
}
