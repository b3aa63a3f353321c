package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.HostTransfers;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Where the cells that go one way between two ranks lie in a step. With two buffers, steps take
 * turns: a rank packs step n + 2 only after its neighbour has signalled n + 1, and so unpacked n.
 */
final class MessageBuffer implements Slot {
  private final Buffer[] buffers;

  /** Host memory that stands for each buffer, unless the other side can use the buffers. */
  private final MemorySegment[] staged;

  MessageBuffer(List<Buffer> buffers, List<MemorySegment> staged) {
    this.buffers = buffers.toArray(Buffer[]::new);
    this.staged = staged.toArray(MemorySegment[]::new);
  }

  @Override
  public Buffer at(long step) {
    return buffers[(int) (step % buffers.length)];
  }

  boolean isStaged() {
    return staged.length > 0;
  }

  /** Makes the copy that follows packing. The neighbour has done with the step's host memory. */
  void deliver(HostTransfers transfers, long step) {
    if (isStaged()) {
      transfers.download(at(step), 0, staged[(int) (step % staged.length)]);
    }
  }

  /** Makes the copy that precedes unpacking. The neighbour has filled the step's host memory. */
  void collect(HostTransfers transfers, long step) {
    if (isStaged()) {
      transfers.upload(staged[(int) (step % staged.length)], at(step), 0);
    }
  }
}
