package gcl.gpu.cuda;

import static gcl.gpu.cuda.Binding.cuCtxEnablePeerAccess;
import static gcl.gpu.cuda.Binding.cuDeviceCanAccessPeer;
import static gcl.gpu.cuda.Binding.cuIpcCloseMemHandle;
import static gcl.gpu.cuda.Binding.cuIpcGetMemHandle;
import static gcl.gpu.cuda.Binding.cuIpcOpenMemHandle;
import static gcl.gpu.cuda.Binding.cuMemAlloc;
import static gcl.gpu.cuda.Binding.cuMemFree;
import static gcl.gpu.cuda.Binding.cuMemFreeHost;
import static gcl.gpu.cuda.Binding.cuMemGetAddressRange;
import static gcl.gpu.cuda.Binding.cuMemHostAlloc;
import static gcl.gpu.cuda.Binding.cuMemcpyDtoDAsync;
import static gcl.gpu.cuda.Binding.cuMemsetD8Async;
import static gcl.gpu.cuda.Binding.cuPointerGetContext;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static jcuda.driver.CUresult.CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.JCudaDriver.CU_MEMHOSTALLOC_PORTABLE;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.CopyQueue;
import gcl.gpu.driver.DeviceProgram;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.Event;
import gcl.gpu.driver.ExchangeKernel;
import gcl.gpu.driver.HostMemory;
import gcl.gpu.driver.LaunchRecorder;
import gcl.gpu.driver.QueueWait;
import gcl.gpu.driver.Traits;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUipcMemHandle;
import jcuda.driver.CUipcMem_flags;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/** One stream, and the memory of its context. */
final class CuDriver implements Driver {
  /** {@code CU_STREAM_LEGACY}, another name for the default stream. */
  private static final long LEGACY_STREAM = 1;

  /** What {@link #context} returns. */
  private record ContextKey(CUcontext context, CUdevice device) {}

  private final CuContext ctx;
  private final CuStream stream;
  private @Nullable CuCopyQueue copies;

  CuDriver(CuStream stream) {
    this.stream = stream;
    ctx = stream.ctx;
  }

  @Override
  public Traits traits() {
    return ctx.traits;
  }

  @Override
  public Object context() {
    return new ContextKey(ctx.context, ctx.device);
  }

  @Override
  public Optional<String> queueName() {
    CUstream handle = stream.handle;
    boolean isDefault = Address.of(handle) == 0 || Address.of(handle) == LEGACY_STREAM;
    return isDefault ? Optional.empty() : Optional.of(handle.toString());
  }

  @Override
  public List<Object> handles() {
    return List.of(stream.handle, ctx.context, ctx.device);
  }

  @Override
  public Buffer allocate(long bytes) {
    var pointer = new CUdeviceptr();
    ctx.call("cuMemAlloc", () -> cuMemAlloc(pointer, bytes));
    return new CuBuffer(pointer, () -> ctx.call("cuMemFree", () -> cuMemFree(pointer)));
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
        || ctx.result(() -> cuMemGetAddressRange(base, size, pointer)) != CUDA_SUCCESS) {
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
    return Registrations.map(ctx, pages);
  }

  @Override
  @SuppressWarnings("restricted")
  public HostMemory pinned(long bytes) {
    var host = new Pointer();
    ctx.call("cuMemHostAlloc", () -> cuMemHostAlloc(host, bytes, CU_MEMHOSTALLOC_PORTABLE));
    return new HostMemory(
        MemorySegment.ofAddress(Address.of(host)).reinterpret(bytes),
        () -> ctx.call("cuMemFreeHost", () -> cuMemFreeHost(host)));
  }

  /** Peer access is left on, since the process's other exchanges, and the user, may rely on it. */
  @Override
  public Optional<Buffer> reach(Buffer theirs, Object theirContext) {
    var key = (ContextKey) theirContext;
    if (!key.context.equals(ctx.context)) {
      int[] can = new int[1];
      int asked = ctx.result(() -> cuDeviceCanAccessPeer(can, ctx.device, key.device));
      if (asked != CUDA_SUCCESS || can[0] == 0) {
        return Optional.empty();
      }
      int enabled = ctx.result(() -> cuCtxEnablePeerAccess(key.context, 0));
      if (enabled != CUDA_SUCCESS && enabled != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) {
        return Optional.empty();
      }
    }
    return Optional.of(new CuBuffer(CuBuffer.at(theirs, 0), () -> {}));
  }

