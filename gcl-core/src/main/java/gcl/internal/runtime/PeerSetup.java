package gcl.internal.runtime;

import gcl.error.CommunicationException;
import gcl.internal.os.NativeBuffer;
import gcl.internal.os.Resources;
import gcl.internal.spi.Peers;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import gcl.internal.transport.SharedHeap;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.SharedMemory.Offer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Connects a rank with its peers.
 *
 * @param purpose completes "rank 2 waits for rank 3 in ..."
 */
public record PeerSetup(GroupCommunicator comm, String purpose) implements Peers {

  /** A peer's number on the wire, and the tag that each side receives under. */
  private record Tagged(Endpoint wire, int peer, int ownTag, int peerTag)
      implements MessageAddress {
    @Override
    public PersistentRequest send(MemorySegment data) {
      return wire.persistentSend(peer, peerTag, data);
    }

    @Override
    public PersistentRequest receive(MemorySegment into) {
      return wire.persistentReceive(peer, ownTag, into);
    }
  }

  @Override
  public long[][] swap(int[] peers, long[][] words) {
    Group group = comm.openGroup(purpose);
    return group.collective(purpose, () -> swap(group, peers, words));
  }

  /** Each message begins with a {@link CallHeader}'s kind, as it may meet a peer's collective. */
  private long[][] swap(Group group, int[] peers, long[][] words) {
    long kind = CallHeader.epoch(group.epoch());
    long[][] answers = new long[peers.length][];
    var receives = new MessageTransfer[peers.length];
    for (int n = 0; n < peers.length; n++) {
      answers[n] = new long[1 + words[n].length];
      receives[n] = group.receive(peers[n], MemorySegment.ofArray(answers[n]));
    }
    for (int n = 0; n < peers.length; n++) {
      long[] message = LongStream.concat(LongStream.of(kind), LongStream.of(words[n])).toArray();
      group.send(peers[n], MemorySegment.ofArray(message));
    }
    group.await(purpose);
    for (int n = 0; n < peers.length; n++) {
      long got = receives[n].status().bytes() / Long.BYTES;
      if (got != answers[n].length || answers[n][0] != kind) {
        throw new CommunicationException(
            ("rank %d is in %s but rank %d is in another call; check that all ranks make the same"
                    + " calls in the same order")
                .formatted(group.rank(), purpose, peers[n]));
      }
      answers[n] = Arrays.copyOfRange(answers[n], 1, answers[n].length);
    }
    return answers;
  }

  @Override
  public <T> List<T> swapObjects(int[] peers, List<T> own, Class<T> type) {
    SharedHeap heap = comm.context().transport().sharedHeap().orElseThrow();
    long[][] handles = own.stream().map(each -> new long[] {heap.put(each)}).toArray(long[][]::new);
    return Stream.of(swap(peers, handles)).map(handle -> heap.take(handle[0], type)).toList();
  }

  @Override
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
        .<MessageAddress>mapToObj(
            n -> new Tagged(wire, comm.worldRank(peers[n]), tag, (int) theirs[n][0]))
        .toList();
  }

  @Override
  public boolean isOnHost(int peer) {
    return comm.isOnHost(peer);
  }

  @Override
  public List<Optional<SharedBuffers>> share(int[] peers, long[] ownBytes, long[] theirBytes) {
    List<Optional<Offer>> offers =
        IntStream.range(0, peers.length)
            .mapToObj(
                n -> isOnHost(peers[n]) ? memory().offer(ownBytes[n]) : Optional.<Offer>empty())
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
      long[][] attached = new long[peers.length][];
      Arrays.setAll(attached, n -> new long[] {others.get(n).isPresent() ? 1 : 0});
      long[][] answers = swap(peers, attached);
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
