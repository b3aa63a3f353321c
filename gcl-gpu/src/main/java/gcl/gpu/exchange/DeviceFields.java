package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;
import gcl.internal.plan.Copy;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's device fields in an exchange, by their places. A neighbour in the same process reads
 * the buffers only between this rank's signal and its own answer, while they stay as they are.
 */
public final class DeviceFields {
  /** One place: a shape, and the buffer that is in it now. */
  static final class Place implements Slot {
    final ScalarType type;
    final Layout layout;
    private Buffer buffer;

    private Place(ScalarType type, Layout layout, Buffer buffer) {
      this.type = type;
      this.layout = layout;
      this.buffer = buffer;
    }

    @Override
    public Buffer at(long step) {
      return buffer;
    }
  }

  private final @Nullable Place[] places;

  /** Makes room for the places below {@code count}; those of host fields stay empty. */
  public DeviceFields(int count) {
    places = new Place[count];
  }

  /** Adds a place, while planning. */
  public void add(int place, ScalarType type, Layout layout, Buffer buffer) {
    places[place] = new Place(type, layout, buffer);
  }

  Place get(int place) {
    return Objects.requireNonNull(places[place]);
  }

  void bind(int place, Buffer buffer) {
    get(place).buffer = buffer;
  }

  /** Returns the room that a copy takes in a buffer, in which each starts aligned for any type. */
  long bytes(Copy copy) {
    Place place = get(copy.field());
    long bytes = copy.from().cells() * place.layout.components() * place.type.bytes();
    return Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES;
  }

  /** Returns the size of a buffer for these copies, which is never 0. */
  long bytes(List<Copy> copies) {
    return Math.max(Long.BYTES, copies.stream().mapToLong(this::bytes).sum());
  }
}
