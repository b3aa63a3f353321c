package gcl.transport.threads;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message. From its sending until it is delivered, only its receiver touches it. */
final class Parcel {
  final long space;
  final int source;
  final int tag;
  final MemorySegment data;
  @Nullable Parcel next;
  volatile boolean delivered;

  Parcel(long space, int source, int tag, MemorySegment data) {
    this.space = space;
    this.source = source;
    this.tag = tag;
    this.data = data;
  }
}
