package gcl.internal.transport.mpi;

/** The tags on a job's control communicator. */
final class ControlTags {
  /** A rank's claim to report a failure. */
  static final int CLAIM = 0;

  /** Whether a rank has returned, and its answer. */
  static final int QUESTION = 1;

  static final int ANSWER = 2;

  /** The votes that look for a deadlock. */
  static final int DEADLOCK = 3;

  /** The votes on hosts, and before a communicator is made or freed. */
  static final int SET_UP = 4;

  /** The votes at the end, which must not meet what a failed call has left of the others. */
  static final int END = 5;

  /** The tags from here on are for {@code MPI_Comm_create_group}. */
  static final int FIRST_FREE = 6;

  private ControlTags() {}
}
