package gcl.internal.transport;

import gcl.internal.os.NativeBuffer;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.Leftover;
import gcl.internal.spi.RankLock;
import java.util.Optional;

/** One rank's access to the others. Ranks are numbered as in the world. Nothing here waits. */
public interface Transport {
  /** Returns the name that selects this transport, such as {@code threads}. */
  String name();

  /** Returns the endpoint over all ranks that carries the library's own messages. */
  Endpoint wire();

  /**
   * Opens a separate space of messages, for one communicator's sends and receives. The members have
   * just agreed on the arguments, so all are about to call this and it may block for them.
   *
   * @param members world ranks, in the order in which the endpoint numbers them
   * @param id the same on all members, and never used before in this job
   */
  Endpoint open(int[] members, long id);

  /**
   * Opens a block to one-sided access by ranks that cannot all share memory. It is called as {@link
   * #open} is, and takes over the block if it returns.
   *
   * @param longest the size of the largest member's block
   */
  RmaWindow expose(int[] members, long id, NativeBuffer block, long longest);

  /**
   * Frees what lies behind the endpoints and windows that these world ranks have closed. They have
   * just agreed to, so all are about to call this and it may block for them.
   */
  default void freeClosed(int[] members) {}

  /** Returns a number that the world's ranks on one host have in common, and no others. */
  long hostOf(int rank);

  /** Returns the memory that this rank can share with others on its host. */
  SharedMemory sharedMemory();

  /** Returns the way to hand objects to other ranks, if they all live in this JVM. */
  Optional<SharedHeap> sharedHeap();

  /** Returns this host's cores less its ranks. */
  int spareCores();

  /** Returns this host's cores divided by its ranks, and at least 1. */
  int coresPerRank();

  /** Returns whether this host has more ranks than cores, so that spinning holds up a peer. */
  default boolean crowded() {
    return spareCores() < 0;
  }

  /**
   * Returns whether a stalled rank sleeps until a message wakes it, which is cheaper than yields.
   */
  default boolean sleepsUntilMessage() {
    return false;
  }

  /** Moves messages along that need this rank's help, and returns whether anything happened. */
  boolean advance();

  /** Returns whether a long message moves only as often as {@link #advance} is called. */
  default boolean needsPolling() {
    return false;
  }

  /** Returns what keeps this rank's threads from being in the library at once. */
  RankLock lock();

  /**
   * Returns whether the program of the world's {@code rank} has returned, and has had time to
   * deliver all that it sent. It is asked again and again by a wait that has long been stalled.
   */
  boolean hasReturned(int rank);

  /**
   * Has {@code leftover} freed when the job ends, and returns what withdraws this request. That is
   * empty if a failure ends the process instead, which frees everything.
   */
  default Optional<Runnable> freeAtEnd(Leftover leftover) {
    return Optional.empty();
  }

  /**
   * Says that this rank's program has returned, and waits until all have. The library's own
   * messages can still be sent afterwards. Either all ranks call this or none.
   */
  void awaitReturns();

  /**
   * Hears that this rank will make no more calls, and may have lost track of sends whose memory it
   * goes on to change. This allocates nothing.
   */
  default void cancelSends() {}

  /** Throws if the job has failed. This is cheap. */
  void checkJob();

  /**
   * Tells the transport that a long wait has polled once more, and that nothing has moved. It
   * throws if it can see that nothing ever will.
   */
  default void stalled(Awaited awaited) {}

  /** Tells the transport that the stall is over. */
  default void resumed() {}
}
