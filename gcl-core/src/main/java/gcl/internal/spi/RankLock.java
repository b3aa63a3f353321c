package gcl.internal.spi;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The right to be inside the library, which one thread of a rank has at a time. A second thread is
 * refused, since it could make MPI, a device's driver or an unchecked copy touch freed memory.
 *
 * <p>Every call that communicates or frees starts with {@code try (RankLock _ = lock.take())}.
 * Taking and giving back also order the memory accesses of threads that take turns.
 */
public final class RankLock implements AutoCloseable {
  private static final long NOBODY = 0;
  private static final VarHandle HOLDER =
      ConstantBootstraps.fieldVarHandle(
          MethodHandles.lookup(), "holder", VarHandle.class, RankLock.class, long.class);

  // The JVM lays longs out in this order, so ranks on threads share no cache line.
  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  private long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15;

  private long holder;
  private long nested;
  private long inFunction;

  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  private long q0, q1, q2, q3, q4, q5, q6, q7, q8, q9, q10, q11, q12, q13, q14, q15;

  private final int rank;

  public RankLock(int rank) {
    this.rank = rank;
  }

  /** Takes the lock, once more if this thread has it, or throws if another has. */
  public RankLock take() {
    if (inFunction == Thread.currentThread().threadId()) {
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
    if (holder != thread) {
      return HOLDER.compareAndSet(this, NOBODY, thread);
    }
    nested++;
    return true;
  }

  /** Says whether the holder is in a function of the user's, which may not call the library. */
  public void setInFunction(boolean inFunction) {
    this.inFunction = inFunction ? Thread.currentThread().threadId() : NOBODY;
  }

  /** Undoes one {@link #take}. */
  @Override
  public void close() {

    if (nested > 0) {
      nested--;
    } else {
      HOLDER.setRelease(this, NOBODY);
    }
  }
}
