package gcl.programs.check;

import gcl.comm.Communicator;

/** A rank's neighbours when all stand in a circle. One rank alone is its own. */
final class Ring {
  private Ring() {}

  static int next(Communicator comm) {
    return (comm.rank() + 1) % comm.size();
  }

  static int previous(Communicator comm) {
    return (comm.rank() + comm.size() - 1) % comm.size();
  }
}
