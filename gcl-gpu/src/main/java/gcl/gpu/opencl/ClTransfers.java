package gcl.gpu.opencl;

import static gcl.gpu.opencl.ClCalls.call;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.HostTransfers;
import java.lang.foreign.MemorySegment;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** The reads and writes of one queue. */
record ClTransfers(cl_command_queue queue, boolean blocking) implements HostTransfers {
  /** JOCL takes host memory as a {@link java.nio.ByteBuffer}, which ends at 2 GiB. */
  static final long LARGEST_PIECE = 1 << 30;

  /** The signature that reading and writing have in common. */
  private interface Direction {
    int enqueue(
        cl_command_queue queue,
        cl_mem buffer,
        boolean blocking,
        long offset,
        long bytes,
        Pointer host,
        int events,
        cl_event @Nullable [] awaited,
        @Nullable cl_event event);
  }

  @Override
  public void upload(MemorySegment from, Buffer to, long offset) {
    transfer(CL::clEnqueueWriteBuffer, "clEnqueueWriteBuffer", to, offset, from);
  }

  @Override
  public void download(Buffer from, long offset, MemorySegment to) {
    transfer(CL::clEnqueueReadBuffer, "clEnqueueReadBuffer", from, offset, to);
  }

  private void transfer(
      Direction way, String name, Buffer buffer, long offset, MemorySegment host) {
    for (long done = 0; done < host.byteSize(); done += LARGEST_PIECE) {
      long at = offset + done;
      long bytes = Math.min(LARGEST_PIECE, host.byteSize() - done);
      Pointer piece = Pointer.to(host.asSlice(done, bytes).asByteBuffer());
      call(
          name,
          () -> way.enqueue(queue, ClBuffer.of(buffer), blocking, at, bytes, piece, 0, null, null));
    }
  }
}
