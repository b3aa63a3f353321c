package gcl.error;

import java.io.Serial;

/**
 * The system failed to read or write a file, as when a disk is full. Every rank throws it alike, so
 * the job can go on.
 */
public final class FileException extends RuntimeException {
  @Serial private static final long serialVersionUID = 1;

  /** Creates an exception whose message names the file, the cause and the remedy. */
  public FileException(String message) {
    super(message);
  }
}
