package gcl.gpu.exchange;

import gcl.gpu.driver.CopyQueue;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.Event;
import gcl.internal.os.Resources;
import org.jspecify.annotations.Nullable;

/**
 * Ties the links that go by messages to a queue. An event tells the host when to send, and the
 * unpacking is queued only when all has come. So the device never waits for a message, and MPI is
 * free to use the device itself.
 */
final class StreamMessages {
  private final BufferedLinks buffered;

  /** Copies large messages to and from the host, beside the kernels between begin and end. */
  private final @Nullable CopyQueue copies;

  private final Event ready;
  private long unsent;

  StreamMessages(BufferedLinks buffered, Driver driver, Resources resources) {
    this.buffered = buffered;
    copies = buffered.isStaged() ? driver.copyQueue().orElseThrow() : null;
    ready = resources.keep(copies == null ? driver.event() : copies.event());
  }

  /** Follows the packing. */
  void send(long step) {
    if (copies != null) {
      copies.follow();
      buffered.deliver(copies, step);
    }
    ready.set();
    unsent = step;
  }

  /**
   * Lets the proxies start once the cells are ready, and returns whether that has just happened.
   */
  boolean advance() {
    if (unsent == 0 || !ready.reached()) {
      return false;
    }
    for (int n = 0; n < buffered.links().size(); n++) {
      buffered.links().get(n).signals().tell(SignalPage.ARRIVED, unsent);
    }
    unsent = 0;
    return true;
  }

  /** Precedes the unpacking. The step's messages have come. */
  void receive(long step) {
    if (copies != null) {
      buffered.collect(copies, step);
      copies.join();
    }
  }
}
