package gcl.internal.runtime;

import gcl.comm.Span;
import java.lang.foreign.MemorySegment;

/** Refuses memory that a call cannot use, before any other rank has come to rely on the call. */
public final class Buffers {
  private Buffers() {}

  public static MemorySegment readable(RankContext self, String call, Span span) {
    return usable(self, call, span, false);
  }

  public static MemorySegment writable(RankContext self, String call, Span span) {
    return usable(self, call, span, true);
  }

  static void requireApart(String call, MemorySegment out, MemorySegment in) {
    if (out.byteSize() > 0 && in.byteSize() > 0 && out.asOverlappingSlice(in).isPresent()) {
      throw new IllegalArgumentException(
          call + " would receive into memory that it sends; pass spans that do not overlap");
    }
  }

  static MemorySegment usable(RankContext self, String call, Span span, boolean writes) {
    MemorySegment memory = span.segment();
    if (writes && memory.isReadOnly()) {
      throw new IllegalArgumentException(
          call + " cannot put its result in a read-only segment; pass a writable one");
    }
    if (!memory.scope().isAlive()) {
      throw new IllegalStateException(
          call + " got a segment whose arena is closed; close it later");
    }
    if (!memory.isAccessibleBy(Thread.currentThread())) {
      throw new IllegalArgumentException(
          call + " got a segment that is confined to another thread; use a shared arena");
    }
    self.openExchanges().requireApart(call, memory, writes);
    return memory;
  }
}
