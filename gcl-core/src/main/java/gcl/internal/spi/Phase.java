package gcl.internal.spi;

import java.util.Locale;

/** What a span of time was spent on. */
public enum Phase {
  PACK,
  SEND,
  WAIT,
  UNPACK,
  /** A whole step. It holds spans of the other phases, and the solver's work if it is split. */
  STEP;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
