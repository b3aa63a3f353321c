// Adds i + across * j + deep * k + offset + small to each cell of a box. add.ptx is its twin.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void add(int x0, int x1, int y0, int y1, int z0, int z1, global double *u, long origin, long dx, long dy, long dz,
                int across, long deep, double offset, float small) {
  int i = x0 + get_global_id(0), j = y0 + get_global_id(1), k = z0 + get_global_id(2);
  if (i >= x1 || j >= y1) return;
  u[origin + i * dx + j * dy + k * dz] += i + across * j + deep * k + offset + small;
}
