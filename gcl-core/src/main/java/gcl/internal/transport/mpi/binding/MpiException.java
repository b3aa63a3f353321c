package gcl.internal.transport.mpi.binding;

import gcl.error.CommunicationException;
import java.io.Serial;

/** An MPI call returned an error code. */
public final class MpiException extends CommunicationException {
  @Serial private static final long serialVersionUID = 1;

  private final boolean truncated;

  /** Reports that {@code function} failed, with MPI's own {@code explanation}. */
  public MpiException(String function, String explanation, boolean truncated) {
    super(function + " failed: " + explanation.strip());
    this.truncated = truncated;
  }

  /** Returns whether the error's class is {@code MPI_ERR_TRUNCATE}. */
  public boolean truncated() {
    return truncated;
  }
}
