package gcl;

import gcl.comm.Communicator;
import gcl.group.Jobs;
import gcl.settings.Setting;
import gcl.settings.Settings;
import java.util.function.Consumer;

/** Starts a program on all ranks. */
public final class World {
  private World() {}

  /**
   * Runs {@code program} on every rank, and returns when all have.
   *
   * @throws gcl.error.RankFailedException if a rank throws, which ends the others
   */
  public static void run(Consumer<Communicator> program) {
    Settings settings = Settings.load();
    Jobs.onThreads(settings.get(Setting.RANKS), settings, program);
  }

  /**
   * Runs {@code program} on {@code ranks} ranks, and returns when all have.
   *
   * @throws gcl.error.RankFailedException if a rank throws, which ends the others
   */
  public static void run(int ranks, Consumer<Communicator> program) {
    Jobs.onThreads(ranks, Settings.load(), program);
  }
}
