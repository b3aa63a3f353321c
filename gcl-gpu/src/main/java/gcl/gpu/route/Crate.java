package gcl.gpu.route;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.Driver;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Where the cells that go one way between two ranks lie in a step. With two buffers, steps take
 * turns: a rank packs step n + 2 only after its neighbour has signalled n + 1, and so unpacked n.
 */
final class Crate implements Slot {
  private final Buffer[] buffers;

  /** Host memory that stands for each buffer, unless the other side can use the buffers. */
  private final MemorySegment[] staged;

  Crate(List<Buffer> buffers, List<MemorySegment> staged) {
    this.buffers = buffers.toArray(Buffer[]::new);
    this.staged = staged.toArray(MemorySegment[]::new);
  }

  @Override
  public Buffer at(long step) {
    return buffers[(int) (step % buffers.length)];
  }

  /** Queues what must follow packing. */
  void deliver(Driver driver, long step) {
    if (staged.length > 0) {
      driver.download(at(step), 0, staged[(int) (step % staged.length)]);
    }
  }

  /** Queues what must precede unpacking. */
  void collect(Driver driver, long step) {
    if (staged.length > 0) {
      driver.upload(staged[(int) (step % staged.length)], at(step), 0);
    }
  }
}
