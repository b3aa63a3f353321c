package gcl.programs.check;

import gcl.comm.Communicator;
import java.util.function.BiConsumer;

/**
 * One named part of the contract.
 *
 * @param name the topic, a dot, and what is checked
 * @param body runs on every rank of the world, and reports to the run instead of throwing
 */
record Check(String name, BiConsumer<Communicator, CheckRun> body) {
  /** Returns a check that runs {@code oneCase} once for each random case. */
  static Check repeated(String name, BiConsumer<Communicator, CheckRun> oneCase) {
    return new Check(name, (comm, run) -> run.repeat(() -> oneCase.accept(comm, run)));
  }
}
