package gcl.gpu.opencl;

import static gcl.gpu.opencl.ClCalls.call;
import static gcl.gpu.opencl.ClCalls.obtain;
import static org.jocl.CL.CL_COMPLETE;
import static org.jocl.CL.clCreateUserEvent;
import static org.jocl.CL.clEnqueueBarrierWithWaitList;
import static org.jocl.CL.clFinish;
import static org.jocl.CL.clReleaseCommandQueue;
import static org.jocl.CL.clReleaseEvent;
import static org.jocl.CL.clSetUserEventStatus;
import static org.jocl.CL.clWaitForEvents;

import gcl.error.CommunicationException;
import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.Relay;
import gcl.internal.os.IdleStrategy;
import gcl.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/**
 * Signals at markers and waits at user events, which any OpenCL device can do, and which takes none
 * of its threads. One host thread is enough, since it meets them in the queue's own order.
 */
final class ClRelay implements Relay {

  private final cl_context context;
  private final cl_command_queue queue;

  /** In a queue of their own, since the rank's is held up until they are complete. */
  private final ClTransfers transfers;

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("gcl-relay").factory());
  private volatile @Nullable RuntimeException failure;

  ClRelay(ClContext shared, cl_command_queue queue) {
    this.context = shared.context();
    this.queue = queue;
    this.transfers = new ClTransfers(shared.newQueue(), /* blocking= */ true);
  }

  @Override
  public void after(Runnable task) {
    cl_event event = ClEvent.marker(queue);
    thread.execute(
        () -> {
          attempt(() -> call("clWaitForEvents", () -> clWaitForEvents(1, new cl_event[] {event})));
          attempt(task);
          call("clReleaseEvent", () -> clReleaseEvent(event));
        });
  }

  @Override
  public void until(BooleanSupplier open, Runnable task) {
    cl_event gate = obtain("clCreateUserEvent", status -> clCreateUserEvent(context, status));
    call(
        "clEnqueueBarrierWithWaitList",
        () -> clEnqueueBarrierWithWaitList(queue, 1, new cl_event[] {gate}, null));
    thread.execute(
        () -> {
          attempt(() -> IdleStrategy.within(Setting.NEVER, open));
          attempt(task);
          call("clSetUserEventStatus", () -> clSetUserEventStatus(gate, CL_COMPLETE));
          call("clReleaseEvent", () -> clReleaseEvent(gate));
        });
  }

  @Override
  public void upload(MemorySegment from, Buffer to, long offset) {
    transfers.upload(from, to, offset);
    // A blocking write may return as soon as it has copied its source.
    call("clFinish", () -> clFinish(transfers.queue()));
  }

  @Override
  public void download(Buffer from, long offset, MemorySegment to) {
    transfers.download(from, offset, to);
  }

  @Override
  public void requireSound() {
    RuntimeException first = failure;
    if (first != null) {
      throw new CommunicationException(
          "an exchange failed on the device: " + first.getMessage(), first);
    }
  }

  /** Lets the thread end once it has done all that it was given. The rank's queue is idle. */
  void close() {
    thread.shutdown();
    call("clReleaseCommandQueue", () -> clReleaseCommandQueue(transfers.queue()));
  }

  private void attempt(Runnable task) {
    if (failure == null) {
      try {
        task.run();
      } catch (RuntimeException e) {
        failure = e;
      }
    }
  }
}
