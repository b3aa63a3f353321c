package gcl.internal.os;

import java.util.List;
import java.util.Locale;

/** Sizes of memory, as people read them. */
public final class Bytes {
  /** The longest array that every JVM can make, of bytes or of anything else. */
  public static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  private Bytes() {}

  /** Returns a text such as {@code 24 B} or {@code 1.5 GiB}. */
  public static String format(long bytes) {
    int unit = 0;
    double amount = (double) bytes;
    while (amount >= 1024 && unit < UNITS.size() - 1) {
      amount /= 1024;
      unit++;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", amount, UNITS.get(unit));
  }
}
