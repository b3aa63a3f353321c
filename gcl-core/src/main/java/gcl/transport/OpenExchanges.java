package gcl.transport;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A rank's exchanges that have begun and not ended, for the calls that take plain memory and cannot
 * ask a field whether it is free.
 */
public final class OpenExchanges {
  /** One open exchange. */
  public interface Holder {
    /** Throws if {@code call} would touch what this holds by reading or writing that memory. */
    void requireApart(String call, MemorySegment memory, boolean writes);
  }

  /** Not a list, since a window's calls read this without the rank's turn. */
  private @Nullable Holder[] holders = new Holder[4];

  /** Notes an exchange that has begun. */
  public void add(Holder holder) {
    int free = 0;
    while (free < holders.length && holders[free] != null) {
      free++;
    }
    if (free == holders.length) {
      holders = Arrays.copyOf(holders, 2 * free);
    }
    holders[free] = holder;
  }

  /** Undoes {@link #add}. */
  public void remove(Holder holder) {
    for (int n = 0; n < holders.length; n++) {
      if (holder.equals(holders[n])) {
        holders[n] = null;
      }
    }
  }

  /** Throws if {@code call} would touch what any of them holds. */
  public void requireApart(String call, MemorySegment memory, boolean writes) {
    for (Holder holder : holders) {
      if (holder != null) {
        holder.requireApart(call, memory, writes);
      }
    }
  }
}
