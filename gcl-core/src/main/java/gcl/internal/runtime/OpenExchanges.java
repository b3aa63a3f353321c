package gcl.internal.runtime;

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

    /** Returns whether any of its fields lies on this grid. */
    boolean liesOn(Object grid);
  }

  /** Not a list, since a window's calls read this without the rank's lock. */
  private @Nullable Holder[] holders = new Holder[4];

  /** How many of them are open. The others stay, since storing a reference costs a step time. */
  private int open;

  /** Notes an exchange that has begun. */
  public void add(Holder holder) {
    if (open == holders.length) {
      holders = Arrays.copyOf(holders, 2 * open);
    }
    if (!holder.equals(holders[open])) {
      holders[open] = holder;
    }
    open++;
  }

  /** Undoes {@link #add}. */
  public void remove(Holder holder) {
    open--;
    for (int n = 0; n < open; n++) {
      if (holder.equals(holders[n])) {
        holders[n] = holders[open];
      }
    }
  }

  /** Returns whether any of them has a field on this grid. */
  public boolean anyOn(Object grid) {
    return Arrays.stream(holders, 0, open)
        .anyMatch(holder -> holder != null && holder.liesOn(grid));
  }

  /** Lets go of the exchanges that are not open, so that closed fields can be collected. */
  public void trim() {
    Arrays.fill(holders, open, holders.length, null);
  }

  /** Throws if {@code call} would touch what any of them holds. */
  public void requireApart(String call, MemorySegment memory, boolean writes) {
    @Nullable Holder[] now = holders;
    for (int n = 0; n < Math.min(open, now.length); n++) {
      Holder holder = now[n];
      if (holder != null) {
        holder.requireApart(call, memory, writes);
      }
    }
  }
}
