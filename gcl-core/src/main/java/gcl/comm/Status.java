package gcl.comm;

import gcl.memory.ScalarType;

/**
 * Describes a message.
 *
 * @param source the rank that sent it
 * @param tag the tag that it was sent with
 * @param bytes its length
 */
public record Status(int source, int tag, long bytes) {
  /** Returns how many whole values of {@code type} the message holds. */
  public long count(ScalarType type) {
    return bytes / type.bytes();
  }
}
