package gcl.internal.spi;

import java.util.List;
import java.util.ServiceLoader;

/**
 * The service that finds devices. An {@code api} is a value of the setting {@code device}. Where
 * there is no such device, a method throws {@link IllegalArgumentException} with the remedy.
 */
public interface DeviceProvider {
  /** Returns the provider. Nothing looks for it until a program asks for a device. */
  static DeviceProvider find() {
    return ServiceLoader.load(DeviceProvider.class, DeviceProvider.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "devices need gcl-gpu; put it and its dependencies beside gcl-core on the"
                        + " module path or the class path"));
  }

  /** Returns the names of this host's devices, of which there is at least one. */
  List<String> list(String api);

  /** Gives each rank a new queue on a device that the settings allow too. Collective. */
  Accelerator open(RankServices ranks, String api);

  /** Works in a queue of the user's. Collective. */
  Accelerator attach(RankServices ranks, Object queue);
}
