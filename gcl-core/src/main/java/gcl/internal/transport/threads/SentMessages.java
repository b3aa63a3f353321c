package gcl.internal.transport.threads;

import gcl.internal.transport.Transport;
import java.util.BitSet;

/** Counts what one thread rank has sent. Only that rank may ask. */
public final class SentMessages {
  private final BitSet peers = new BitSet();
  private long messages;
  private long bytes;

  SentMessages() {}

  /** Returns the counts of a rank of a {@link ThreadJob}. */
  public static SentMessages of(Transport transport) {
    return ((ThreadTransport) transport).sent;
  }

  void add(int peer, long length) {
    peers.set(peer);
    messages++;
    bytes += length;
  }

  public long messages() {
    return messages;
  }

  public long bytes() {
    return bytes;
  }

  /** Returns the number of ranks that they went to. */
  public int peers() {
    return peers.cardinality();
  }
}
