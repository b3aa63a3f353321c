package gcl.error;

import java.io.Serial;

/** A rank threw, which ends the job. The cause is that rank's own exception. */
public final class RankFailedException extends CommunicationException {
  @Serial private static final long serialVersionUID = 1;

  /** The world rank that failed first. */
  private final int rank;

  /** Reports that {@code rank} of the world threw {@code cause}. */
  public RankFailedException(int rank, Throwable cause) {
    super("rank " + rank + " failed: " + cause, cause);
    this.rank = rank;
  }

  /** Returns the world rank that failed first. */
  public int rank() {
    return rank;
  }
}
