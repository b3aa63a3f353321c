package gcl.io;

import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.internal.netcdf.ValueType;
import gcl.internal.os.Scratch;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Reads one rank's part of a file, a tile at a time. It is local. */
final class FieldReader implements AutoCloseable {
  /** Runs shorter than this are read many at a time, with the gaps between them. */
  private static final int SHORT_RUN = 2 << 10;

  private static final int WINDOW = 32 << 10;

  /** Is shown the stored bytes, in the order of the file. */
  interface Observer {
    void see(long position, MemorySegment bytes);
  }

  private final JointFile file;
  private final Scratch staging = new Scratch();
  private final Scratch whole = new Scratch();
  private final Scratch ahead = new Scratch();
  private MemorySegment window = MemorySegment.NULL;
  private long windowAt;

  FieldReader(JointFile file) {
    this.file = file;
  }

  /** Throws if a field is closed, or in an exchange that has begun and not ended. */
  static void requireFillable(GridField field) {
    GridAccess.storage(field).requireFree("filling it");
  }

  /**
   * Fills the owned cells of a field that is {@linkplain #requireFillable fillable}.
   *
   * @param parts one placement of whole cells, or one for each component
   */
  void read(GridField field, List<Placement> parts, Decoding decoding, Observer observer)
      throws IOException {
    var cells = new FieldPacker(field, staging);
    for (int component = 0; component < parts.size(); component++) {
      Placement placement = parts.get(component);
      for (Box tile : placement.tiles(field.owned())) {
        MemorySegment buffer = read(tile, placement, observer);
        cells.unpack(tile, buffer, placement.packed(tile), component, decoding);
      }
    }
    cells.putBack();
  }

  /** Throws as {@link #read} would over a value of these cells, and changes nothing. */
  void check(Box cells, List<Placement> parts, Decoding decoding) throws IOException {
    ValueType stored = decoding.stored();
    for (Placement placement : parts) {
      for (Box tile : placement.tiles(cells)) {
        MemorySegment buffer = read(tile, placement, (_, _) -> {});
        for (long at = 0; at < buffer.byteSize(); at += stored.bytes()) {
          decoding.decode(stored.get(buffer, at));
        }
      }
    }
  }

  /** Returns the stored bytes of a tile, which are valid until the next call. */
  MemorySegment read(Box tile, Placement placement, Observer observer) throws IOException {
    MemorySegment buffer = whole.take(placement.bytes(tile));
    long end = placement.end(tile);
    placement.forEachRun(
        tile,
        (at, packedAt, bytes) -> {
          MemorySegment run = buffer.asSlice(packedAt, bytes);
          read(at, run, end);
          observer.see(at, run);
        });
    return buffer;
  }

  @Override
  public void close() {
    List.of(staging, whole, ahead).forEach(Scratch::close);
  }

  private void read(long at, MemorySegment run, long end) throws IOException {
    if (run.byteSize() >= SHORT_RUN) {
      file.read(at, run);
      return;
    }
    if (at < windowAt || at + run.byteSize() > windowAt + window.byteSize()) {
      window = ahead.take(WINDOW).asSlice(0, Math.min(WINDOW, end - at));
      windowAt = at;
      file.read(at, window);
    }
    MemorySegment.copy(window, at - windowAt, run, 0, run.byteSize());
  }
}
