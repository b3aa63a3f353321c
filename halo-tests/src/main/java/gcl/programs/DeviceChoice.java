package gcl.programs;

import gcl.comm.Communicator;
import gcl.grid.Device;
import gcl.grid.DeviceMode;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --device} and {@code --mode} ask of a program that runs on the CPU by default.
 *
 * @param kind {@code cpu}, or the kind of device to open
 * @param modes the mode that is named, or else all
 */
public record DeviceChoice(String kind, List<DeviceMode> modes) {
  /** Reads the settings in force, and refuses a mode that needs a device if there is to be none. */
  public static DeviceChoice read() {
    Settings settings = Settings.load();
    String kind = settings.get(Setting.DEVICE).replace("auto", "cpu");
    Optional<DeviceMode> mode = settings.get(Setting.MODE);
    if (kind.equals("cpu")
        && mode.filter(Set.of(DeviceMode.ASYNC, DeviceMode.GPU)::contains).isPresent()) {
      throw new IllegalArgumentException(
          "the mode %s needs a device's queue, which the CPU lacks; add --device=gpu or --device=opencl, or use --mode=sync"
              .formatted(mode.get()));
    }
    // A profile's index is for those of the machine's programs that use a device.
    String origin = settings.origin(Setting.DEVICE_INDEX);
    if (kind.equals("cpu")
        && origin.startsWith("--")
        && settings.get(Setting.DEVICE_INDEX).isPresent()) {
      throw new IllegalArgumentException(
          "%s picks a device, but the fields are on the CPU; add --device=gpu or --device=opencl, or leave it out"
              .formatted(origin));
    }
    return new DeviceChoice(kind, mode.map(List::of).orElse(List.of(DeviceMode.values())));
  }

  /** Returns why a mode cannot run on a device, if so. */
  public static Optional<String> refusal(Device device, DeviceMode mode) {
    DeviceMode before = device.mode();
    try {
      device.use(mode);
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    } finally {
      device.use(before);
    }
  }

  /**
   * Returns those of the modes that a device can run. It has not opened if it refuses the one
   * named.
   */
  public List<DeviceMode> modesOn(Device device) {
    return modes.stream().filter(mode -> refusal(device, mode).isEmpty()).toList();
  }

  /** Returns why each of the other modes cannot run. */
  public List<String> refusals(Device device) {
    return modes.stream().flatMap(mode -> refusal(device, mode).stream()).toList();
  }

  /** Returns this choice without the CPU. The setting {@code device} still picks the interface. */
  public DeviceChoice onGpu() {
    if (!onDevice()) {
      throw new IllegalArgumentException(
          "this run is for a GPU, but the fields are on the CPU; set --device to gpu, cuda or opencl");
    }
    return new DeviceChoice("gpu", modes);
  }

  /** Returns whether the fields are to lie on a device. */
  public boolean onDevice() {
    return !kind.equals("cpu");
  }

  /** Opens the device, or returns null for the CPU, which a try block accepts too. Collective. */
  public @Nullable Device open(Communicator comm) {
    return onDevice() ? Device.open(comm, kind) : null;
  }
}