  @Override
  public Optional<long[]> ipcHandle(Buffer own) {
    var handle = new CUipcMemHandle();
    return ctx.result(() -> cuIpcGetMemHandle(handle, CuBuffer.at(own, 0))) == CUDA_SUCCESS
        ? Optional.of(bytesOf(handle).toArray(JAVA_LONG_UNALIGNED))
        : Optional.empty();
  }

  @Override
  public Optional<Buffer> openIpcHandle(long[] words) {
    var handle = new CUipcMemHandle();
    bytesOf(handle).copyFrom(MemorySegment.ofArray(words));
    var pointer = new CUdeviceptr();
    int flags = CUipcMem_flags.CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS;
    if (ctx.result(() -> cuIpcOpenMemHandle(pointer, handle, flags)) != CUDA_SUCCESS) {
      return Optional.empty();
    }
    return Optional.of(
        new CuBuffer(
            pointer, () -> ctx.call("cuIpcCloseMemHandle", () -> cuIpcCloseMemHandle(pointer))));
  }

  @Override
  @SuppressWarnings("restricted")
  public Optional<MemorySegment> address(Buffer buffer, long bytes) {
    return Optional.of(MemorySegment.ofAddress(((CuBuffer) buffer).address()).reinterpret(bytes));
  }

  @Override
  public void zero(Buffer buffer, long bytes) {
    stream.call(
        "cuMemsetD8Async",
        () -> cuMemsetD8Async(CuBuffer.at(buffer, 0), (byte) 0, bytes, stream.handle));
  }

  @Override
  public void copy(Buffer from, Buffer to, long bytes) {
    stream.call(
        "cuMemcpyDtoDAsync",
        () -> cuMemcpyDtoDAsync(CuBuffer.at(to, 0), CuBuffer.at(from, 0), bytes, stream.handle));
  }

  @Override
  public void upload(MemorySegment from, Buffer to, long offset) {
    stream.upload(from, to, offset);
  }

  @Override
  public void download(Buffer from, long offset, MemorySegment to) {
    stream.download(from, offset, to);
  }

  @Override
  public ExchangeKernel exchangeKernel(Buffer table, int slots, long timeoutNanos) {
    return new CuExchangeKernel(stream, table, timeoutNanos);
  }

  @Override
  public DeviceProgram load(String source) {
    return new CuProgram(stream, source);
  }

  @Override
  public Event event() {
    return new CuEvent(stream);
  }

  @Override
  public Optional<QueueWait> queueWait(List<QueueWait.Word> words) {
    return CuWait.on(stream, words);
  }

  /** It is made on demand, since a device has few hardware queues for all streams. */
  @Override
  public Optional<CopyQueue> copyQueue() {
    if (copies == null) {
      copies = new CuCopyQueue(stream);
    }
    return Optional.of(copies);
  }

  /** Whoever has launches block wants to see each one's error at once. */
  @Override
  public Optional<LaunchRecorder> recorder() {
    return ctx.traits.blocking() ? Optional.empty() : Optional.of(stream);
  }

  @Override
  public void close() {
    if (copies != null) {
      copies.close();
    }
    stream.close();
    ctx.close();
  }

  /** Memory from a pool belongs to no context, only to a device. */
  private boolean isOfContext(CUdeviceptr pointer) {
    var owner = new CUcontext();
    return ctx.result(() -> cuPointerGetContext(owner, pointer)) == CUDA_SUCCESS
        && (owner.equals(ctx.context) || owner.equals(new CUcontext()));
  }

  private static MemorySegment bytesOf(CUipcMemHandle handle) {
    return MemorySegment.ofArray(Binding.bytesOf(handle));
  }
}
