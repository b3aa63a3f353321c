package gcl.gpu.exchange;

import gcl.internal.spi.PersistentRequest;

/** Stands in for a distant neighbour on a signal page: it turns signals into messages, and back. */
final class MessageProxy {
  private final SignalPage signals;
  private final PersistentRequest send;
  private final PersistentRequest receive;
  private long started;
  private long sent;
  private long received;

  /** Takes the neighbour's side of the signal page. */
  MessageProxy(SignalPage signals, PersistentRequest send, PersistentRequest receive) {
    this.signals = signals;
    this.send = send;
    this.receive = receive;
  }

  boolean advance(long step) {
    long before = started + sent + received;
    // The signal also says that the last step is unpacked, so one inbox is enough.
    if (started < step && signals.read(SignalPage.ARRIVED) >= step) {
      receive.start();
      send.start();
      started = step;
    }
    if (sent < started && send.test()) {
      sent = started;
    }
    if (received < started && receive.test()) {
      received = started;
      signals.tell(SignalPage.ARRIVED, received);
    }
    return started + sent + received != before;
  }

  /** Returns whether the rank's own device has yet to pack. */
  boolean idle(long step) {
    return started < step;
  }

  boolean done(long step) {
    return sent == step && received == step;
  }
}
