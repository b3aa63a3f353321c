package gcl.launch.command;

import gcl.launch.flags.Flag;
import java.util.List;

/** One command of {@code gcl}. A module offers it with {@code provides Command with ...}. */
public interface Command {
  /** Returns the word or words that select this command, such as {@code bench halo}. */
  String name();

  /** Returns what it does, in one short line in lower case. */
  String summary();

  /** Returns its own flags; those of {@code CommonFlags.all()} are added. */
  List<Flag> flags();

  /** Returns what follows the flags, as the help shows it; empty if nothing may. */
  default String operands() {
    return "";
  }

  /**
   * Returns whether this is one job, started through {@link Invocation#onRanks}. If not, a batch
   * script runs the whole command once, and leaves it to start what it needs.
   */
  default boolean isOneJob() {
    return true;
  }

  /** Returns whether {@code GCL_RANKS} counts here, and so beats a profile's default flag. */
  default boolean heedsRanksSetting() {
    return false;
  }

  /** Returns whether it can put fields on a device, which a benchmark has to declare. */
  default boolean heedsDevice() {
    return !name().startsWith("bench ");
  }

  /** Returns the call that a batch script makes, which later edits of its input must not reach. */
  default Invocation toQueue(Invocation invocation) {
    return invocation;
  }

  /** Returns how many ranks a batch script asks for, if this is not one job. */
  default int mostRanks(Invocation invocation) {
    return invocation.ranks().orElse(1);
  }

  /**
   * Checks the input, then does the work, usually through {@link Invocation#onRanks}. Under a
   * launcher every process calls this.
   *
   * @throws IllegalArgumentException for bad input; its message is all that the user sees
   */
  ExitStatus run(Invocation invocation);
}
