package gcl.internal.spi;

import gcl.comm.Communicator;
import gcl.internal.settings.Settings;
import java.util.List;
import java.util.Optional;

/** What the library does for a device module on one rank of one communicator. */
public interface RankServices {
  Communicator communicator();

  /** Returns this rank's number among the communicator's ranks on its host. Local. */
  int rankOnHost();

  Settings settings();

  /**
   * Returns the way to connect with other ranks. The purpose completes "... waits for rank 3 in".
   */
  Peers peers(String purpose);

  /**
   * Returns the number of ranks in this process, which is 1 unless all of the job's are threads.
   */
  int ranksInProcess();

  /**
   * Returns whether all ranks of the job are threads of this process, even if there is just one.
   */
  boolean isOneProcess();

  /** Takes the rank's lock. */
  RankLock enter();

  /** Waits as any call of the library does, and advances {@code work} meanwhile. */
  void await(Awaited awaited, Activity work);

  /** Runs {@code body}, and has each of its waits advance {@code work}. */
  void advancing(Activity work, Runnable body);

  /** Throws on every rank unless all state the same facts. Collective. */
  void requireAgreement(List<String> facts);

  /** Returns, on every rank, the complaint of the lowest rank that has one. Collective. */
  Optional<String> firstComplaint(Optional<String> complaint);

  /**
   * Notes an open device, and returns what to run as it closes. If it never does, the checking mode
   * says so, and the rank's end runs {@code check}, which throws what closing would have reported.
   */
  Runnable track(Runnable check);

  /**
   * Has {@code leftover} freed when the job ends, and returns what withdraws this request. That is
   * empty if a failure ends the process instead, which frees everything.
   */
  Optional<Runnable> freeAtEnd(Leftover leftover);
}
