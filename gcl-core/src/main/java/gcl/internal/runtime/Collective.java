package gcl.internal.runtime;

import gcl.comm.Communicator;
import java.util.function.Supplier;

/**
 * Runs a collective call that is made of several others, such as the planning of an exchange, so
 * that a failure at any point of it is treated as {@link Group#collective} describes. The call
 * holds the rank's turn throughout.
 */
public final class Collective {
  private Collective() {}

  /** Returns the result of {@code body}. The {@code call} is the method that the program called. */
  public static <T> T call(Communicator comm, String call, Supplier<T> body) {
    return Group.of(comm).collective(call, body);
  }

  /** Is like {@link #call}, with no result. */
  public static void run(Communicator comm, String call, Runnable body) {
    Group.of(comm).runCollective(call, body);
  }
}
