package gcl.io;

import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.inside.Inside;
import gcl.internal.field.FieldStorage;
import gcl.internal.os.Scratch;
import gcl.memory.Layout;
import java.lang.foreign.MemorySegment;

/** A field's memory as the host can reach it: all of it, or one stretch at a time of a device's. */
final class HostView {
  /** Tiles that span more than this cut across the layout, and would each fetch most of it. */
  private static final long LONGEST_STRETCH = 8L * Tiles.BYTES;

  private final FieldStorage storage;
  private final Scratch staging;
  private MemorySegment memory;
  private long begin;
  private boolean changed;

  HostView(GridField field, Scratch staging) {
    this.storage = Inside.storage(field);
    this.staging = staging;
    storage.requireOpen();
    this.memory = storage.signature().onDevice() ? MemorySegment.NULL : field.segment();
  }

  /** Returns memory that holds a box, which is not empty, until the next call. */
  MemorySegment reach(Box box, boolean toChange) {
    Layout layout = storage.signature().layout();
    int bytes = storage.signature().type().bytes();
    long from = layout.index(box.x0(), box.y0(), box.z0()) * bytes;
    long to =
        (layout.index(box.x1() - 1, box.y1() - 1, box.z1() - 1) + layout.components()) * bytes;
    if (from < begin || to > begin + memory.byteSize()) {
      putBack();
      boolean all = to - from > LONGEST_STRETCH;
      begin = all ? 0 : from;
      memory = staging.take(all ? storage.signature().bytes() : to - from);
      storage.deviceMemory().download(begin, memory); // also to keep the ghosts between the rows
    }
    changed |= toChange;
    return memory;
  }

  /** Returns where in the field's memory the last stretch begins. */
  long begin() {
    return begin;
  }

  /** Takes any changes back to the device. */
  void putBack() {
    if (changed && storage.signature().onDevice()) {
      storage.deviceMemory().upload(memory, begin);
    }
    changed = false;
  }
}
