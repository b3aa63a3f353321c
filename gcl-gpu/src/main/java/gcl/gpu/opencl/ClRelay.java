package gcl.gpu.opencl;

import static gcl.gpu.opencl.Calls.call;
import static gcl.gpu.opencl.Calls.obtain;
import static org.jocl.CL.CL_COMPLETE;
import static org.jocl.CL.CL_SUCCESS;
import static org.jocl.CL.clCreateUserEvent;
import static org.jocl.CL.clEnqueueBarrierWithWaitList;
import static org.jocl.CL.clReleaseEvent;
import static org.jocl.CL.clSetUserEventStatus;
import static org.jocl.CL.clWaitForEvents;

import gcl.gpu.driver.Relay;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_event;

/**
 * Signals at markers and waits at user events, which any OpenCL device can do, and which takes none
 * of its threads. One host thread is enough, since it meets them in the queue's own order.
 */
final class ClRelay implements Relay {
  private static final long YIELD_NANOS = 200_000;
  private static final long LONGEST_NAP_NANOS = 1_000_000;
  private static final int WAITED_PER_NAP = 32;

  private final cl_context context;
  private final cl_command_queue queue;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("gcl-relay").factory());

  ClRelay(cl_context context, cl_command_queue queue) {
    this.context = context;
    this.queue = queue;
  }

  @Override
  public void after(Runnable signal) {
    cl_event event = ClMark.marker(queue);
    thread.execute(
        () -> {
          // After a failed command nothing is signalled; the rank learns of it at its next mark.
          if (Calls.status(() -> clWaitForEvents(1, new cl_event[] {event})) == CL_SUCCESS) {
            signal.run();
          }
          call("clReleaseEvent", () -> clReleaseEvent(event));
        });
  }

  @Override
  public void until(BooleanSupplier open) {
    cl_event gate = obtain("clCreateUserEvent", status -> clCreateUserEvent(context, status));
    call(
        "clEnqueueBarrierWithWaitList",
        () -> clEnqueueBarrierWithWaitList(queue, 1, new cl_event[] {gate}, null));
    thread.execute(
        () -> {
          poll(open);
          call("clSetUserEventStatus", () -> clSetUserEventStatus(gate, CL_COMPLETE));
          call("clReleaseEvent", () -> clReleaseEvent(gate));
        });
  }

  /** Lets the thread end once it has done all that it was given. */
  void close() {
    thread.shutdown();
  }

  @SuppressWarnings("ThreadPriorityCheck") // yielding is for speed alone
  private static void poll(BooleanSupplier open) {
    long since = System.nanoTime();
    while (!open.getAsBoolean()) {
      long waited = System.nanoTime() - since;
      if (waited < YIELD_NANOS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(Math.min(waited / WAITED_PER_NAP, LONGEST_NAP_NANOS));
      }
    }
  }
}
