package gcl.internal.trace;

import jdk.jfr.FlightRecorder;

/**
 * The gate before the event classes. Loading one of those starts much of JDK Flight Recorder, or
 * fails in a runtime that lacks it, so nothing may touch them until {@link #isStarted}.
 */
public final class Jfr {
  private static final boolean PRESENT = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private Jfr() {}

  /** Returns whether anybody has ever asked this JVM for a recording. This reads one field. */
  public static boolean isStarted() {
    return PRESENT && FlightRecorder.isInitialized();
  }
}
