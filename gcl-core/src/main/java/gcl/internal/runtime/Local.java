package gcl.internal.runtime;

import gcl.internal.os.Scratch;
import gcl.internal.transport.Endpoint;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * What the communicators of one rank share. Collectives block, so one set of buffers serves all.
 */
final class Local {
  private static final int ID_BITS = 40;

  final RankContext self;
  final Pending pending;
  RecursiveDoubling rounds = new RecursiveDoubling();
  Scratch scratch = new Scratch();

  /** For a copy that lives while {@link #scratch} is in use. */
  Scratch spare = new Scratch();

  /** Carries the {@link CallChecks} of all communicators, in the checking mode. */
  @Nullable Endpoint noteEndpoint;

  /** Whether a collective has sent or received something, and is not yet over. */
  boolean midway;

  private @Nullable GroupCommunicator alone;
  private long ids;
  private boolean left;

  Local(RankContext self) {
    this.self = self;
    pending = new Pending(self);
  }

  /** Returns a number above 0 that no rank of the job has had or will have. */
  long freshId() {
    return (long) self.transport().wire().rank() << ID_BITS | ++ids;
  }

  /**
   * Gives up the messages of a collective that has failed. MPI cannot take back a send, so those in
   * the library's own buffers are left to run, and later collectives get new buffers.
   */
  void cancelPending(Throwable cause) {
    pending.cancel(cause);
    rounds = new RecursiveDoubling();
    scratch = new Scratch();
    spare = new Scratch();
  }

  /** Returns whether a message lies outside the library's own buffers. */
  boolean isUsers(MemorySegment data) {
    return !(lies(data, rounds.buffers()) || lies(data, scratch.all()) || lies(data, spare.all()));
  }

  GroupCommunicator selfCommunicator(Group any) {
    if (alone == null) {
      alone = Subgroups.self(any);
    }
    return alone;
  }

  void requireJob(String call) {
    if (left) {
      throw new IllegalStateException(
          call
              + " was called after its job had ended; use a communicator and its requests within the job");
    }
  }

  void leave() {
    left = true;
    self.leakTracker().releaseAll();
  }

  boolean hasLeft() {
    return left;
  }

  private static boolean lies(MemorySegment data, MemorySegment buffer) {
    long offset = data.address() - buffer.address();
    return data.isNative() && offset >= 0 && offset <= buffer.byteSize();
  }
}
