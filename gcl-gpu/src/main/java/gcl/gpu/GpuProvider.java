package gcl.gpu;

import gcl.comm.Communicator;
import gcl.gpu.driver.Driver;
import gcl.grid.DeviceMode;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.spi.Accelerator;
import gcl.internal.spi.DeviceProvider;
import gcl.internal.spi.RankServices;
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
    return DeviceRequest.of(api, Settings.DEFAULTS).find().devices();
  }

  @Override
  public Accelerator open(RankServices ranks, String name) {

    Settings settings = ranks.settings();
    GpuDevice device =
        start(ranks, () -> DeviceRequest.of(name, settings).open(ranks.rankOnHost()));
    device.freeAtEnd(); // not for a user's queue, which may be gone by then
    return device;
  }

  @Override
  public Accelerator attach(RankServices ranks, Object queue) {
    Settings settings = ranks.settings();
    return start(ranks, () -> DeviceRequest.of(apiOf(queue), settings).attach(queue));
  }

  /** Opens a driver on every rank, or fails on all with the first rank's reason. */
  static GpuDevice start(RankServices ranks, Supplier<Driver> opening) {
    Communicator comm = ranks.communicator();
    Driver driver = null;
    Optional<String> problem = Optional.empty();
    try {
      driver = opening.get();
    } catch (IllegalArgumentException e) {
      problem =
          Optional.of("rank %d on %s: %s".formatted(comm.rank(), comm.host(), e.getMessage()));
    }
    Optional<String> first = ranks.firstComplaint(problem);
    if (first.isPresent()) {
      Optional.ofNullable(driver).ifPresent(Driver::close);
      throw new IllegalArgumentException(first.get());
    }

    var device = new GpuDevice(Objects.requireNonNull(driver), ranks, Sharing.of(ranks, driver));
    try {
      Optional<DeviceMode> mode = ranks.settings().get(Setting.MODE);
      ranks.requireAgreement(
          List.of(
              "a device on " + device.api(),
              "the mode " + mode.map(DeviceMode::toString).orElse("auto")));
      mode.ifPresent(device::use);
    } catch (IllegalArgumentException e) {
      device.close();
      throw e;
    }
    return device;
  }

  /** Goes by name, so that a program that uses one binding needs no class of the other. */
  private static String apiOf(Object queue) {
    return switch (queue.getClass().getName()) {
      case "org.jocl.cl_command_queue" -> "opencl";
      case "jcuda.driver.CUstream" -> "cuda";
      default ->
          throw new IllegalArgumentException(
              "a %s is no queue; give a cl_command_queue or a CUstream"
                  .formatted(queue.getClass().getName()));
    };
  }
}
