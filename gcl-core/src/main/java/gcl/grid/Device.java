package gcl.grid;

import gcl.comm.Communicator;
import gcl.internal.runtime.DeviceServices;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.spi.Accelerator;
import gcl.internal.spi.DeviceProvider;
import gcl.internal.spi.RankServices;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * One rank's queue on a GPU: an OpenCL command queue or a CUDA stream. It needs {@code gcl-gpu} at
 * run time. {@link FieldSpec#on} puts fields on it.
 *
 * <p>The library queues its work in order with the user's own kernels, which come from {@link
 * #load} or go to the queue that {@link #handle} returns.
 */
public final class Device implements AutoCloseable {
  private static final List<String> APIS = List.of("opencl", "cuda", "gpu");

  final Accelerator accelerator;

  /** Whether accelerated grids have opened it, and so are the ones to close it. */
  private final boolean belongsToGrids;

  Device(Accelerator accelerator, boolean belongsToGrids) {
    this.accelerator = accelerator;
    this.belongsToGrids = belongsToGrids;
  }

  /**
   * Opens the kind of device that the setting {@code device} names. If it names none, this takes a
   * GPU, or else a CPU that OpenCL offers. Collective.
   */
  public static Device open(Communicator comm) {
    return start(comm, (provider, ranks) -> provider.open(ranks, "auto"));
  }

  /**
   * Gives each rank a device, by its rank within its host unless the setting {@code device-index}
   * names one. The device suits both {@code api} and the setting {@code device}. Collective.
   *
   * @param api {@code opencl}, {@code cuda}, or {@code gpu} for a device of either that is no CPU
   * @throws IllegalArgumentException on all ranks, if the setting {@code device} names another
   *     kind, any rank has no such device, or the setting {@code mode} names one that cannot run on
   *     it
   */
  public static Device open(Communicator comm, String api) {
    return start(comm, (provider, ranks) -> provider.open(ranks, checked(api)));
  }

  /**
   * Works in the user's queue and its context, which the user keeps until this is closed.
   * Collective.
   *
   * @param queue JOCL's {@code cl_command_queue}, which must be in order, or JCuda's {@code
   *     CUstream}
   * @throws IllegalArgumentException on all ranks, if the setting {@code device} or {@code
   *     device-index} names another device than the queue's
   */
  public static Device attach(Communicator comm, Object queue) {
    return start(comm, (provider, ranks) -> provider.attach(ranks, Objects.requireNonNull(queue)));
  }

  /**
   * Returns the names of this host's devices. It also loads JOCL or JCuda in a way that is safe for
   * processes that start together, so a program that {@code gcl run} does not start calls it before
   * making calls of its own to either.
   *
   * @throws IllegalArgumentException with the cause and the remedy, if there is no device
   */
  public static List<String> list(String api) {
    return DeviceProvider.find().list(checked(api));
  }

  /** Returns {@code opencl} or {@code cuda}. */
  public String api() {
    return accelerator.api();
  }

  /** Returns what the device calls itself, and says so if it is a CPU. */
  public String name() {
    return accelerator.name();
  }

  /** Returns the mode that an exchange takes if it is planned now, and has not been tuned. */
  public DeviceMode mode() {
    return accelerator.mode();
  }

  /**
   * Has the exchanges that are planned from now on take this mode. All ranks give the same.
   *
   * @throws IllegalArgumentException on all ranks, with the reason, if it cannot run safely here
   */
  public void use(DeviceMode mode) {
    accelerator.use(mode);
  }

  /**
   * Returns JOCL's {@code cl_command_queue}, {@code cl_context} or {@code cl_device_id}, or JCuda's
   * {@code CUstream}, {@code CUcontext} or {@code CUdevice}, valid until this is closed.
   */
  public <T> T handle(Class<T> type) {
    return accelerator.handle(type);
  }

  /**
   * Compiles a kernel of the user's: OpenCL C if the {@link #api} is {@code opencl}, and PTX if it
   * is {@code cuda}. Kernels of one source share its compilation. This is not collective. A driver
   * may wait for the whole device here, so load kernels before the time loop.
   *
   * @throws IllegalArgumentException if the source does not compile, or has no such kernel
   */
  public DeviceKernel load(String source, String name) {
    return new DeviceKernel(this, accelerator.load(source, name), name);
  }

  /**
   * Waits for all that is in the queue. Unlike the driver's own call, this keeps the rank's other
   * exchanges moving, has a time-out, and reports a wait on the device that has timed out.
   */
  public void finish() {
    accelerator.finish();
  }

  /**
   * Finishes, and frees the fields and exchanges on the device, whose later use throws. On
   * {@linkplain Grid#device a grid's device} it does nothing.
   */
  @Override
  public void close() {
    if (!belongsToGrids) {
      accelerator.close();
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Device that && accelerator.equals(that.accelerator);
  }

  @Override
  public int hashCode() {
    return accelerator.hashCode();
  }

  /** Returns a text such as {@code cuda on NVIDIA H100, device 1}, with the number on its host. */
  @Override
  public String toString() {
    int index = accelerator.index();
    return api() + " on " + name() + (index < 0 ? "" : ", device " + index);
  }

  private static Device start(
      Communicator comm, BiFunction<DeviceProvider, RankServices, Accelerator> opening) {
    var group = GroupCommunicator.of(comm);
    return group.collective(
        "Device.open",
        () -> new Device(opening.apply(DeviceProvider.find(), new DeviceServices(group)), false));
  }

  private static String checked(String api) {
    if (!APIS.contains(api)) {
      throw new IllegalArgumentException(
          "\"%s\" is no kind of device; name one of %s".formatted(api, APIS));
    }
    return api;
  }
}
