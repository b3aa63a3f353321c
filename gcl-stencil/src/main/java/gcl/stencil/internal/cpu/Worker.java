package gcl.stencil.internal.cpu;

import gcl.internal.os.NativeBuffer;
import org.jspecify.annotations.Nullable;

/** What one thread needs while it runs kernels. */
public final class Worker {
  /**
   * Scratch boxes for the caller: this thread's share of a step, its interior, and a piece of
   * either.
   */
  public final MutableBox share = new MutableBox();

  public final MutableBox interior = new MutableBox();
  public final MutableBox piece = new MutableBox();

  /** For the kernel: its box, and the first cell of a row. */
  final MutableBox box = new MutableBox();

  final int[] at = new int[3];

  private NativeBuffer buffers = NativeBuffer.allocate(0);
  private long address;
  private int bufferCount;
  private @Nullable Accumulator accumulator;

  /** Returns what takes the terms of a reduction. */
  public Accumulator accumulator() {
    if (accumulator == null) {
      accumulator = new Accumulator();
    }
    return accumulator;
  }

  void reserveBuffers(int count) {
    if (count > bufferCount) {
      buffers.close();
      buffers = NativeBuffer.allocate((long) count * LoopPlan.BUFFER_BYTES);
      address = buffers.segment().address();
      bufferCount = count;
    }
  }

  /** Returns the address of the row buffers. */
  long buffers() {
    return address;
  }

  /** Hands the terms that a kernel has left in their row buffer to the accumulator. */
  void addTerms(int count) {
    accumulator().add(address + (long) LoopPlan.TERMS * LoopPlan.BUFFER_BYTES, count);
  }
}
