package gcl.internal.transport;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether a call on a communicator, an exchange or the like was cut short. The other ranks may then
 * be at another point of that call, so the object refuses all further calls.
 *
 * <p>An error of the JVM, such as a full heap, can strike anywhere, even while the transport holds
 * another object's message. It therefore counts against the whole rank.
 */
public final class FailureState {
  private final Transport transport;
  private final FailureState ofRank;
  private @Nullable Throwable cause;

  /** Creates the state of a whole rank. */
  FailureState(Transport transport) {
    this.transport = transport;
    this.ofRank = this;
  }

  /** Creates the state of one of a rank's objects. */
  FailureState(FailureState ofRank) {
    this.transport = ofRank.transport;
    this.ofRank = ofRank;
  }

  /** Notes what has cut a call short. This allocates nothing. */
  public void record(Throwable thrown) {
    if (cause == null) {
      cause = thrown;
    }
    if (thrown instanceof VirtualMachineError) {
      ofRank.cause = thrown;
      transport.cancelSends();
    }
  }

  /** Runs work that must not be cut short, and notes it if it is. */
  public void run(Runnable work) {
    run(work, Runnable::run);
  }

  /** Does the same, and returns the result. */
  public <T> T call(Supplier<T> work) {
    try {
      return work.get();
    } catch (Throwable t) {
      record(t);
      throw t;
    }
  }

  /** Does the same with no lambda to allocate, if {@code work} captures nothing. */
  public <T> void run(T subject, Consumer<T> work) {
    try {
      work.accept(subject);
    } catch (Throwable t) {
      record(t);
      throw t;
    }
  }

  /** Returns whether a call on the object itself was cut short. */
  public boolean hasFailed() {
    return cause != null;
  }

  /**
   * Throws if the object or its rank has failed.
   *
   * @param subject names the object in the error
   */
  public void requireNone(Object subject) {
    Throwable first = cause != null ? cause : ofRank.cause;
    if (first != null) {
      throw new IllegalStateException(
          ("rank %d: %s has failed before, so the ranks may be out of step; end the job, and"
                  + " restart it from a checkpoint. The failure was %s")
              .formatted(transport.wire().rank(), subject, first),
          first);
    }
  }
}
