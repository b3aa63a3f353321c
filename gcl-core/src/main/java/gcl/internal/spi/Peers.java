package gcl.internal.spi;

import gcl.internal.os.NativeBuffer;
import gcl.internal.os.Resources;
import gcl.internal.os.Resources.Resource;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * The ways in which a rank connects with its peers. Only those take part in a call, and each of
 * them names this rank in its own.
 */
public interface Peers {
  /** A block of this rank's and a block of a peer's, which both ranks see. */
  record SharedBuffers(NativeBuffer own, NativeBuffer other) implements Resource {
    @Override
    public void close() {
      own.close();
      other.close();
    }
  }

  /** Where messages to and from one peer go. */
  interface MessageAddress {
    /** Sets up the send of this memory. */
    PersistentRequest send(MemorySegment data);

    /** Sets up the receive into this memory. */
    PersistentRequest receive(MemorySegment into);
  }

  /**
   * Sends {@code words[n]} to {@code peers[n]}, and returns what each sent back, which is as long.
   */
  long[][] swap(int[] peers, long[][] words);

  /** Hands each peer an object, and returns theirs. All ranks are threads of this process. */
  <T> List<T> swapObjects(int[] peers, List<T> own, Class<T> type);

  /** Returns an address for messages with each peer, which holds until {@code owner} closes. */
  List<MessageAddress> addresses(int[] peers, Resources owner);

  /** Returns whether a peer is on this rank's host. */
  boolean isOnHost(int peer);

  /**
   * Shares a new, zeroed block of {@code ownBytes[n]} with each peer, and one of the peer's. The
   * result is empty, on both sides, for a peer with which that cannot be done.
   */
  List<Optional<SharedBuffers>> share(int[] peers, long[] ownBytes, long[] theirBytes);
}
