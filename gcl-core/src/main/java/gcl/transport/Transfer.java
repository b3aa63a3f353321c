package gcl.transport;

/** A send or a receive under way. The transport keeps its memory alive until it is complete. */
public interface Transfer {
  /** Returns whether the transfer is complete, and keeps saying so once it is. */
  boolean test();

  /** Describes the message that a complete receive took. */
  Envelope envelope();
}
