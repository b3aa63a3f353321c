package gcl.gpu.opencl;

import static org.jocl.CL.CL_SUCCESS;
import static org.jocl.CL.clGetDeviceInfo;

import gcl.error.CommunicationException;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_device_id;
import org.jspecify.annotations.Nullable;

/** Calls JOCL, whether or not the user has made it throw, which is a switch for the whole JVM. */
final class ClCalls {
  /** One of the {@code clGet...Info} functions, with its object and parameter. */
  interface Query {
    int get(long bytes, @Nullable Pointer into, long[] written);
  }

  private ClCalls() {}

  static int status(IntSupplier call) {
    try {
      return call.getAsInt();
    } catch (CLException e) {
      return e.getStatus();
    }
  }

  static void call(String name, IntSupplier call) {
    check(name, status(call));
  }

  /** Calls a function that returns an object, and its status in an array. */
  static <T> T obtain(String name, Function<int[], T> call) {
    int[] status = new int[1];
    try {
      T made = call.apply(status);
      check(name, status[0]);
      return made;
    } catch (CLException e) {
      throw failure(name, e.getStatus());
    }
  }

  static void check(String name, int status) {
    if (status != CL_SUCCESS) {
      throw failure(name, status);
    }
  }

  static String text(Query query) {
    long[] length = new long[1];
    call("a query", () -> query.get(0, null, length));
    byte[] bytes = new byte[(int) length[0] + 1];
    call("a query", () -> query.get(bytes.length, Pointer.to(bytes), length));
    return new String(bytes, StandardCharsets.UTF_8).trim();
  }

  static String text(cl_device_id device, int parameter) {
    return text((bytes, into, written) -> clGetDeviceInfo(device, parameter, bytes, into, written));
  }

  /** Reads a number of up to 64 bits; JOCL's platforms are all little-endian. */
  static long number(Query query) {
    long[] value = new long[1];
    call("a query", () -> query.get(Long.BYTES, Pointer.to(value), new long[1]));
    return value[0];
  }

  static long number(cl_device_id device, int parameter) {
    return number(
        (bytes, into, written) -> clGetDeviceInfo(device, parameter, bytes, into, written));
  }

  private static RuntimeException failure(String name, int status) {
    String what = "%s failed with %s".formatted(name, CL.stringFor_errorCode(status));
    return status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL.CL_INVALID_BUFFER_SIZE
        ? new IllegalArgumentException(
            "the device's memory is exhausted (%s); use a smaller grid or more devices"
                .formatted(what))
        : new CommunicationException(
            "OpenCL: " + what + "; if a kernel of your own came before, check that first");
  }
}
