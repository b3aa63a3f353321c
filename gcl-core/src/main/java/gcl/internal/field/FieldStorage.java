package gcl.internal.field;

import gcl.geometry.Halo;
import gcl.internal.spi.DeviceMemory;
import gcl.internal.spi.RankLock;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The inside of a field: its memory, and whether that may be used. */
public final class FieldStorage {
  /** A field's accessors, which keep what they need in their own words. */
  public interface Accessors {
    /** Has them work on this memory from now on. */
    void moveTo(FieldBuffer memory);

    /** Has them take these cells and refuse all others. */
    void allow(AccessBounds readable, AccessBounds writable);

    /** Has them refuse, besides, all cells outside these. */
    void narrow(AccessBounds readable, AccessBounds writable);
  }

  private final GridState gridState;
  private final String name;
  private final FieldSignature signature;

  /**
   * The first {@link #held} are in force. The others stay, since storing a reference costs a step
   * time.
   */
  private Hold[] holds = {};

  private int held;
  private FieldBuffer backing;
  private @Nullable Accessors accessors;
  private boolean closed;

  /** Takes memory that {@code release} gives back. */
  public FieldStorage(
      GridState gridState,
      String name,
      FieldSignature signature,
      MemorySegment segment,
      Runnable release) {
    this(
        gridState,
        name,
        signature,
        new FieldBuffer(segment.asSlice(0, signature.bytes()), release, Optional.empty()));
  }

  /** Takes memory on a device. */
  public FieldStorage(
      GridState gridState, String name, FieldSignature signature, DeviceMemory memory) {
    this(gridState, name, signature, new FieldBuffer(memory, signature));
  }

  /** Takes memory of the field's very length. */
  public FieldStorage(
      GridState gridState, String name, FieldSignature signature, FieldBuffer backing) {
    this.gridState = gridState;
    this.name = name;
    this.signature = gridState.intern(signature);
    this.backing = backing;
  }

  /** Keeps a new field's accessors up to date, and returns its present memory. */
  public FieldBuffer serve(Accessors ofField) {
    accessors = ofField;
    AccessBounds all = AccessBounds.of(signature.layout().allocated());
    ofField.allow(all, all);
    ofField.moveTo(backing);
    return backing;
  }

  public GridState gridState() {
    return gridState;
  }

  public String name() {
    return name;
  }

  public FieldSignature signature() {
    return signature;
  }

  /** Returns the present memory, which a {@link #swap} changes. */
  public MemorySegment segment() {
    return backing.segment();
  }

  /** Returns the same memory with its address. */
  public FieldBuffer buffer() {
    return backing;
  }

  /**
   * Returns the memory of a field that is on a device, which may lack what {@code set} has written.
   */
  public DeviceMemory deviceMemory() {
    return backing.deviceMemory();
  }

  /** Returns the same memory, with all that {@code set} has written. */
  public DeviceMemory deviceMemoryToRead() {
    backing.cache().writeBack();
    return backing.deviceMemory();
  }

  /** Does the same, and has {@code get} see what is queued to write it next. */
  public DeviceMemory deviceMemoryToWrite() {
    DeviceMemory memory = deviceMemoryToRead();
    backing.cache().invalidate();
    return memory;
  }

  /** Returns whether another thread can touch the memory, which a user's arena may forbid. */
  public boolean reachableByThreads() {
    return !signature.access().checked() || !segment().isNative() || signature.onDevice();
  }

  /** Returns whether an exchange of the field has begun and not ended. */
  public boolean isInFlight() {
    return held > 0;
  }

  /** Returns the checking mode's record of the ghosts: laid out as the field, and zero at first. */
  public MemorySegment knownGhosts() {
    return backing.knownGhosts(signature.bytes());
  }

