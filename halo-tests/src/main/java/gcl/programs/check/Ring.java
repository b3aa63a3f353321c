package gcl.programs.check;

import gcl.comm.Communicator;
import java.util.stream.IntStream;

/** A communicator's ranks, arranged in a ring. One rank alone is its own neighbour. */
final class Ring {
  private Ring() {}

  static int next(Communicator comm) {
    return (comm.rank() + 1) % comm.size();
  }

  static int previous(Communicator comm) {
    return (comm.rank() + comm.size() - 1) % comm.size();
  }

  static IntStream ranks(Communicator comm) {
    return IntStream.range(0, comm.size());
  }
}
