package gcl.io;

import gcl.comm.Reduction;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.settings.Setting;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * The few ranks that read and write a file for the rest, since a parallel file system serves a few
 * large requests better than many small ones. Each is the first of a group of consecutive ranks,
 * which launchers usually put on one host.
 */
record Aggregators(int ranks, int groupSize) {
  private static final int USUAL_ON_A_HOST = 4;

  /** Collective. */
  static Aggregators forWriting(GroupCommunicator comm) {
    return choose(comm, /* writes= */ true);
  }

  /** By default all ranks read if they are on one host, as they share its cache. Collective. */
  static Aggregators forReading(GroupCommunicator comm) {
    return choose(comm, /* writes= */ false);
  }

  private static Aggregators choose(GroupCommunicator comm, boolean writes) {
    OptionalInt given = comm.context().settings().get(Setting.AGGREGATORS);
    int here = comm.ranksOnHost().length;
    boolean allRead = !writes && here == comm.size();
    int onHost = given.orElse(allRead ? comm.size() : USUAL_ON_A_HOST);
    return new Aggregators(comm.size(), comm.allReduce(Math.ceilDiv(here, onHost), Reduction.MAX));
  }

  int count() {
    return Math.ceilDiv(ranks, groupSize);
  }

  /** Returns the rank of the nth aggregator. */
  int rank(int n) {
    return n * groupSize;
  }

  /** Returns the aggregator of a rank's group. */
  int of(int rank) {
    return rank - rank % groupSize;
  }

  /** Returns a rank, and the rest of its group if it is an aggregator. */
  IntStream servedBy(int rank) {
    return IntStream.range(rank, of(rank) == rank ? Math.min(rank + groupSize, ranks) : rank + 1);
  }
}
