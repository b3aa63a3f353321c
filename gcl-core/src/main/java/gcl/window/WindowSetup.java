package gcl.window;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.os.Bytes;
import gcl.internal.os.FreeMemory;
import gcl.internal.os.NativeBuffer;
import gcl.internal.runtime.Group;
import gcl.internal.settings.Setting;
import gcl.internal.transport.RmaWindow;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.SharedMemory.Offer;
import gcl.internal.transport.Transport;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sets a window up: each rank allocates its part and maps those of its host; MPI does the rest. */
final class WindowSetup {
  private static final long PAGE = 4096;
  private static final long WORTH_CHECKING = 1 << 20;
  private static final long LARGEST_PART = 1L << 46;

  private final Communicator comm;
  private final Group group;
  private final Transport transport;
  private final SharedMemory memory;
  private final long[] sizes;

  private WindowSetup(Communicator comm, long bytes) {
    this.comm = comm;
    group = Group.of(comm);
    transport = group.self().transport();
    memory = transport.sharedMemory();
    sizes = gather(bytes);
  }

  static Window open(Communicator comm, long bytes) {
    var opening = new WindowSetup(comm, bytes);
    opening.requireRoom();
    return opening.open();
  }

  private Window open() {
    long length = lengthOn(comm.rank());
    Optional<Offer> offer = shares() ? memory.offer(length) : Optional.empty();
    NativeBuffer own = offer.map(Offer::block).orElseGet(() -> NativeBuffer.allocate(length));
    for (long at = 0; at < length; at += PAGE) {
      own.segment().set(JAVA_BYTE, at, (byte) 0); // the first touch places a page near this core
    }
    @Nullable Part[] parts = new Part[sizes.length];
    parts[comm.rank()] = new Part(own);
    try {
      attach(parts, offer);
      boolean spans = comm.any(Arrays.asList(parts).contains(null));
      return new OpenWindow(comm, sizes, parts, spans ? expose(own) : null);
    } catch (RuntimeException e) {
      Arrays.stream(parts).filter(Objects::nonNull).forEach(part -> part.block.close());
      throw e;
    } finally {
      offer.ifPresent(made -> made.withdraw().run());
    }
  }

  /** Threads have no other way to each other, so the setting does not bind them. */
  private boolean shares() {
    return neighbours().count() > 1
        && (transport.sharedHeap().isPresent()
            || group.self().settings().get(Setting.SHARED_MEMORY));
  }

  private void attach(@Nullable Part[] parts, Optional<Offer> offer) {
    long[] offers = gather(offer.isPresent() ? 1 : 0, offer.map(Offer::handle).orElse(0L));
    for (int rank : neighbours().toArray()) {
      if (parts[rank] == null && offers[2 * rank] == 1) {
        parts[rank] =
            memory
                .attach(group.worldRank(rank), offers[2 * rank + 1], lengthOn(rank))
                .map(Part::new)
                .orElse(null);
      }
    }
  }

  private Remote expose(NativeBuffer own) {
    int[] members = comm.worldRanks();
    long id = comm.broadcast(0, group.freshId());
    long longest = Part.HEADER_BYTES + Arrays.stream(sizes).max().orElseThrow();
    RmaWindow exposure = transport.expose(members, id, own, longest);
    return new Remote(exposure, group.self(), members);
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
    return IntStream.range(0, sizes.length).filter(rank -> memory.reaches(group.worldRank(rank)));
  }

  private long lengthOn(int rank) {
    return Part.HEADER_BYTES + sizes[rank];
  }

  private long[] gather(long... words) {
    long[] all = new long[words.length * comm.size()];
    comm.allGather(Span.of(words), Span.of(all));
    return all;
  }
}
