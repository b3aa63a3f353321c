package gcl.grid;

import java.util.Locale;

/** Who drives the exchange of device fields. */
public enum DeviceMode {
  /** The host: it has the device pack, sends plain messages, and has the device unpack. */
  MPI,

  /**
   * Like {@link #MPI}, but cells go straight into the buffer or field of a neighbour that shares
   * memory.
   */
  SYNC,

  /**
   * The device's queue. Packing, signalling, waiting and unpacking are queued behind the user's
   * kernels, and the ghosts are valid for whatever is queued after the exchange.
   */
  ASYNC,

  /** Like {@link #ASYNC}, but one kernel does it all; a split exchange takes one for each half. */
  GPU;

  /** Returns the name in lower case, as settings spell it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
