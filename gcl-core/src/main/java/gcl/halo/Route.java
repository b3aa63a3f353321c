package gcl.halo;

import java.util.Locale;

/** How ghosts travel between ranks of one host. Between hosts they always go as messages. */
public enum Route {
  /**
   * Chunk by chunk through a small ring, so that each plane is fetched once. That needs both ranks
   * inside the call, so a split exchange on this route uses {@link #BUFFERS}.
   */
  RING,
  /**
   * From field to field. On threads this needs fields in the grid's memory or in arrays. Between
   * processes it serves only forward halo exchanges, and needs Linux 6.1 and fields of 32 KiB or
   * more in the grid's memory.
   */
  STRAIGHT,
  /** Through shared buffers that hold a whole step. */
  BUFFERS,
  /** In a persistent message to each neighbouring rank, which goes in pieces if it is long. */
  MESSAGES;

  /** Returns the name in lower case, as settings spell it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
