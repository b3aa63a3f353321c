package gcl.halo;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.internal.spi.Phase;
import gcl.internal.trace.Balance;
import gcl.internal.trace.Share;
import java.time.Duration;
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
    var share =
        new Share(
            comm.rank(),
            own.bytesSent() + own.bytesReceived() > 0,
            own.steps(),
            own.pack().toNanos(),
            own.send().toNanos(),
            own.waiting().toNanos(),
            own.unpack().toNanos());
    return new Summary(new Balance(name, comm.allGather(share, Codec.ofRecord(Share.class))));
  }

  /** Returns the time spent copying into buffers. */
  public Spread pack() {
    return spread(Phase.PACK);
  }

  /** Returns the time spent handing messages to the transport. */
  public Spread send() {
    return spread(Phase.SEND);
  }

  /** Returns the time spent waiting for neighbours. */
  public Spread waiting() {
    return spread(Phase.WAIT);
  }

  /** Returns the time spent filling ghosts. */
  public Spread unpack() {
    return spread(Phase.UNPACK);
  }

  /** Returns the sum of the other four, taken rank by rank. */
  public Spread total() {
    return spread(Phase.STEP);
  }

  /**
   * Returns the rank that the others wait for, if one stands out. Of the ranks that have
   * neighbours, that is the one that waits least. It is named when the median wait of the others is
   * over twice its own, and the difference is over 10 % of their time in the exchange.
   */
  public OptionalInt straggler() {
    return balance.straggler();
  }

  @Override
  public String toString() {
    return balance.ofExchange();
  }

  private Spread spread(Phase phase) {
    Share least = balance.least(phase);
    Share most = balance.most(phase);
    return new Spread(
        Duration.ofNanos(least.nanos(phase)),
        least.rank(),
        Duration.ofNanos(Math.round(balance.mean(phase))),
        Duration.ofNanos(most.nanos(phase)),
        most.rank());
  }
}
