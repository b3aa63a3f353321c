package gcl.internal.runtime;

import gcl.internal.os.NativeBuffer;
import gcl.internal.os.Resources;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.PersistentRequest;
import gcl.internal.transport.SharedHeap;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.SharedMemory.Offer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The ways in which a rank connects with its peers. Only those take part in a call, and each of
 * them names this rank in its own.
 *
 * @param purpose completes "rank 2 waits for rank 3 in ..."
 */
public record PeerSetup(GroupCommunicator comm, String purpose) {
  /** A block of this rank's and a block of a peer's, which both ranks see. */
  public record SharedBuffers(NativeBuffer own, NativeBuffer other) {
    /** Gives up this rank's hold on both. */
    public void close() {
      own.close();
      other.close();
    }
  }

  /** Where messages to and from a peer go: its number on the wire, and the tag that each chose. */
  public record MessageAddress(Endpoint wire, int peer, int ownTag, int peerTag) {
    /** Sets up the send of this memory. */
    public PersistentRequest send(MemorySegment data) {
      return wire.repeatedSend(peer, peerTag, data);
    }

    /** Sets up the receive into this memory. */
    public PersistentRequest receive(MemorySegment into) {
      return wire.repeatedReceive(peer, ownTag, into);
    }
  }

  /**
   * Sends {@code words[n]} to {@code peers[n]}, and returns what each sent back, which is as long.
   */
  public long[][] swap(int[] peers, long[][] words) {
    return Group.of(comm).swap(peers, words, purpose);
  }

  /** Hands each peer an object, and returns theirs. All ranks are threads of this process. */
  public <T> List<T> swapObjects(int[] peers, List<T> own, Class<T> type) {
    SharedHeap heap = comm.context().transport().sharedHeap().orElseThrow();
    long[][] handles =
        swap(
            peers,
            own.stream().map(object -> new long[] {heap.put(object)}).toArray(long[][]::new));
    return Stream.of(handles).map(handle -> heap.take(handle[0], type)).toList();
  }

  /** Returns an address for messages with each peer, which holds until {@code owner} closes. */
  public List<MessageAddress> addresses(int[] peers, Resources owner) {
    if (peers.length == 0) {
      return List.of();
    }
    RankContext context = comm.context();
    int tag = context.tags().take();
    owner.add(() -> context.tags().release(tag));
    long[][] own = new long[peers.length][];
    Arrays.fill(own, new long[] {tag});
    long[][] theirs = swap(peers, own);
    Endpoint wire = context.transport().wire();
    return IntStream.range(0, peers.length)
        .mapToObj(n -> new MessageAddress(wire, comm.worldRank(peers[n]), tag, (int) theirs[n][0]))
        .toList();
  }

  /** Returns whether a peer is on this rank's host. */
  public boolean isNear(int peer) {
    return memory().reaches(comm.worldRank(peer));
  }

  /**
   * Shares a new, zeroed block of {@code ownBytes[n]} with each peer, and one of the peer's. The
   * result is empty, on both sides, for a peer with which that cannot be done.
   */
  public List<Optional<SharedBuffers>> share(int[] peers, long[] ownBytes, long[] theirBytes) {
    List<Optional<Offer>> offers =
        IntStream.range(0, peers.length)
            .mapToObj(n -> isNear(peers[n]) ? memory().offer(ownBytes[n]) : Optional.<Offer>empty())
            .toList();
    List<Optional<NativeBuffer>> others = attach(peers, offers, theirBytes);
    List<Optional<SharedBuffers>> shared = new ArrayList<>();
    for (int n = 0; n < peers.length; n++) {
      Optional<NativeBuffer> own = offers.get(n).map(Offer::block);
      shared.add(others.get(n).map(other -> new SharedBuffers(own.orElseThrow(), other)));
      if (others.get(n).isEmpty()) {
        own.ifPresent(NativeBuffer::close);
      }
    }
    return shared;
  }

  /**
   * Makes each peer an offer, which it then withdraws, and returns the blocks that they offer. The
   * result is empty, on both sides, unless both have offered and attached.
   */
  public List<Optional<NativeBuffer>> attach(
      int[] peers, List<Optional<Offer>> offers, long[] theirBytes) {
    try {
      long[][] offered =
          offers.stream()
              .map(offer -> offer.map(made -> new long[] {1, made.handle()}).orElse(new long[2]))
              .toArray(long[][]::new);
      long[][] theirs = swap(peers, offered);
      List<Optional<NativeBuffer>> others = new ArrayList<>();
      for (int n = 0; n < peers.length; n++) {
        boolean both = offers.get(n).isPresent() && theirs[n][0] == 1;
        others.add(
            both
                ? memory().attach(comm.worldRank(peers[n]), theirs[n][1], theirBytes[n])
                : Optional.empty());
      }
      long[][] answers =
          swap(
              peers,
              others.stream()
                  .map(other -> new long[] {other.isPresent() ? 1 : 0})
                  .toArray(long[][]::new));
      for (int n = 0; n < peers.length; n++) {
        if (answers[n][0] == 0) {
          others.set(n, Optional.empty()).ifPresent(NativeBuffer::close);
        }
      }
      return others;
    } finally {
      offers.stream()
          .flatMap(Optional::stream)
          .map(Offer::withdraw)
          .distinct()
          .forEach(Runnable::run);
    }
  }

  private SharedMemory memory() {
    return comm.context().transport().sharedMemory();
  }
}
