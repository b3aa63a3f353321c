package gcl.gpu.opencl;

import static gcl.gpu.opencl.ClCalls.call;
import static org.jocl.CL.clReleaseMemObject;
import static org.jocl.CL.clRetainMemObject;

import gcl.gpu.driver.Buffer;
import org.jocl.cl_mem;

/** One reference to a buffer. */
record ClBuffer(cl_mem handle) implements Buffer {
  static cl_mem of(Buffer buffer) {
    return ((ClBuffer) buffer).handle;
  }

  /** Returns one more reference. */
  ClBuffer retained() {
    call("clRetainMemObject", () -> clRetainMemObject(handle));
    return new ClBuffer(handle);
  }

  @Override
  public void close() {
    call("clReleaseMemObject", () -> clReleaseMemObject(handle));
  }
}
