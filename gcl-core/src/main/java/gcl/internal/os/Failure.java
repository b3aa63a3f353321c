package gcl.internal.os;

import gcl.error.CommunicationException;
import gcl.error.FileException;
import gcl.error.RankFailedException;
import java.io.PrintWriter;
import java.io.Serial;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Objects;

/**
 * What a user is told of an exception that ends the process. Only a fault in code comes with a
 * stack trace.
 *
 * @param status the process's exit status
 */
public record Failure(int status, String message) {
  /** The status of a check that has found a wrong result. */
  public static final int WRONG_RESULT = 1;

  /** The status for a user's mistake. */
  public static final int BAD_INPUT = 2;

  /** The status for every other failure. */
  public static final int WHILE_RUNNING = 3;

  /** Ends a job for a failure whose message has been printed already. */
  public static final class Reported extends RuntimeException {
    @Serial private static final long serialVersionUID = 1;

    private final int status;

    public Reported(int status) {
      this.status = status;
    }
  }

  /** Prints the message to standard error, if there is one. */
  public void print() {
    if (!message.isEmpty()) {
      System.out.flush();
      System.err.println("gcl: " + message);
      System.err.flush();
    }
  }

  /** Describes {@code thrown}. */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof RankFailedException failed && failed.getCause() != null) {
      Failure own = of(failed.getCause());
      boolean placed =
          own.status == BAD_INPUT || own.message.isEmpty() || own.message.startsWith("rank ");
      return placed ? own : new Failure(own.status, "rank " + failed.rank() + ": " + own.message);
    }
    return switch (thrown) {
      case Reported reported -> new Failure(reported.status, "");
      case IllegalArgumentException _ -> new Failure(BAD_INPUT, text(thrown));
      case CommunicationException _, FileException _ -> new Failure(WHILE_RUNNING, text(thrown));
      case UncheckedIOException e -> new Failure(WHILE_RUNNING, text(e) + ": " + e.getCause());
      case UndeclaredThrowableException e when e.getCause() != null -> of(e.getCause());
      default -> new Failure(WHILE_RUNNING, trace(thrown));
    };
  }

  private static String text(Throwable thrown) {
    return Objects.requireNonNullElse(thrown.getMessage(), trace(thrown));
  }

  private static String trace(Throwable thrown) {
    var text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return text.toString().strip();
  }
}
