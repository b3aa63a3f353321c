package gcl.transport;

import gcl.os.Block;
import java.util.Optional;

/** Memory that two ranks of one host both see. */
public interface SharedMemory {
  /** Returns whether the world's {@code rank} is on this host. */
  boolean reaches(int rank);

  /** Allocates zeroed memory for one other rank to attach; empty if there is no room. */
  Optional<Offer> offer(long bytes);

  /** Maps what the world's {@code rank} has offered; empty if the system does not allow it. */
  Optional<Block> attach(int rank, long handle, long bytes);

  /**
   * Memory on offer. Each side closes its own block, which leaves the other side's contents whole.
   *
   * @param handle what the other rank needs to attach it
   * @param withdraw makes the handle invalid, to be run once the other rank has answered
   */
  record Offer(Block block, long handle, Runnable withdraw) {}
}
