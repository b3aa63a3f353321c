package gcl.route;

import gcl.device.DeviceMemory;
import gcl.group.Group;
import gcl.os.Block;
import gcl.transport.Turn;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The inside of a field: its memory, and whether that may be used. */
public final class Storage {
  private final Home home;
  private final String name;
  private final Shape shape;
  private final MemorySegment segment;
  private final @Nullable DeviceMemory deviceMemory;
  private @Nullable Block knownGhosts;
  private Runnable release;
  private int exchangesInFlight;
  private boolean closed;

  /** Takes memory that {@code release} gives back. */
  public Storage(Home home, String name, Shape shape, MemorySegment segment, Runnable release) {
    this.home = home;
    this.name = name;
    this.shape = home.intern(shape);
    this.segment = segment.asSlice(0, shape.bytes());
    this.deviceMemory = null;
    this.release = release;
  }

  /** Takes memory on a device. */
  public Storage(Home home, String name, Shape shape, DeviceMemory memory) {
    this.home = home;
    this.name = name;
    this.shape = home.intern(shape);
    this.segment = MemorySegment.NULL;
    this.deviceMemory = memory;
    this.release = memory::close;
  }

  public Home home() {
    return home;
  }

  public String name() {
    return name;
  }

  public Shape shape() {
    return shape;
  }

  public MemorySegment segment() {
    return segment;
  }

  /** Returns the memory of a field that is on a device. */
  public DeviceMemory deviceMemory() {
    return Objects.requireNonNull(deviceMemory);
  }

  /** Returns whether another thread can touch the memory, which a user's arena may forbid. */
  public boolean reachableByThreads() {
    return !shape.access().checked() || !segment.isNative() || shape.onDevice();
  }

  /** Returns whether an exchange of the field has begun and not ended. */
  public boolean isInFlight() {
    return exchangesInFlight > 0;
  }

  /** Returns the checking mode's record of the ghosts: laid out as the field, and zero at first. */
  public MemorySegment knownGhosts() {
    if (knownGhosts == null) {
      knownGhosts = Block.allocate(shape.bytes());
    }
    return knownGhosts.segment();
  }

  /** Throws if the field, or the arena of its memory, has been closed. */
  public void requireOpen() {
    if (closed) {
      throw new IllegalStateException(this + " is closed; use it before it or its grid closes");
    }
    if (!segment.scope().isAlive()) {
      throw new IllegalStateException(this + " lies in a closed arena; close that after the grid");
    }
  }

  /** Gives the memory back. Does nothing the second time. */
  public void close() {
    try (Turn _ = Group.selfOf(home.communicator()).enter()) {
      if (isInFlight()) {
        throw new IllegalStateException(this + " is being exchanged; call end() before closing it");
      }
      if (!closed) {
        closed = true;
        release.run();
        if (knownGhosts != null) {
          knownGhosts.close();
        }
      }
    }
  }

  void setInFlight(boolean inFlight) {
    exchangesInFlight += inFlight ? 1 : -1;
  }

  /** Leaves the memory to the collector, so that a neighbour never reads released pages. */
  void abandon() {
    release = () -> {};
  }

  @Override
  public String toString() {
    return "rank %d: field \"%s\"".formatted(home.communicator().rank(), name);
  }
}
