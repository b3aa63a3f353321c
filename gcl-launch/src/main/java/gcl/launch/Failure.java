package gcl.launch;

import gcl.error.CommunicationException;
import gcl.error.RankFailedException;
import gcl.launch.command.ExitStatus;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Objects;

/** What a user is told of an exception. Only a fault in code comes with a stack trace. */
record Failure(ExitStatus status, String message) {
  static Failure of(Throwable thrown) {
    if (thrown instanceof RankFailedException failed && failed.getCause() != null) {
      Failure own = of(failed.getCause());
      boolean placed = own.status == ExitStatus.BAD_INPUT || own.message.startsWith("rank ");
      return placed ? own : new Failure(own.status, "rank " + failed.rank() + ": " + own.message);
    }
    return switch (thrown) {
      case IllegalArgumentException _ -> new Failure(ExitStatus.BAD_INPUT, text(thrown));
      case CommunicationException _ -> new Failure(ExitStatus.FAILURE, text(thrown));
      case UncheckedIOException e -> new Failure(ExitStatus.FAILURE, text(e) + ": " + e.getCause());
      case UndeclaredThrowableException e when e.getCause() != null -> of(e.getCause());
      default -> new Failure(ExitStatus.FAILURE, trace(thrown));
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
