package gcl.route;

import gcl.device.DeviceMemory;
import gcl.geometry.Halo;
import gcl.group.Group;
import gcl.transport.Turn;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The inside of a field: its memory, and whether that may be used. */
public final class Storage {
  /** A field's accessors, which keep what they need in their own words. */
  public interface Accessors {
    /** Has them work on this memory from now on. */
    void moveTo(Backing memory);

    /** Has them take these cells and refuse all others. */
    void allow(Bounds readable, Bounds writable);

    /** Has them refuse, besides, all cells outside these. */
    void narrow(Bounds readable, Bounds writable);
  }

  private final Home home;
  private final String name;
  private final Shape shape;

  /**
   * The first {@link #held} are in force. The others stay, since storing a reference costs a step
   * time.
   */
  private Hold[] holds = {};

  private int held;
  private Backing backing;
  private @Nullable Accessors accessors;
  private boolean closed;

  /** Takes memory that {@code release} gives back. */
  public Storage(Home home, String name, Shape shape, MemorySegment segment, Runnable release) {
    this(home, name, shape, new Backing(segment.asSlice(0, shape.bytes()), release));
  }

  /** Takes memory on a device. */
  public Storage(Home home, String name, Shape shape, DeviceMemory memory) {
    this(home, name, shape, new Backing(memory));
  }

  private Storage(Home home, String name, Shape shape, Backing backing) {
    this.home = home;
    this.name = name;
    this.shape = home.intern(shape);
    this.backing = backing;
  }

  /** Keeps a new field's accessors up to date, and returns its present memory. */
  public Backing serve(Accessors ofField) {
    accessors = ofField;
    Bounds all = Bounds.of(shape.layout().allocated());
    ofField.allow(all, all);
    ofField.moveTo(backing);
    return backing;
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

  /** Returns the present memory, which a {@link #swap} changes. */
  public MemorySegment segment() {
    return backing.segment();
  }

  /** Returns the memory of a field that is on a device. */
  public DeviceMemory deviceMemory() {
    return backing.deviceMemory();
  }

  /** Returns whether another thread can touch the memory, which a user's arena may forbid. */
  public boolean reachableByThreads() {
    return !shape.access().checked() || !segment().isNative() || shape.onDevice();
  }

  /** Returns whether an exchange of the field has begun and not ended. */
  public boolean isInFlight() {
    return held > 0;
  }

  /** Returns the checking mode's record of the ghosts: laid out as the field, and zero at first. */
  public MemorySegment knownGhosts() {
    return backing.knownGhosts(shape.bytes());
  }

  /** Throws if the field, or the arena of its memory, has been closed. */
  public void requireOpen() {
    if (closed) {
      throw new IllegalStateException(this + " is closed; use it before it or its grid closes");
    }
    if (!segment().scope().isAlive()) {
      throw new IllegalStateException(this + " lies in a closed arena; close that after the grid");
    }
  }

  /** Throws unless the field is open, and {@code call} may read all of its owned cells. */
  public void requireReadable(String call) {
    requireOpen();
    for (int n = 0; n < held; n++) {
      if (!holds[n].leavesOwnedCells()) {
        throw heldBy(holds[n], call);
      }
    }
    requireNoHeldAlias(call, false);
  }

  /** Throws unless the field is open and in no open exchange, as writing it or its ghosts needs. */
  public void requireFree(String call) {
    requireOpen();
    if (isInFlight()) {
      throw heldBy(holds[0], call);
    }
    requireNoHeldAlias(call, true);
  }

  /** Trades memory with another field, or throws and changes nothing. */
  public void swap(Storage other) {
    try (Turn _ = Group.selfOf(home.communicator()).enter()) {
      requireFree("swap");
      other.requireFree("swap");
      if (!home.equals(other.home)) {
        throw new IllegalArgumentException(
            "%s and field \"%s\" belong to different grids; swap fields of one"
                .formatted(this, other.name));
      }
      if (!shape.holdsCellsLike(other.shape)) {
        throw new IllegalArgumentException(
            "%s is (%s) but field \"%s\" is (%s); swap fields of one type, layout and kind of memory"
                .formatted(this, describe(), other.name, other.describe()));
      }
      if (shape.onDevice() && !deviceMemory().device().equals(other.deviceMemory().device())) {
        throw new IllegalArgumentException(
            "%s and field \"%s\" are on different Devices; swap fields of one"
                .formatted(this, other.name));
      }
      Backing own = backing;
      backing = other.backing;
      other.backing = own;
      accessors().moveTo(backing);
      other.accessors().moveTo(own);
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
        if (accessors != null) {
          accessors.allow(Bounds.NONE, Bounds.NONE);
        }
        backing.close();
      }
    }
  }

  @Override
  public String toString() {
    return "rank %d: field \"%s\"".formatted(home.communicator().rank(), name);
  }

  /** Throws unless an exchange can take this hold beside those that others have. */
  void requireRoomFor(Hold wanted) {
    for (int n = 0; n < held; n++) {
      if (!holds[n].allows(wanted)) {
        throw heldBy(holds[n], wanted.toString());
      }
    }
  }

  void hold(Hold hold) {
    if (held == holds.length) {
      holds = Arrays.copyOf(holds, held + 1);
    }
    if (!hold.equals(holds[held])) {
      holds[held] = hold;
    }
    if (held++ == 0) {
      accessors().allow(hold.readable, hold.writable);
    } else {
      accessors().narrow(hold.readable, hold.writable);
    }
  }

  void release(Hold hold) {
    held--;
    for (int n = 0; n < held; n++) {
      if (holds[n].equals(hold)) {
        holds[n] = holds[held];
        break;
      }
    }
    accessors().allow(hold.allocated, hold.allocated);
    for (int n = 0; n < held; n++) {
      accessors().narrow(holds[n].readable, holds[n].writable);
    }
  }

  /** Leaves the memory to the collector, so that a neighbour never reads released pages. */
  void abandon() {
    backing.abandon();
  }

  IllegalStateException heldBy(Hold hold, String call) {
    return new IllegalStateException(
        "%s is held by %s, which has begun and not ended; call end() before %s"
            .formatted(this, hold, call));
  }

  /** Describes the shape, with the kind of the user's memory. */
  String describe() {
    MemorySegment memory = segment();
    String segment = memory.isMapped() ? "mapped segment" : "native segment";
    return shape.access().checked() && !shape.onDevice()
        ? shape
            + ": "
            + memory.heapBase().map(array -> array.getClass().getSimpleName()).orElse(segment)
        : shape.toString();
  }

  /** Two fields can lie in one array. One with padding may have its cells between the other's. */
  private void requireNoHeldAlias(String call, boolean writes) {
    if (!isInFlight() && shape.layout().padding().equals(Halo.NONE)) {
      home.openExchanges().requireApart(call, segment(), writes);
    }
  }

  /** Only the library's own trays have none, and those are never held or swapped. */
  private Accessors accessors() {
    return Objects.requireNonNull(accessors);
  }
}
