package gcl.halo;

import java.util.Locale;

/** How ghosts travel between ranks of one host. Between hosts they always go as messages. */
public enum Route {
  /**
   * Chunk by chunk through a small ring, so that each plane is fetched once. That needs both ranks
   * inside the call, so a split exchange on this route uses {@link #BUFFERS}.
   */
  RING,
  /** From field to field. This needs threads, and fields in the grid's memory or in arrays. */
  STRAIGHT,
  /** Through shared buffers that hold a whole step. */
  BUFFERS,
  /** In one persistent message to each neighbouring rank. */
  MESSAGES;

  /** Returns the name in lower case, as settings spell it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
