package gcl.programs.bench;

import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;

/** The flags that mean the same in every benchmark that takes them. Each sets its own defaults. */
public final class BenchFlags {
  public static final Flag RANKS = CommonFlags.RANKS.withDefault(2);
  public static final Flag ROUNDS = Flag.of("rounds", "N", "how often to time each variant");
  public static final Flag MILLIS =
      Flag.of("millis", "N", "the milliseconds for which each operation is timed");
  public static final Flag CELLS = Flag.of("cells", "N", "the whole grid has N x N x N cells");

  private BenchFlags() {}
}
