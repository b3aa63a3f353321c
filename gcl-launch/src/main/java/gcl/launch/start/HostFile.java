package gcl.launch.start;

import gcl.internal.settings.TextFile;
import gcl.internal.settings.TextFile.Line;
import gcl.internal.settings.Value;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a host file in Open MPI's, MPICH's or PBS's form. The launcher is handed the hosts and not
 * the file, as each launcher understands just one form, and some no line ends but Unix's.
 */
final class HostFile {
  /** A host, and how many ranks it takes if the file says. */
  record Host(String name, OptionalInt slots) {}

  /** Linux lets one argument have 128 KiB. */
  private static final int MOST_CHARACTERS = 120_000;

  private static final String COUNT = "0*([1-9]\\d{0,5})";
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?i)\\G[\\s,;]*+(?!\\d+(?![\\w.@-]))(\\w[\\w.@-]*+)(?!\\s*=)"
              + "(?:(?:\\s*:\\s*|\\s+(?:slots|cpu|count)\\s*=\\s*|[\\s,;]+)%s(?![\\w.@-]))?"
                  .formatted(COUNT)
              + "(?:\\s+max[_-]slots\\s*=\\s*%s)?[\\s,;]*+".formatted(COUNT));

  private HostFile() {}

  /** Returns the hosts in order. One that is named again gets more slots. */
  static List<Host> read(Value file) {
    var hosts = new LinkedHashMap<String, Host>();
    for (Line line : TextFile.lines(Path.of(file.text()), file.origin())) {
      readLine(line, hosts);
    }
    if (hosts.isEmpty()) {
      throw new IllegalArgumentException(
          "%s: %s names no host; write one on each line".formatted(file.origin(), file.text()));
    }
    if (hosts.keySet().stream().mapToInt(name -> name.length() + 8).sum() > MOST_CHARACTERS) {
      throw new IllegalArgumentException(
          "%s: %s has too many hosts for a command line; name it in LAUNCHER_ARGS instead"
              .formatted(file.origin(), file.text()));
    }
    return List.copyOf(hosts.values());
  }

  private static void readLine(Line line, Map<String, Host> hosts) {
    String text = line.text().split("#", 2)[0].replaceAll("[\"']", "").strip();
    Matcher entry = ENTRY.matcher(text);
    int end = 0;
    while (end < text.length() && entry.find() && separated(text, end)) {
      String count = entry.start(2) >= 0 ? entry.group(2) : entry.group(3);
      var slots = count == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(count));
      var host = new Host(entry.group(1), slots);
      hosts.merge(host.name.toLowerCase(Locale.ROOT), host, HostFile::sum);
      end = entry.end();
    }
    if (end < text.length()) {
      throw new IllegalArgumentException(
          "%s: \"%s\" is no host; write NAME, NAME slots=N or NAME:N, with N at least 1"
              .formatted(line.origin(), text.substring(0, Math.min(text.length(), 60))));
    }
  }

  /** Several hosts on a line need commas, or else any title would read as a list of hosts. */
  private static boolean separated(String text, int start) {
    String before = text.substring(0, start).stripTrailing();
    return before.isEmpty() || before.endsWith(",") || before.endsWith(";");
  }

  private static Host sum(Host one, Host other) {
    long slots = (long) one.slots.orElse(1) + other.slots.orElse(1);
    return new Host(one.name, OptionalInt.of(Math.clamp(slots, 1, Integer.MAX_VALUE)));
  }
}
