package gcl.programs;

import gcl.comm.Communicator;
import gcl.grid.Device;
import gcl.internal.settings.Settings;
import gcl.launch.output.Json;
import org.jspecify.annotations.Nullable;

/**
 * Where a program's ranks ran and its fields lay.
 *
 * @param device cpu, opencl or cuda
 * @param deviceName that of this rank's device, or empty for the CPU
 */
public record RunLocation(String transport, String device, String deviceName, String mode) {
  /** Describes a rank with this device, or with null on the CPU. */
  public static RunLocation of(Communicator comm, @Nullable Device device) {
    return device == null
        ? new RunLocation(
            comm.transport(), "cpu", "", Settings.load().sharesMemory() ? "sync" : "mpi")
        : new RunLocation(comm.transport(), device.api(), device.name(), device.mode().toString());
  }

  /** Adds the members by which every program's JSON tells this, and returns {@code json}. */
  public Json addTo(Json json) {
    return json.put("transport", transport)
        .put("device", device)
        .put("device_name", deviceName)
        .put("mode", mode);
  }
}
