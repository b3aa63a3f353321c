package gcl.comm;

/**
 * A {@link RankProgram} that returns a value.
 *
 * @param <T> the type of that value
 */
@FunctionalInterface
public interface RankFunction<T> {
  /** Runs one rank, whose communicator over all ranks is {@code comm}. */
  T call(Communicator comm) throws Exception;
}
