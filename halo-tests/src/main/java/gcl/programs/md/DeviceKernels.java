package gcl.programs.md;

import gcl.grid.Device;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The kernels of {@code md.cl}, loaded on one rank's device. */
interface DeviceKernels extends AutoCloseable {
  enum Kernel {
    DRIFT,
    KICK,
    LENNARD_JONES,
    EMBED,
    EMBEDDED_FORCES;

    /** Returns its name in the source. */
    String entry() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Memory on the device, as a field or an attribute hands it out. */
  interface Memory {
    <T> T handle(Class<T> type);
  }

  /** Enough to hide a GPU's latency, and few enough to leave each lane its registers. */
  int LANES = 128;

  /** Loads the kernels. A driver may wait for the whole device here, so nothing is in flight. */
  static DeviceKernels load(Device device) {
    return device.api().equals("cuda") ? new CudaKernels(device) : new OpenClKernels(device);
  }

  /** Returns a file that ships beside this class. */
  static String text(String name) {
    try (InputStream in = Objects.requireNonNull(DeviceKernels.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sets the arguments of all later launches, in the order of the source. */
  void bind(int atoms, List<Memory> buffers);

  /** Queues a kernel with a lane for each atom, and does not wait. */
  void launch(Kernel kernel);

  @Override
  void close();
}
