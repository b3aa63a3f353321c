package gcl.window;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.os.Bytes;
import gcl.internal.os.FreeMemory;
import gcl.internal.os.NativeBuffer;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.PeerSetup;
import gcl.internal.settings.Setting;
import gcl.internal.transport.RmaWindow;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.SharedMemory.Offer;
import gcl.internal.transport.Transport;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sets a window up: each rank allocates its part and maps those of its host; MPI does the rest. */
final class WindowSetup {
  private static final long PAGE = 4096;
  private static final long WORTH_CHECKING = 1 << 20;
  private static final long LARGEST_PART = 1L << 46;

  private final GroupCommunicator comm;
  private final Transport transport;
  private final SharedMemory memory;
  private final long[] sizes;

  private WindowSetup(GroupCommunicator comm, long bytes) {
    this.comm = comm;
    transport = comm.context().transport();
    memory = transport.sharedMemory();
    sizes = new long[comm.size()];
    comm.allGather(Span.of(new long[] {bytes}), Span.of(sizes));
  }

  static Window open(GroupCommunicator comm, long bytes) {
    return new WindowSetup(comm, bytes).open();
  }

  private Window open() {
    requireRoom();
    long length = lengthOn(comm.rank());
    Optional<Offer> offer = shares() ? memory.offer(length) : Optional.empty();
    NativeBuffer own = offer.map(Offer::block).orElseGet(() -> NativeBuffer.allocate(length));
    for (long at = 0; at < length; at += PAGE) {
      own.segment().set(JAVA_BYTE, at, (byte) 0); // the first touch places a page near this core
    }
    @Nullable WindowPart[] parts = new WindowPart[sizes.length];
    parts[comm.rank()] = new WindowPart(own);
    try {
      attach(parts, offer);
      boolean spans = comm.any(Arrays.asList(parts).contains(null));
      return new OpenWindow(comm, sizes, parts, spans ? expose(own) : null);
    } catch (RuntimeException e) {
      Arrays.stream(parts).filter(Objects::nonNull).forEach(part -> part.block.close());
      throw e;
    }
  }

  /** Threads have no other way to each other, so the setting does not bind them. */
  private boolean shares() {
    return neighbours().count() > 1
        && (transport.sharedHeap().isPresent()
            || comm.context().settings().get(Setting.SHARED_MEMORY));
  }

  private void attach(@Nullable WindowPart[] parts, Optional<Offer> offer) {
    int[] peers = neighbours().filter(rank -> rank != comm.rank()).toArray();
    long[] lengths = IntStream.of(peers).mapToLong(this::lengthOn).toArray();
    List<Optional<NativeBuffer>> theirs =
        new PeerSetup(comm, "Window.allocate")
            .attach(peers, Collections.nCopies(peers.length, offer), lengths);
    for (int n = 0; n < peers.length; n++) {
      parts[peers[n]] = theirs.get(n).map(WindowPart::new).orElse(null);
    }
  }

  private MpiTransfers expose(NativeBuffer own) {
    int[] members = comm.worldRanks();
    long id = comm.broadcast(0, comm.context().freshId());
    long longest = WindowPart.HEADER_BYTES + Arrays.stream(sizes).max().orElseThrow();
    RmaWindow rma = transport.expose(members, id, own, longest);
    return new MpiTransfers(rma, comm.context(), members);
  }

  /** Linux grants any amount, and kills the process when it is touched. */
  private void requireRoom() {
    for (int rank = 0; rank < sizes.length; rank++) {
      if (sizes[rank] < 0 || sizes[rank] > LARGEST_PART) {
        throw new IllegalArgumentException(
            "rank %d asks for a window of %d bytes; use a size from 0 to %s"
                .formatted(rank, sizes[rank], Bytes.format(LARGEST_PART)));
      }
    }
    long needed = neighbours().mapToLong(rank -> sizes[rank]).sum();
    long lacking = needed < WORTH_CHECKING ? 0 : needed - FreeMemory.bytes();
    long worst = comm.allReduce(lacking, Reduction.MAX);
    if (worst > 0) {
      throw new IllegalArgumentException(
          "a window needs %s more memory than a host has free; use smaller parts or more hosts"
              .formatted(Bytes.format(worst)));
    }
  }

  /** Returns the ranks on this host, this one among them. */
  private IntStream neighbours() {
    return IntStream.of(comm.ranksOnHost());
  }

  private long lengthOn(int rank) {
    return WindowPart.HEADER_BYTES + sizes[rank];
  }
}
