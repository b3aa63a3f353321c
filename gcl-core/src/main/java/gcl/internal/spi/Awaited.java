package gcl.internal.spi;

import java.util.List;

/** Something that a rank waits for. */
public interface Awaited {
  /**
   * Returns whether the wait is over. Work that another rank waits for belongs in an {@link
   * Activity} or the transport, whose progress is noticed.
   */
  boolean poll();

  /** Completes "rank 2 waits for ...", as in {@code rank 3 in barrier}. Any thread may call it. */
  String describe();

  /** Returns ranks of the world whose programs must each make a call before the wait can end. */
  default List<Integer> needs() {
    return List.of();
  }

  /** Returns whether the wait can go on only when a message has arrived. */
  default boolean awaitsMessage() {
    return false;
  }

  /** Returns whether a program that polls this must wait for it in the end, and cannot drop it. */
  default boolean isObligatory() {
    return false;
  }
}
