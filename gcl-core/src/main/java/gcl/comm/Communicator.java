package gcl.comm;

import java.util.Optional;
import java.util.OptionalInt;

/**
 * A group of ranks, with collectives and a space of messages of its own. Only the library
 * implements it.
 *
 * <p>Every rank of the group makes its collective calls in the same order. A rank may have many
 * threads, but one at a time calls the library, which refuses a second with {@link
 * IllegalStateException}. A wait throws {@link gcl.error.CommunicationException} if it can never
 * end, or at the deadline that {@code GCL_TIMEOUT} sets.
 */
public interface Communicator extends Reducing, Distributing, Messaging, AutoCloseable {
  /** How the members of two communicators compare. */
  enum Likeness {
    /** They are one and the same communicator. */
    IDENTICAL,
    /** They have the same ranks in the same order. */
    CONGRUENT,
    /** They have the same ranks in another order. */
    SIMILAR,
    /** One has a rank that the other lacks. */
    UNEQUAL
  }

  /** Returns this rank's number, from 0. */
  int rank();

  /** Returns the number that each member has in the world, in a new array. */
  int[] worldRanks();

  /** Returns the name of the transport, such as {@code threads} or {@code mpi}. */
  String transport();

  /** Returns the name of this rank's host. */
  String host();

  /** Returns a communicator of the same ranks, whose messages never mix with these. Collective. */
  Communicator duplicate();

  /**
   * Returns a communicator of the ranks that pass the same colour. Collective.
   *
   * @param key orders the new ranks; those with equal keys keep their order
   */
  default Communicator split(int colour, int key) {
    return split(OptionalInt.of(colour), key).orElseThrow();
  }

  /** Splits likewise, but a rank that passes no colour gets no communicator. Collective. */
  Optional<Communicator> split(OptionalInt colour, int key);

  /** Returns a communicator of the ranks on this rank's host, in their order here. Collective. */
  Communicator splitByHost();

  /**
   * Returns a communicator of the ranks that are in both this and {@code other}, in their order
   * here. Collective over those ranks alone, who all name the two in the same order.
   */
  Communicator intersection(Communicator other);

  /** Returns the communicator of this rank alone, which is the same one each time. Local. */
  Communicator self();

  /** Compares the members of this and {@code other}. Local. */
  Likeness compare(Communicator other);

  /** Returns whether every member of this is one of {@code other}. Local. */
  boolean isSubsetOf(Communicator other);

  /** Returns seconds since some moment in the past, which differs between processes. */
  double time();

  /** Returns the least step in which {@link #time} is seen to advance, in seconds. */
  double timeResolution();

  /** Returns the CPUs that the calling thread may run on, in ascending order. */
  int[] affinity();

  /**
   * Confines the calling thread, and those that it starts from now on, to {@code cpus}.
   *
   * @throws UnsupportedOperationException on a system other than Linux
   */
  void setAffinity(int... cpus);

  /**
   * Shares out the CPUs that each host's ranks may now run on, in whole cores where there are
   * enough, and confines each rank to its share. Collective. It does nothing outside Linux.
   */
  void spreadOverCores();

  /**
   * Frees the communicator, with no wait for other ranks. Requests under way still complete. The
   * world and {@link #self} last as long as the job, so closing them does nothing.
   */
  @Override
  void close();
}
