package gcl.gpu.opencl;

import static gcl.gpu.opencl.ClCalls.call;
import static org.jocl.CL.CL_COMPLETE;
import static org.jocl.CL.CL_EVENT_COMMAND_EXECUTION_STATUS;
import static org.jocl.CL.clEnqueueMarkerWithWaitList;
import static org.jocl.CL.clFlush;
import static org.jocl.CL.clGetEventInfo;
import static org.jocl.CL.clReleaseEvent;
import static org.jocl.CL.clWaitForEvents;

import gcl.gpu.driver.Event;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jspecify.annotations.Nullable;

/** A marker's event, which is held until the device has passed it. */
final class ClEvent implements Event {
  private final cl_command_queue queue;
  private final int[] state = new int[1];
  private final Pointer toState = Pointer.to(state);
  private @Nullable cl_event event;

  ClEvent(cl_command_queue queue) {
    this.queue = queue;
  }

  /** Queues a marker, and returns its event for the caller to release. */
  static cl_event marker(cl_command_queue queue) {
    var event = new cl_event();
    call("clEnqueueMarkerWithWaitList", () -> clEnqueueMarkerWithWaitList(queue, 0, null, event));
    call("clFlush", () -> clFlush(queue));
    return event;
  }

  @Override
  public void set() {
    close();
    event = marker(queue);
  }

  @Override
  public boolean reached() {
    cl_event held = event;
    if (held == null) {
      return true;
    }
    call(
        "clGetEventInfo",
        () ->
            clGetEventInfo(held, CL_EVENT_COMMAND_EXECUTION_STATUS, Sizeof.cl_int, toState, null));
    if (state[0] > CL_COMPLETE) {
      return false;
    }
    ClCalls.check("a queued command", state[0]);
    // The standard makes a wait, but not a query, the point from which others see the results.
    call("clWaitForEvents", () -> clWaitForEvents(1, new cl_event[] {held}));
    close();
    return true;
  }

  @Override
  public void close() {
    cl_event held = event;
    event = null;
    if (held != null) {
      call("clReleaseEvent", () -> clReleaseEvent(held));
    }
  }
}
