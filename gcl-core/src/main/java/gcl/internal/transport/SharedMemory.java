package gcl.internal.transport;

import gcl.internal.os.NativeBuffer;
import java.util.Optional;

/** Memory that the ranks of one host all see. */
public interface SharedMemory {

  /** Returns whether any other process of the job can attach what this one offers. */
  boolean hasOtherProcesses();

  /** Allocates zeroed memory for other ranks to attach; empty if there is no room. */
  Optional<Offer> offer(long bytes);

  /** Maps what the world's {@code rank} has offered; empty if the system does not allow it. */
  Optional<NativeBuffer> attach(int rank, long handle, long bytes);

  /**
   * Memory on offer. Each side closes its own block, which leaves the other side's contents whole.
   *
   * @param handle what another rank needs to attach it
   * @param withdraw makes the handle invalid, to be run once the others have answered
   */
  record Offer(NativeBuffer block, long handle, Runnable withdraw) {}
}
