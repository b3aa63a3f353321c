package gcl.io;

import gcl.geometry.Box;
import gcl.internal.netcdf.ByteSource;
import gcl.internal.netcdf.Chunks;
import gcl.internal.os.Scratch;
import gcl.io.StridedSource.PieceConsumer;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads parts a piece at a time, with no other rank's help. That suits chunks, which each rank
 * unpacks for itself, and the few values that rank 0 reads for all.
 */
final class LocalReader implements AutoCloseable {
  /** Runs shorter than this are read many at a time, with the gaps between them. */
  private static final int SHORT_RUN = 2 << 10;

  private static final int READ_AHEAD_BYTES = 32 << 10;

  private final Scratch whole = new Scratch();
  private final Scratch ahead = new Scratch();
  private MemorySegment readAhead = MemorySegment.NULL;
  private @Nullable ByteSource readAheadSource;
  private long readAheadAt;

  private LocalReader() {}

  /** Gives {@code consumer} the values of some hyperslabs, a chunk at a time. */
  static void read(List<Hyperslab> hyperslabs, Chunks chunks, PieceConsumer consumer)
      throws IOException {
    try (var reader = new LocalReader()) {
      for (Hyperslab each : hyperslabs) {
        for (Iterator<StridedSource> parts = each.parts(chunks).iterator(); parts.hasNext(); ) {
          reader.read(parts.next(), consumer);
        }
      }
    }
  }

  private void read(StridedSource part, PieceConsumer consumer) throws IOException {
    ByteLayout byteLayout = part.byteLayout();
    for (Box piece : byteLayout.pieces(part.cells())) {
      MemorySegment stored = whole.take(byteLayout.bytes(piece));
      long end = byteLayout.end(piece);
      byteLayout.gather((at, run) -> read(part.source(), at, run, end), piece, stored);
      consumer.accept(part, piece, stored);
    }
  }

  @Override
  public void close() {
    List.of(whole, ahead).forEach(Scratch::close);
  }

  private void read(ByteSource source, long at, MemorySegment run, long end) throws IOException {
    if (run.byteSize() >= SHORT_RUN) {
      source.read(at, run);
      return;
    }
    if (!source.equals(readAheadSource)
        || at < readAheadAt
        || at + run.byteSize() > readAheadAt + readAhead.byteSize()) {
      readAhead = ahead.take(READ_AHEAD_BYTES).asSlice(0, Math.min(READ_AHEAD_BYTES, end - at));
      readAheadSource = source;
      readAheadAt = at;
      source.read(at, readAhead);
    }
    MemorySegment.copy(readAhead, at - readAheadAt, run, 0, run.byteSize());
  }
}
