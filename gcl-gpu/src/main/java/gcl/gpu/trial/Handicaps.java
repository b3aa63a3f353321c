package gcl.gpu.trial;

import java.time.Duration;

/** Ways to make the exchanges worse that are planned on a thread while one of these is bound. */
public final class Handicaps {
  /** Launches once for each face and field, as hand-written solvers do. */
  public static final ScopedValue<Boolean> LAUNCH_PER_FACE = ScopedValue.newInstance();

  /** Ends the device's own waits after this long, while the host's follow the setting. */
  public static final ScopedValue<Duration> DEVICE_TIMEOUT = ScopedValue.newInstance();

  private Handicaps() {}
}
