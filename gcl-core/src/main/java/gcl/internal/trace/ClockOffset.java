package gcl.internal.trace;

/**
 * Turns a rank's clock into rank 0's. The two are compared when the job starts and when it ends,
 * and taken to drift evenly in between.
 */
public record ClockOffset(Reading first, Reading last) {
  /**
   * One comparison: rank 0 asked at {@code asked} and had the answer at {@code answered}, by its
   * own clock, and in between the other rank's showed {@code theirs}.
   */
  public record Reading(long asked, long theirs, long answered) {
    /** Returns the round trip, which bounds the error. */
    public long roundTrip() {
      return answered - asked;
    }

    /** Ranks of one host have one clock, which an estimate could only make worse. */
    long ahead() {
      boolean sameClock = theirs - asked >= 0 && answered - theirs >= 0;
      return sameClock ? 0 : theirs - asked - roundTrip() / 2;
    }
  }

  /** Returns what rank 0's clock showed when the rank's showed {@code theirs}. */
  long toRoot(long theirs) {
    double part = (theirs - first.theirs) / (double) Math.max(1, last.theirs - first.theirs);
    return theirs - first.ahead() - Math.round(part * (double) (last.ahead() - first.ahead()));
  }

  /** Returns the most by which the clocks were uncertain when they were compared. */
  long uncertainty() {
    return Math.max(first.roundTrip(), last.roundTrip());
  }
}
