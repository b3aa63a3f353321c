package gcl.internal.field;

import gcl.geometry.Box;
import gcl.internal.os.Scratch;
import gcl.memory.Layout;
import java.lang.foreign.MemorySegment;

/** A field's memory as the host can reach it: all of it, or one stretch at a time of a device's. */
public final class HostView implements AutoCloseable {
  /** Boxes that span more than this cut across the layout, and would each fetch most of it. */
  private static final long LONGEST_STRETCH = 8 << 20;

  private static final Scratch UNUSED = new Scratch();

  private final FieldStorage storage;
  private final Scratch staging;
  private MemorySegment memory;
  private long begin;
  private boolean changed;

  /**
   * Brings a device's memory into {@code staging}, which stays the caller's unless this is closed.
   */
  public HostView(FieldStorage storage, Scratch staging) {
    this.storage = storage;
    this.staging = staging;
    storage.requireOpen();
    this.memory = storage.signature().onDevice() ? MemorySegment.NULL : storage.segment();
  }

  /** Returns a view that is to be closed. */
  public static HostView of(FieldStorage field) {
    return new HostView(field, field.signature().onDevice() ? new Scratch() : UNUSED);
  }

  /** Returns all of the field's memory. */
  public MemorySegment all(boolean toChange) {
    return reach(0, storage.signature().bytes(), toChange);
  }

  /** Returns memory that holds a box, which is not empty, until the next call. */
  public MemorySegment reach(Box box, boolean toChange) {
    Layout layout = storage.signature().layout();
    int bytes = storage.signature().type().bytes();
    long from = layout.index(box.x0(), box.y0(), box.z0()) * bytes;
    long to =
        (layout.index(box.x1() - 1, box.y1() - 1, box.z1() - 1)
                + (layout.components() - 1) * layout.componentStride()
                + 1)
            * bytes;
    return reach(from, to, toChange);
  }

  /** Returns where in the field's memory the last stretch begins. */
  public long begin() {
    return begin;
  }

  /** Takes any changes back to the device. */
  public void putBack() {
    if (changed && storage.signature().onDevice()) {
      storage.deviceMemoryToWrite().upload(memory, begin);
    }
    changed = false;
  }

  @Override
  public void close() {
    if (storage.signature().onDevice()) {
      staging.close();
    }
  }

  private MemorySegment reach(long from, long to, boolean toChange) {
    if (from < begin || to > begin + memory.byteSize()) {
      putBack();
      boolean all = to - from > LONGEST_STRETCH;
      begin = all ? 0 : from;
      memory = staging.take(all ? storage.signature().bytes() : to - from);
      storage
          .deviceMemoryToRead()
          .download(begin, memory); // also to keep the ghosts between the rows
    }
    changed |= toChange;
    return memory;
  }
}
