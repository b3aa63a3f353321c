package gcl.gpu.cuda;

import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.JCudaDriver.CU_STREAM_LEGACY;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemGetAddressRange;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuPointerGetAttribute;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.DeviceKernel;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.Event;
import gcl.gpu.driver.HostMemory;
import gcl.gpu.driver.Traits;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUpointer_attribute;
import jcuda.driver.CUstream;

/** One stream. */
final class CuDriver implements Driver {
  private final CuContext home;
  private final CUstream stream;
  private final Runnable release;

  /** Takes a stream that {@code release} gives back. */
  CuDriver(CuContext home, CUstream stream, Runnable release) {
    this.home = home;
    this.stream = stream;
    this.release = release;
  }

  @Override
  public Traits traits() {
    return home.traits;
  }

  @Override
  public Object context() {
    return new PeerAccess.Place(home.context, home.device);
  }

  @Override
  public Optional<String> queueName() {
    boolean isDefault = stream.equals(new CUstream()) || stream.equals(CU_STREAM_LEGACY);
    return isDefault ? Optional.empty() : Optional.of(stream.toString());
  }

  @Override
  public List<Object> handles() {
    return List.of(stream, home.context, home.device);
  }

  @Override
  public Buffer allocate(long bytes) {
    var pointer = new CUdeviceptr();
    home.call("cuMemAlloc", () -> cuMemAlloc(pointer, bytes));
    return new CuBuffer(pointer, () -> home.call("cuMemFree", () -> cuMemFree(pointer)));
  }

  @Override
  public Buffer wrap(Object buffer, long bytes, int alignment) {
    if (!(buffer instanceof CUdeviceptr pointer)) {
      throw new IllegalArgumentException(
          "a CUDA device takes no %s; give a CUdeviceptr".formatted(buffer.getClass().getName()));
    }
    var base = new CUdeviceptr();
    long[] size = new long[1];
    if (!isOfContext(pointer)
        || home.result(() -> cuMemGetAddressRange(base, size, pointer)) != CUDA_SUCCESS) {
      throw new IllegalArgumentException(
          "the buffer is not of the device's context; allocate it with handle(CUcontext.class)"
              + " current, or attach the device to a stream of the buffer's context");
    }
    long address = Address.of(pointer);
    long held = Address.of(base) + size[0] - address;
    if (held < bytes) {
      throw new IllegalArgumentException(
          "the buffer holds %d bytes; size it by layout().length()".formatted(held));
    }
    if (address % alignment != 0) {
      throw new IllegalArgumentException(
          "the buffer's address is no multiple of %d; align it".formatted(alignment));
    }
    return new CuBuffer(pointer.withByteOffset(0), () -> {}); // a copy: the user's can be reused
  }

  @Override
  public Buffer map(MemorySegment pages) {
    return Registrations.map(home, pages);
  }

  @Override
  public HostMemory pinned(long bytes) {
    HostMemory pages = HostMemory.pages(bytes);
    Buffer mapping = map(pages.segment());
    return new HostMemory(
        pages.segment(),
        () -> {
          mapping.close();
          pages.close();
        });
  }

  @Override
  public Optional<Buffer> reach(Buffer theirs, Object theirContext) {
    return PeerAccess.reach(home, theirs, (PeerAccess.Place) theirContext);
  }

  @Override
  public Optional<long[]> ticket(Buffer own) {
    return PeerAccess.ticket(home, own);
  }

  @Override
  public Optional<Buffer> redeem(long[] ticket) {
    return PeerAccess.redeem(home, ticket);
  }

  @Override
  @SuppressWarnings("restricted")
  public Optional<MemorySegment> address(Buffer buffer, long bytes) {
    return Optional.of(MemorySegment.ofAddress(((CuBuffer) buffer).address()).reinterpret(bytes));
  }

  @Override
  public void zero(Buffer buffer, long bytes) {
    home.call(
        "cuMemsetD8Async", () -> cuMemsetD8Async(CuBuffer.at(buffer, 0), (byte) 0, bytes, stream));
  }

  @Override
  public void copy(Buffer from, Buffer to, long bytes) {
    home.call(
        "cuMemcpyDtoDAsync",
        () -> cuMemcpyDtoDAsync(CuBuffer.at(to, 0), CuBuffer.at(from, 0), bytes, stream));
  }

  @Override
  public void upload(MemorySegment from, Buffer to, long offset) {
    var host = new Address(from.address());
    home.call(
        "cuMemcpyHtoDAsync",
        () -> cuMemcpyHtoDAsync(CuBuffer.at(to, offset), host, from.byteSize(), stream));
  }

  @Override
  public void download(Buffer from, long offset, MemorySegment to) {
    var host = new Address(to.address());
    home.call(
        "cuMemcpyDtoHAsync",
        () -> cuMemcpyDtoHAsync(host, CuBuffer.at(from, offset), to.byteSize(), stream));
  }

  @Override
  public DeviceKernel kernel(Buffer table, long timeoutNanos) {
    return new CuKernel(home, stream, table, timeoutNanos);
  }

  @Override
  public Event event() {
    return new CuEvent(home, stream);
  }

  @Override
  public void close() {
    home.close();
    release.run();
  }

  /** Memory from a pool belongs to no context, only to a device. */
  private boolean isOfContext(CUdeviceptr pointer) {
    var owner = new CUcontext();
    int which = CUpointer_attribute.CU_POINTER_ATTRIBUTE_CONTEXT;
    return home.result(() -> cuPointerGetAttribute(Pointer.to(owner), which, pointer))
            == CUDA_SUCCESS
        && (owner.equals(home.context) || owner.equals(new CUcontext()));
  }
}
