package gcl.programs.md;

import static org.jocl.CL.CL_KERNEL_WORK_GROUP_SIZE;
import static org.jocl.CL.CL_PROGRAM_BUILD_LOG;
import static org.jocl.CL.CL_SUCCESS;
import static org.jocl.CL.clBuildProgram;
import static org.jocl.CL.clCreateKernel;
import static org.jocl.CL.clCreateProgramWithSource;
import static org.jocl.CL.clEnqueueNDRangeKernel;
import static org.jocl.CL.clFlush;
import static org.jocl.CL.clGetKernelWorkGroupInfo;
import static org.jocl.CL.clGetProgramBuildInfo;
import static org.jocl.CL.clReleaseKernel;
import static org.jocl.CL.clReleaseProgram;
import static org.jocl.CL.clSetKernelArg;
import static org.jocl.CL.stringFor_errorCode;

import gcl.error.CommunicationException;
import gcl.grid.Device;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/** Builds the kernels from their source, and puts them in the device's command queue. */
final class OpenClKernels implements DeviceKernels {
  private final cl_command_queue queue;
  private final cl_program program;
  private final Map<MdKernel, cl_kernel> kernels = new EnumMap<>(MdKernel.class);

  /** It is fixed, since PoCL compiles a kernel anew for each size of a group. */
  private final long[] group = {LANES};

  private final long[] lanes = {0};

  OpenClKernels(Device device) {
    queue = device.handle(cl_command_queue.class);
    cl_device_id id = device.handle(cl_device_id.class);
    int[] status = new int[1];
    String[] source = {DeviceKernels.text("md.cl")};
    program = clCreateProgramWithSource(device.handle(cl_context.class), 1, source, null, status);
    check("clCreateProgramWithSource", status[0]);
    if (clBuildProgram(program, 1, new cl_device_id[] {id}, "", null, null) != CL_SUCCESS) {
      throw new IllegalArgumentException(
          "%s cannot build md's kernels, which need OpenCL 1.2 with doubles. Its log: %s"
              .formatted(device.name(), log(id)));
    }
    for (MdKernel kernel : MdKernel.values()) {
      cl_kernel made = clCreateKernel(program, kernel.entry(), status);
      check("clCreateKernel", status[0]);
      long[] most = new long[1];
      check(
          "clGetKernelWorkGroupInfo",
          clGetKernelWorkGroupInfo(
              made, id, CL_KERNEL_WORK_GROUP_SIZE, Sizeof.size_t, Pointer.to(most), null));
      group[0] = Math.min(group[0], most[0]);
      kernels.put(kernel, made);
    }
  }

  @Override
  public void bind(int atoms, List<KernelArgument> buffers) {
    lanes[0] = Math.ceilDiv(Math.max(atoms, 1), group[0]) * group[0];
    Pointer count = Pointer.to(new long[] {atoms});
    for (cl_kernel kernel : kernels.values()) {
      check("clSetKernelArg", clSetKernelArg(kernel, 0, Sizeof.cl_long, count));
      for (int n = 0; n < buffers.size(); n++) {
        Pointer buffer = Pointer.to(buffers.get(n).handle(cl_mem.class));
        check("clSetKernelArg", clSetKernelArg(kernel, 1 + n, Sizeof.cl_mem, buffer));
      }
    }
  }

  @Override
  public void launch(MdKernel kernel) {
    check(
        "clEnqueueNDRangeKernel",
        clEnqueueNDRangeKernel(queue, kernels.get(kernel), 1, null, lanes, group, 0, null, null));
    check("clFlush", clFlush(queue));
  }

  @Override
  public void close() {
    kernels.values().forEach(kernel -> check("clReleaseKernel", clReleaseKernel(kernel)));
    check("clReleaseProgram", clReleaseProgram(program));
  }

  private String log(cl_device_id id) {
    long[] length = new long[1];
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, null, length);
    byte[] text = new byte[(int) length[0] + 1];
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, text.length, Pointer.to(text), null);
    return new String(text, StandardCharsets.UTF_8).trim();
  }

  private static void check(String call, int status) {
    if (status != CL_SUCCESS) {
      throw new CommunicationException(
          "OpenCL: %s failed with %s for md's kernels; try gcl check on this device"
              .formatted(call, stringFor_errorCode(status)));
    }
  }
}
