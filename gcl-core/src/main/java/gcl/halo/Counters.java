package gcl.halo;

import java.time.Duration;

/** What an exchange has done on one rank. A {@link Summary} compares its times over all ranks. */
public final class Counters {
  private final long steps;
  private final Duration pack;
  private final Duration send;
  private final Duration waiting;
  private final Duration unpack;
  private final long bytesSent;
  private final long bytesReceived;
  private final long bytesLocal;
  private final long messagesSent;

  Counters(
      long steps,
      Duration pack,
      Duration send,
      Duration waiting,
      Duration unpack,
      long bytesSent,
      long bytesReceived,
      long bytesLocal,
      long messagesSent) {
    this.steps = steps;
    this.pack = pack;
    this.send = send;
    this.waiting = waiting;
    this.unpack = unpack;
    this.bytesSent = bytesSent;
    this.bytesReceived = bytesReceived;
    this.bytesLocal = bytesLocal;
    this.messagesSent = messagesSent;
  }

  /** Returns the number of steps completed. */
  public long steps() {
    return steps;
  }

  /** Returns the time spent copying into buffers. */
  public Duration pack() {
    return pack;
  }

  /** Returns the time spent handing messages to the transport. */
  public Duration send() {
    return send;
  }

  /** Returns the time spent waiting for neighbours. */
  public Duration waiting() {
    return waiting;
  }

  /** Returns the time spent filling ghosts, from buffers or straight from fields. */
  public Duration unpack() {
    return unpack;
  }

  /** Returns the size of the cells that went to other ranks. */
  public long bytesSent() {
    return bytesSent;
  }

  /** Returns the size of the cells that came from other ranks. */
  public long bytesReceived() {
    return bytesReceived;
  }

  /** Returns the size of the cells that wrapped around within the rank. */
  public long bytesLocal() {
    return bytesLocal;
  }

  /** Returns one for each step and each rank that got cells, whatever the route. */
  public long messagesSent() {
    return messagesSent;
  }

  @Override
  public String toString() {
    return ("%d steps: pack %s, send %s, waiting %s, unpack %s; %d bytes sent in %d messages, %d"
            + " received, %d local")
        .formatted(
            steps, pack, send, waiting, unpack, bytesSent, messagesSent, bytesReceived, bytesLocal);
  }
}
