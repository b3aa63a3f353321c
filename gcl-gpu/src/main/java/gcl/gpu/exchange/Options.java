package gcl.gpu.exchange;

import gcl.gpu.driver.Driver;
import gcl.grid.DeviceMode;

/**
 * How an executor is to run.
 *
 * @param awareMpi whether the transport takes the device's addresses
 * @param perFace whether each face of each field gets a launch to itself
 */
public record Options(DeviceMode mode, boolean awareMpi, boolean perFace) {
  boolean streamOrdered() {
    return mode == DeviceMode.ASYNC || mode == DeviceMode.GPU;
  }

  boolean sharesMemory() {
    return mode != DeviceMode.MPI;
  }

  /** Returns whether kernels read and write host memory themselves, in place of a copy. */
  boolean mapsHost(Driver driver) {
    return driver.traits().coherent() && (mode == DeviceMode.GPU || driver.relay().isEmpty());
  }

  boolean kernelsSignal(Driver driver) {
    return streamOrdered() && mapsHost(driver);
  }
}
