package gcl.gpu.cuda;

import gcl.gpu.driver.Buffer;
import jcuda.driver.CUdeviceptr;

/** An address that kernels can use, and what gives it back. */
record CuBuffer(CUdeviceptr handle, long address, Runnable release) implements Buffer {
  CuBuffer(CUdeviceptr handle, Runnable release) {
    this(handle, Address.of(handle), release);
  }

  /** Returns a pointer into a buffer. */
  static CUdeviceptr at(Buffer buffer, long offset) {
    CUdeviceptr start = ((CuBuffer) buffer).handle;
    return offset == 0 ? start : start.withByteOffset(offset);
  }

  @Override
  public void close() {
    release.run();
  }
}
