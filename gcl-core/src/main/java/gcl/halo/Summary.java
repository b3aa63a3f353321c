package gcl.halo;

import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.internal.trace.Balance;
import gcl.internal.trace.Kind;
import gcl.internal.trace.Share;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * How the time in one exchange is spread over its ranks. It is the same on all of them, and {@link
 * #toString} is a table of it.
 */
public final class Summary {
  /** One kind of time, over all ranks. */
  public static final class Spread {
    private final Duration least;
    private final int leastRank;
    private final Duration mean;
    private final Duration most;
    private final int mostRank;

    private Spread(Duration least, int leastRank, Duration mean, Duration most, int mostRank) {
      this.least = least;
      this.leastRank = leastRank;
      this.mean = mean;
      this.most = most;
      this.mostRank = mostRank;
    }

    /** Returns the least time of any rank. */
    public Duration least() {
      return least;
    }

    /** Returns the lowest rank that spent {@link #least}. */
    public int leastRank() {
      return leastRank;
    }

    /** Returns the mean over the ranks. */
    public Duration mean() {
      return mean;
    }

    /** Returns the greatest time of any rank. */
    public Duration most() {
      return most;
    }

    /** Returns the lowest rank that spent {@link #most}. */
    public int mostRank() {
      return mostRank;
    }

    @Override
    public String toString() {
      return "least %s on rank %d, mean %s, most %s on rank %d"
          .formatted(least, leastRank, mean, most, mostRank);
    }
  }

  private final Balance balance;

  private Summary(Balance balance) {
    this.balance = balance;
  }

  /** Brings together each rank's counters. Collective. */
  static Summary gather(Communicator comm, String name, Counters own) {
    long[] words = {
      own.bytesSent() + own.bytesReceived(),
      own.steps(),
      own.pack().toNanos(),
      own.send().toNanos(),
      own.waiting().toNanos(),
      own.unpack().toNanos()
    };
    long[] all = new long[words.length * comm.size()];
    comm.allGather(Span.of(words), Span.of(all));
    List<Share> shares = new ArrayList<>();
    for (int rank = 0, at = 0; at < all.length; rank++, at += words.length) {
      shares.add(
          new Share(
              rank, all[at] > 0, all[at + 1], all[at + 2], all[at + 3], all[at + 4], all[at + 5]));
    }
    return new Summary(new Balance(name, shares));
  }

  /** Returns the time spent copying into buffers. */
  public Spread pack() {
    return spread(Kind.PACK);
  }

  /** Returns the time spent handing messages to the transport. */
  public Spread send() {
    return spread(Kind.SEND);
  }

  /** Returns the time spent waiting for neighbours. */
  public Spread waiting() {
    return spread(Kind.WAIT);
  }

  /** Returns the time spent filling ghosts. */
  public Spread unpack() {
    return spread(Kind.UNPACK);
  }

  /** Returns the sum of the other four, taken rank by rank. */
  public Spread total() {
    return spread(Kind.STEP);
  }

  /**
   * Returns the rank that the others wait for, if one stands out. That is the rank with neighbours
   * that waits least, provided that the median of the others waits twice as long, and that the
   * difference is a tenth of its time in the exchange.
   */
  public OptionalInt straggler() {
    return balance.straggler();
  }

  @Override
  public String toString() {
    return balance.ofExchange();
  }

  private Spread spread(Kind kind) {
    Share least = balance.least(kind);
    Share most = balance.most(kind);
    return new Spread(
        Duration.ofNanos(least.nanos(kind)),
        least.rank(),
        Duration.ofNanos(Math.round(balance.mean(kind))),
        Duration.ofNanos(most.nanos(kind)),
        most.rank());
  }
}
