package gcl.gpu.opencl;

import static gcl.gpu.driver.DeviceProgram.ArgumentKind.BUFFER;
import static gcl.gpu.driver.DeviceProgram.ArgumentKind.DOUBLE;
import static gcl.gpu.driver.DeviceProgram.ArgumentKind.FLOAT;
import static gcl.gpu.driver.DeviceProgram.ArgumentKind.INT;
import static gcl.gpu.driver.DeviceProgram.ArgumentKind.LONG;
import static gcl.gpu.opencl.ClCalls.call;
import static gcl.gpu.opencl.ClCalls.obtain;
import static org.jocl.CL.CL_KERNEL_ARG_ADDRESS_LOCAL;
import static org.jocl.CL.CL_KERNEL_ARG_ADDRESS_PRIVATE;
import static org.jocl.CL.CL_KERNEL_ARG_ADDRESS_QUALIFIER;
import static org.jocl.CL.CL_KERNEL_ARG_NAME;
import static org.jocl.CL.CL_KERNEL_ARG_TYPE_NAME;
import static org.jocl.CL.CL_KERNEL_NUM_ARGS;
import static org.jocl.CL.CL_PROGRAM_KERNEL_NAMES;
import static org.jocl.CL.clCreateKernel;
import static org.jocl.CL.clEnqueueNDRangeKernel;
import static org.jocl.CL.clFlush;
import static org.jocl.CL.clGetKernelArgInfo;
import static org.jocl.CL.clGetKernelInfo;
import static org.jocl.CL.clGetProgramInfo;
import static org.jocl.CL.clReleaseKernel;
import static org.jocl.CL.clReleaseProgram;
import static org.jocl.CL.clSetKernelArg;

import gcl.gpu.driver.DeviceProgram;
import gcl.memory.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** A user's OpenCL C. */
final class ClProgram implements DeviceProgram {
  private final ClContext ctx;
  private final cl_command_queue queue;
  private final cl_program program;
  private final List<cl_kernel> kernels = new ArrayList<>();

  ClProgram(ClContext ctx, cl_command_queue queue, String source) {
    this.ctx = ctx;
    this.queue = queue;
    // Some drivers print how many warnings they have, which nobody could then read.
    String options =
        "-w -cl-kernel-arg-info"
            + (ctx.traits().exactFloats() ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    program = ClContext.compile(ctx.context(), ctx.device(), source, options, "mend its OpenCL C");
  }

  @Override
  public Optional<Entry> entry(String name) {
    String names =
        ClCalls.text(
            (bytes, into, written) ->
                clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, bytes, into, written));
    if (!List.of(names.split(";", -1)).contains(name)) {
      return Optional.empty();
    }
    kernels.add(obtain("clCreateKernel", status -> clCreateKernel(program, name, status)));
    return Optional.of(new ClEntry(kernels.getLast()));
  }

  @Override
  public void close() {
    kernels.forEach(kernel -> call("clReleaseKernel", () -> clReleaseKernel(kernel)));
    call("clReleaseProgram", () -> clReleaseProgram(program));
  }

  private final class ClEntry implements Entry {
    private final cl_kernel kernel;
    private final List<Parameter> parameters;
    private final long[] number = new long[1];
    private final Pointer toNumber = Pointer.to(number);
    private final long[] group = new long[3];
    private final long[] all = new long[3];

    ClEntry(cl_kernel kernel) {
      this.kernel = kernel;
      long count =
          ClCalls.number(
              (bytes, into, written) ->
                  clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, bytes, into, written));
      parameters = IntStream.range(0, (int) count).mapToObj(this::parameter).toList();
    }

    @Override
    public List<Parameter> parameters() {
      return parameters;
    }

    @Override
    public int mostLanes() {
      return ctx.mostLanes(kernel);
    }

    @Override
    public void setNumber(int place, long bits) {
      Set<ArgumentKind> kinds = parameters.get(place).kinds();
      number[0] = bits;
      set(
          place,
          kinds.contains(INT) || kinds.contains(FLOAT) ? Integer.BYTES : Long.BYTES,
          toNumber);
    }

    @Override
    public void setBuffer(int place, Object handle) {
      set(place, Long.BYTES, Pointer.to((cl_mem) handle));
    }

    @Override
    public void launch(int[] groups, int[] lanes) {
      for (int n = 0; n < all.length; n++) {
        group[n] = lanes[n];
        all[n] = groups[n] * group[n];
      }
      call(
          "clEnqueueNDRangeKernel",
          () -> clEnqueueNDRangeKernel(queue, kernel, all.length, null, all, group, 0, null, null));
      call("clFlush", () -> clFlush(queue));
    }

    private void set(int place, int bytes, Pointer value) {
      call("clSetKernelArg", () -> clSetKernelArg(kernel, place, bytes, value));
    }

    /** A driver names a typedef and not what it stands for, so that takes nothing. */
    private Parameter parameter(int place) {
      String type = ClCalls.text(about(place, CL_KERNEL_ARG_TYPE_NAME));
      String declaration = type + " " + ClCalls.text(about(place, CL_KERNEL_ARG_NAME));
      long space = ClCalls.number(about(place, CL_KERNEL_ARG_ADDRESS_QUALIFIER));
      if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        return new Parameter(
            declaration,
            space == CL_KERNEL_ARG_ADDRESS_LOCAL || !type.endsWith("*") ? Set.of() : Set.of(BUFFER),
            Stream.of(ScalarType.values())
                .filter(one -> type.matches("u?" + (one == ScalarType.BYTE ? "char" : one) + "\\*"))
                .findAny());
      }
      return new Parameter(
          declaration,
          switch (type) {
            case "int", "uint" -> Set.of(INT);
            case "long", "ulong" -> Set.of(LONG);
            case "float" -> Set.of(FLOAT);
            case "double" -> Set.of(DOUBLE);
            default -> Set.of();
          });
    }

    private ClCalls.Query about(int place, int what) {
      return (bytes, into, written) ->
          clGetKernelArgInfo(kernel, place, what, bytes, into, written);
    }
  }
}
