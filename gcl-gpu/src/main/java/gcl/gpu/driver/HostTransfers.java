package gcl.gpu.driver;

import java.lang.foreign.MemorySegment;

/**
 * Copies between a device's buffers and native memory. That memory is the driver's from the call
 * until the copy is complete: a driver may read an upload's source at once, whatever is queued
 * before it.
 */
public interface HostTransfers {
  /** Copies all of a segment into a buffer, from a byte offset on. */
  void upload(MemorySegment from, Buffer to, long offset);

  /** Fills a segment from a byte offset of a buffer on. */
  void download(Buffer from, long offset, MemorySegment to);
}
