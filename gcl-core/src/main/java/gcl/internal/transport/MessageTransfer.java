package gcl.internal.transport;

import gcl.comm.Status;

/** A send or a receive under way. The transport keeps its memory alive until it is complete. */
public interface MessageTransfer {
  /** Returns whether the transfer is complete, and keeps saying so once it is. */
  boolean test();

  /** Describes the message that a complete receive took. */
  Status status();

  /**
   * Gives the transfer up after a failure, so that its memory is the caller's again: nothing more
   * is written there, and no receiver is given what is written there from now on. A transport that
   * cannot see to that ends the job with {@code cause}.
   */
  void cancel(Throwable cause);
}
