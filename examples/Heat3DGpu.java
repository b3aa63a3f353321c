import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.jocl.CL.*;

import module gcl.core;

import org.jocl.*;

// Heat3D with its stencil in an OpenCL kernel: bin/gcl run -n 2 --mode=async
// examples/Heat3DGpu.java

final int n = 64;
final int steps = 200;
final String source =
    """
    #pragma OPENCL FP_CONTRACT OFF
    kernel void relax(global const double *u, global double *next, long first, long dy, long dz) {
      long at = first + get_global_id(0) + get_global_id(1) * dy + get_global_id(2) * dz;
      double x = u[at - 1] + u[at + 1], y = u[at - dy] + u[at + dy], z = u[at - dz] + u[at + dz];
      next[at] = 0.25 * u[at] + 0.125 * (x + y + z);
    }
    """;

void main() {
  World.run(
      comm -> {
        try (Device gpu = Device.open(comm, "opencl");
            Grid grid = Grid.of(n, n, n).periodic(X, Y, Z).halo(1).open(comm)) {
          cl_kernel kernel = build(gpu);
          DoubleField host = grid.doubles("host");
          start(host);
          DeviceField u = grid.field("u").on(gpu, ScalarType.DOUBLE);
          DeviceField next = grid.field("next").on(gpu, ScalarType.DOUBLE);
          u.upload(host);
          HaloExchange halo = HaloExchange.plan(Ghosts.FACES, u);
          for (int step = 0; step < steps; step++) {
            halo.begin();
            relax(kernel, u, next, grid.interior());
            halo.end();
            for (Box rim : grid.rim()) {
              relax(kernel, u, next, rim);
            }
            u.swap(next);
          }
          u.download(host);
          report(host);
        }
      });
}

cl_kernel build(Device gpu) {
  setExceptionsEnabled(true);
  cl_context context = gpu.handle(cl_context.class);
  cl_program program = clCreateProgramWithSource(context, 1, new String[] {source}, null, null);
  clBuildProgram(program, 0, null, null, null, null);
  return clCreateKernel(program, "relax", null);
}

void relax(cl_kernel kernel, DeviceField u, DeviceField next, Box box) {
  if (box.isEmpty()) {
    return;
  }
  Layout layout = u.layout();
  long[] numbers = {layout.index(box.x0(), box.y0(), box.z0()), layout.stride(Y), layout.stride(Z)};
  clSetKernelArg(kernel, 0, Sizeof.cl_mem, Pointer.to(u.handle(cl_mem.class)));
  clSetKernelArg(kernel, 1, Sizeof.cl_mem, Pointer.to(next.handle(cl_mem.class)));
  for (int at = 0; at < numbers.length; at++) {
    clSetKernelArg(kernel, 2 + at, Sizeof.cl_long, Pointer.to(new long[] {numbers[at]}));
  }
  cl_command_queue queue = u.device().handle(cl_command_queue.class);
  long[] cells = {box.size(X), box.size(Y), box.size(Z)};
  clEnqueueNDRangeKernel(queue, kernel, 3, null, cells, null, 0, null, null);
  clFlush(queue);
}

/** The analytic solution, for a diffusivity of 1/8 of a cell squared in a step. */
double exact(int i, int j, int k, int step) {
  double w = 2 * Math.PI / n;
  return 20 + 10 * StrictMath.exp(-14 * w * w * step / 8) * StrictMath.cos(w * (i + 2 * j + 3 * k));
}

void start(DoubleField u) {
  u.owned().forEach((i, j, k) -> u.set(i, j, k, exact(i, j, k, 0)));
}

/** Prints the same on any number of ranks, to the last bit. */
void report(DoubleField u) {
  DoubleField error = u.grid().doubles("error");
  u.owned().forEach((i, j, k) -> error.set(i, j, k, u.get(i, j, k) - exact(i, j, k, steps)));
  String text =
      "after %d steps: total heat %s, largest error %s, checksum %08x"
          .formatted(
              steps, Global.sum(u), Global.normMax(error), Arrays.hashCode(Global.gather(0, u)));
  if (u.grid().communicator().rank() == 0) {
    IO.println(text);
  }
}
