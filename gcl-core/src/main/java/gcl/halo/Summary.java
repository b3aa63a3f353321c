package gcl.halo;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.internal.spi.Phase;
import gcl.internal.trace.Imbalance;
import gcl.internal.trace.RankTimes;
import java.time.Duration;
import java.util.OptionalInt;

/**
 * How the time in one exchange is spread over its ranks. It is the same on all of them, and {@link
 * #toString} is a table of it.
 */
public final class Summary {
  /** One kind of time, over all ranks. */
  public static final class Spread {
    private final Imbalance imbalance;
    private final Phase phase;

    private Spread(Imbalance imbalance, Phase phase) {
      this.imbalance = imbalance;
      this.phase = phase;
    }

    /** Returns the least time of any rank. */
    public Duration least() {
      return Duration.ofNanos(imbalance.least(phase).nanos(phase));
    }

    /** Returns the lowest rank that spent {@link #least}. */
    public int leastRank() {
      return imbalance.least(phase).rank();
    }

    /** Returns the mean over the ranks. */
    public Duration mean() {
      return Duration.ofNanos(Math.round(imbalance.mean(phase)));
    }

    /** Returns the greatest time of any rank. */
    public Duration most() {
      return Duration.ofNanos(imbalance.most(phase).nanos(phase));
    }

    /** Returns the lowest rank that spent {@link #most}. */
    public int mostRank() {
      return imbalance.most(phase).rank();
    }

    @Override
    public String toString() {
      return "least %s on rank %d, mean %s, most %s on rank %d"
          .formatted(least(), leastRank(), mean(), most(), mostRank());
    }
  }

  private final Imbalance imbalance;

  private Summary(Imbalance imbalance) {
    this.imbalance = imbalance;
  }

  /** Brings together each rank's counters. Collective. */
  static Summary gather(Communicator comm, String name, RankTimes own) {

    return new Summary(new Imbalance(name, comm.allGather(own, Codec.ofRecord(RankTimes.class))));
  }

  /** Returns the time spent copying into buffers. */
  public Spread pack() {
    return new Spread(imbalance, Phase.PACK);
  }

  /** Returns the time spent handing messages to the transport. */
  public Spread send() {
    return new Spread(imbalance, Phase.SEND);
  }

  /** Returns the time spent waiting for neighbours. */
  public Spread waiting() {
    return new Spread(imbalance, Phase.WAIT);
  }

  /** Returns the time spent filling ghosts. */
  public Spread unpack() {
    return new Spread(imbalance, Phase.UNPACK);
  }

  /** Returns the sum of the other four, taken rank by rank. */
  public Spread total() {
    return new Spread(imbalance, Phase.STEP);
  }

  /**
   * Returns the rank that the others wait for, if one stands out. Of the ranks that have
   * neighbours, that is the one that waits least. It is named when the median wait of the others is
   * over twice its own, and the difference is over 10 % of their time in the exchange.
   */
  public OptionalInt straggler() {
    return imbalance.straggler();
  }

  @Override
  public String toString() {
    return imbalance.ofExchange();
  }
}