  /** Returns whether the field has been closed. */
  public boolean isClosed() {
    return closed;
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

  /** Throws if the field is in a redistribution that has begun and not ended. */
  public void requireNoRedistribution(String call) {
    for (int n = 0; n < held; n++) {
      if (holds[n].isRedistribution()) {
        throw heldBy(holds[n], call);
      }
    }
  }

  /** Throws if an open exchange keeps {@code call} from reading a cell, or from writing it. */
  public void requireUnheld(int i, int j, int k, boolean writes, String call) {
    for (int n = 0; n < held; n++) {
      if (!(writes ? holds[n].writable : holds[n].readable).contains(i, j, k)) {
        throw heldBy(holds[n], call);
      }
    }
  }

  /** Trades memory with another field, or throws and changes nothing. */
  public void swap(FieldStorage other) {
    try (RankLock _ = gridState.communicator().context().enter()) {
      requireFree("swap");
      other.requireFree("swap");
      requireSwappable(other);
      FieldBuffer own = backing;
      backing = other.backing;
      other.backing = own;
      accessors().moveTo(backing);
      other.accessors().moveTo(own);
    }
  }

  /** Throws unless another field is so like this one that they can trade memory. */
  public void requireSwappable(FieldStorage other) {
    if (!gridState.equals(other.gridState)) {
      throw new IllegalArgumentException(
          "%s and field \"%s\" belong to different grids; swap fields of one"
              .formatted(this, other.name));
    }
    if (!signature.holdsCellsLike(other.signature)) {
      throw new IllegalArgumentException(
          "%s is (%s) but field \"%s\" is (%s); swap fields of one type, layout and kind of memory"
              .formatted(this, describe(), other.name, other.describe()));
    }
    if (gridState.space().activeCells().isPresent()
        && Double.compare(signature.fillValue(), other.signature.fillValue()) != 0) {
      throw new IllegalArgumentException(
          "%s and field \"%s\" have different fill values; on a sparse grid, swap fields that have the same"
              .formatted(this, other.name));
    }
    if (signature.onDevice() && !deviceMemory().device().equals(other.deviceMemory().device())) {
      throw new IllegalArgumentException(
          "%s and field \"%s\" are on different Devices; swap fields of one"
              .formatted(this, other.name));
    }
  }

  /** Gives the memory back. Does nothing the second time. */
  public void close() {
    try (RankLock _ = gridState.communicator().context().enter()) {
      if (isInFlight()) {
        throw new IllegalStateException(this + " is being exchanged; call end() before closing it");
      }
      if (!closed) {
        closed = true;
        if (accessors != null) {
          accessors.allow(AccessBounds.NONE, AccessBounds.NONE);
        }
        backing.close();
      }
    }
  }

  @Override
  public String toString() {
    return "rank %d: field \"%s\"".formatted(gridState.communicator().rank(), name);
  }

  /** Throws unless an exchange can take this hold beside those that others have. */
  public void requireRoomFor(Hold wanted) {
    for (int n = 0; n < held; n++) {
      if (!holds[n].allows(wanted)) {
        throw heldBy(holds[n], wanted.toString());
      }
    }
  }

  public void hold(Hold hold) {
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
    if (backing.isOnDevice()) {
      backing.cache().setInExchange(true);
    }
  }

  public void release(Hold hold) {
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
    if (backing.isOnDevice()) {
      backing.cache().invalidate();
      backing.cache().setInExchange(held > 0);
    }
  }

  /** Leaves the memory to the collector, so that a neighbour never reads released pages. */
  public void abandon() {
    backing.abandon();
  }

  public IllegalStateException heldBy(Hold hold, String call) {
    return new IllegalStateException(
        "%s is held by %s, which has begun and not ended; call end() before %s"
            .formatted(this, hold, call));
  }

  /** Describes the shape, with the kind of the user's memory. */
  public String describe() {
    MemorySegment memory = segment();
    String segment = memory.isMapped() ? "mapped segment" : "native segment";
    return signature.access().checked() && !signature.onDevice()
        ? signature
            + ": "
            + memory.heapBase().map(array -> array.getClass().getSimpleName()).orElse(segment)
        : signature.toString();
  }

  /** Two fields can lie in one array. One with padding may have its cells between the other's. */
  private void requireNoHeldAlias(String call, boolean writes) {
    if (!isInFlight() && signature.layout().padding().equals(Halo.NONE)) {
      gridState.openExchanges().requireApart(call, segment(), writes);
    }
  }

  /** Only the library's own staging buffers have none, and those are never held or swapped. */
  private Accessors accessors() {
    return Objects.requireNonNull(accessors);
  }
}
