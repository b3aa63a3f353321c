package gcl.particle;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import java.util.Optional;
import java.util.function.Function;

/** Makes one rank's complaint every rank's, so that none goes on to wait for one that stopped. */
final class Verdict {
  private Verdict() {}

  /** Throws on all ranks with the complaint of the lowest that has one. Collective. */
  static void share(
      Communicator comm, Optional<String> complaint, Function<String, RuntimeException> failure) {
    int first = comm.allReduce(complaint.isPresent() ? comm.rank() : comm.size(), Reduction.MIN);
    if (first < comm.size()) {
      String cause = comm.broadcast(first, complaint.orElse(""), Codec.STRING);
      throw failure.apply("rank " + first + ": " + cause);
    }
  }
}
