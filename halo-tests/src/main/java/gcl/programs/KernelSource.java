package gcl.programs;

import gcl.grid.Device;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Kernels that ship as both NAME.cl and NAME.ptx. */
public final class KernelSource {
  private KernelSource() {}

  /** Returns the text that a device takes, from the files beside a class. */
  public static String of(Device device, Class<?> beside, String name) {
    String file = name + (device.api().equals("cuda") ? ".ptx" : ".cl");
    try (InputStream in = Objects.requireNonNull(beside.getResourceAsStream(file))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
