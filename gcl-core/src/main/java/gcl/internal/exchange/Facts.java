package gcl.internal.exchange;

import gcl.geometry.Decomposition;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.util.List;

/**
 * What the ranks of any plan must agree on, worded for {@link
 * gcl.internal.runtime.Agreement#require}.
 */
public final class Facts {
  private Facts() {}

  /** Returns the splits, which a decomposition's own text leaves out. */
  public static List<String> ofSplits(Decomposition decomposition) {
    return decomposition.axes().stream()
        .map(axis -> "the split #%08x in %s".formatted(decomposition.split(axis).hashCode(), axis))
        .toList();
  }

  /** Returns the settings that the choice of a route rests on. */
  public static List<String> ofRoute(Settings settings) {
    return List.of(
        "the route " + settings.get(Setting.ROUTE),
        "shared memory " + (settings.sharesMemory() ? "on" : "off"));
  }
}
