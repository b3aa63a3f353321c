package gcl.error;

import java.io.Serial;

/** Ranks could not reach each other: a wait timed out or can never end, or the transport failed. */
public class CommunicationException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  /** Creates an exception whose message names the call, the cause and the remedy. */
  public CommunicationException(String message) {
    super(message);
  }

  /** Creates an exception that another one caused. */
  public CommunicationException(String message, Throwable cause) {
    super(message, cause);
  }
}
