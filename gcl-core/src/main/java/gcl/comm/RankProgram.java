package gcl.comm;

/** The code that each rank of a job runs. Any exception that leaves it ends the job. */
@FunctionalInterface
public interface RankProgram {
  /** Runs one rank, whose communicator over all ranks is {@code comm}. */
  void run(Communicator comm) throws Exception;
}
