package gcl.io;

/**
 * A range of a file that is to be read, cut into one domain for each aggregator. In each round, an
 * aggregator reads the next aligned block of its domain.
 */
final class FileDomains {
  private static final int PAGE_BYTES = 4 << 10;

  /** With so many units, one more makes little difference between two domains. */
  private static final int UNITS_IN_A_DOMAIN = 16;

  /** The bytes from {@code begin} up to {@code end}. */
  record Range(long begin, long end) {
    long bytes() {
      return Math.max(0, end - begin);
    }

    boolean meets(Range other) {
      return Math.max(begin, other.begin) < Math.min(end, other.end);
    }

    Range hull(Range other) {
      return new Range(Math.min(begin, other.begin), Math.max(end, other.end));
    }

    /** Returns the same range from the start of its first page, but not from before a limit. */
    Range fromPage(long limit) {
      return new Range(Math.max(limit, begin - begin % PAGE_BYTES), end);
    }
  }

  /** The range that changes no hull. */
  static final Range NOTHING = new Range(Long.MAX_VALUE, 0);

  private final Range all;
  private final Aggregators aggregators;

  /** Domains begin at multiples of this, which is a whole block unless they are short. */
  private final long unit;

  FileDomains(Range all, Aggregators aggregators) {
    this.all = all;
    this.aggregators = aggregators;
    long wanted = all.bytes() / aggregators.count() / UNITS_IN_A_DOMAIN;
    this.unit = Math.clamp(Long.highestOneBit(wanted), PAGE_BYTES, FileStripes.BYTES);
  }

  /** Returns a number of rounds in which every aggregator comes to its end. */
  long rounds() {
    return all.bytes() == 0
        ? 0
        : (all.bytes() / aggregators.count() + 2 * unit) / FileStripes.BYTES + 2;
  }

  /** Returns a rank's domain, which is empty unless it is an aggregator. */
  Range domain(int rank) {
    int n = rank / aggregators.groupSize();
    return aggregators.rank(n) == rank && all.bytes() > 0
        ? new Range(boundary(n), boundary(n + 1))
        : new Range(0, 0);
  }

  /** Returns what a rank reads in a round, which may be nothing. */
  Range block(int rank, long round) {
    Range domain = domain(rank);
    long aligned = (domain.begin / FileStripes.BYTES + round) * FileStripes.BYTES;
    return new Range(
        Math.clamp(aligned, domain.begin, domain.end),
        Math.clamp(aligned + FileStripes.BYTES, domain.begin, domain.end));
  }

  private long boundary(int n) {
    long first = all.begin / unit;
    long units = Math.ceilDiv(all.end, unit) - first;
    long before =
        units / aggregators.count() * n + units % aggregators.count() * n / aggregators.count();
    return Math.clamp((first + before) * unit, all.begin, all.end);
  }
}
