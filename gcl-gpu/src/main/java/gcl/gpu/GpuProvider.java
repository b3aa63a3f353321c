package gcl.gpu;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.device.Accelerator;
import gcl.device.DeviceProvider;
import gcl.gpu.cuda.Cuda;
import gcl.gpu.driver.Api;
import gcl.gpu.driver.Driver;
import gcl.gpu.opencl.OpenCl;
import gcl.group.Agreement;
import gcl.group.Group;
import gcl.settings.Setting;
import gcl.settings.Settings;
import gcl.transport.Rank;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds the devices of either programming interface, and gives one to each rank. */
public final class GpuProvider implements DeviceProvider {
  /** Creates the provider, which loads nothing yet. */
  public GpuProvider() {}

  @Override
  public List<String> list(String api) {
    return api(api).devices();
  }

  @Override
  public Accelerator open(Communicator comm, String name) {
    List<String> hosts = comm.allGather(comm.host(), Codec.STRING);
    int onHost = Collections.frequency(hosts.subList(0, comm.rank()), comm.host());
    Settings settings = Group.of(comm).self().settings();
    GpuDevice device =
        start(
            comm,
            () -> {
              Api api = api(name);
              return api.open(index(settings, onHost, api.devices().size()));
            });
    device.freeAtEnd(); // not for a user's queue, which may be gone by then
    return device;
  }

  @Override
  public Accelerator attach(Communicator comm, Object queue) {
    // By name, so that a program that uses one binding needs no class of the other.
    return start(
        comm,
        () ->
            switch (queue.getClass().getName()) {
              case "org.jocl.cl_command_queue" -> new OpenCl().attach(queue);
              case "jcuda.driver.CUstream" -> new Cuda().attach(queue);
              default ->
                  throw new IllegalArgumentException(
                      "a %s is no queue; give a cl_command_queue or a CUstream"
                          .formatted(queue.getClass().getName()));
            });
  }

  /** Opens a driver on every rank, or fails on all with the first rank's reason. */
  static GpuDevice start(Communicator comm, Supplier<Driver> opening) {
    Driver driver = null;
    String problem = "";
    try {
      driver = opening.get();
    } catch (IllegalArgumentException e) {
      problem = "rank %d on %s: %s".formatted(comm.rank(), comm.host(), e.getMessage());
    }
    Optional<String> first = Sharing.first(comm, problem);
    if (first.isPresent()) {
      Optional.ofNullable(driver).ifPresent(Driver::close);
      throw new IllegalArgumentException(first.get());
    }
    Rank self = Group.of(comm).self();
    var device = new GpuDevice(Objects.requireNonNull(driver), self, Sharing.of(comm, driver));
    try {
      String mode = self.settings().get(Setting.MODE);
      Agreement.require(comm, List.of("a device on " + device.api(), "the mode " + mode));
      if (!mode.equals("auto")) {
        device.use(mode);
      }
    } catch (IllegalArgumentException e) {
      device.close();
      throw e;
    }
    return device;
  }

  private static int index(Settings settings, int onHost, int devices) {
    int index = settings.get(Setting.DEVICE_INDEX).orElse(onHost % devices);
    if (index >= devices) {
      throw new IllegalArgumentException(
          "%s is %d, but the devices are numbered 0 to %d; name one of those"
              .formatted(settings.origin(Setting.DEVICE_INDEX), index, devices - 1));
    }
    return index;
  }

  private static Api api(String name) {
    try {
      return switch (name) {
        case "opencl" -> new OpenCl();
        case "cuda" -> new Cuda();
        default -> whichever();
      };
    } catch (NoClassDefFoundError e) {
      throw new IllegalArgumentException(
          "the class %s is missing; put gcl-gpu's dependencies on the class path"
              .formatted(e.getMessage()),
          e);
    }
  }

  private static Api whichever() {
    StringBuilder causes = new StringBuilder("there is no device.");
    for (String name : List.of("cuda", "opencl")) {
      try {
        Api api = api(name);
        api.devices();
        return api;
      } catch (IllegalArgumentException e) {
        causes.append(" For %s, %s.".formatted(name, e.getMessage()));
      }
    }
    throw new IllegalArgumentException(causes.toString());
  }
}
