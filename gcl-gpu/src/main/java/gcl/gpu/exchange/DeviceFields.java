package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.StridedView;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's device fields in an exchange, by their places. A neighbour in the same process reads
 * the buffers only between this rank's signal and its own answer, while they stay as they are.
 */
public final class DeviceFields {
  /** The size of the kernel's widest access. */
  static final int WIDE_BYTES = 16;

  /** One place: a type and a layout, and what gives the buffer that is in it now. */
  record FieldSlot(ScalarType type, Layout layout, Supplier<Buffer> buffer) implements Slot {
    @Override
    public Buffer at(long step) {
      return buffer.get();
    }
  }

  private final @Nullable FieldSlot[] places;

  /** Makes room for the places below {@code count}; those of host fields stay empty. */
  public DeviceFields(int count) {
    places = new FieldSlot[count];
  }

  /** Adds a place, while planning. */
  public void add(int place, ScalarType type, Layout layout, Supplier<Buffer> buffer) {
    places[place] = new FieldSlot(type, layout, buffer);
  }

  FieldSlot get(int place) {
    return Objects.requireNonNull(places[place]);
  }

  StridedView view(CopyRegion region) {
    return StridedView.of(get(region.field()).layout, region);
  }

  /**
   * Returns the room that a region takes in a buffer, in which each starts aligned for wide
   * accesses.
   */
  long bytes(CopyRegion region) {
    long bytes = view(region).values() * get(region.field()).type.bytes();
    return Math.ceilDiv(bytes, WIDE_BYTES) * WIDE_BYTES;
  }

  /** Returns the size of the buffer for what goes to a peer, which is never 0. */
  long bytesTo(PeerCopies peer) {
    return bytes(peer.outgoing().stream().map(Copy::source));
  }

  /** Returns the size of the buffer for what comes from a peer, which is never 0. */
  long bytesFrom(PeerCopies peer) {
    return bytes(peer.incoming().stream().map(Copy::target));
  }

  private long bytes(Stream<CopyRegion> regions) {
    return Math.max(Long.BYTES, regions.mapToLong(this::bytes).sum());
  }
}
