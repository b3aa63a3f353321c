package gcl.launch.start;

import gcl.internal.settings.TextFile;
import gcl.internal.settings.TextFile.Line;
import gcl.internal.settings.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Reads a list of hosts as Open MPI, MPICH, Slurm, PBS, LSF or Grid Engine writes it. The launcher
 * is handed the hosts and not the file, as each launcher understands just one form, and some no
 * line ends but Unix's.
 */
final class HostFile {
  /** A host, and how many ranks it takes if the file says. */
  record Host(String name, OptionalInt slots) {
    boolean isIpv6() {
      return name.contains(":");
    }
  }

  /** Linux lets one argument have 128 KiB. */
  private static final int MOST_CHARACTERS = 120_000;

  private static final int MOST_HOSTS = MOST_CHARACTERS / 8;

  private static final String IPV6 = "(?:[0-9a-f]{0,4}:){2,7}[0-9a-f.]*+(?:%\\w+)?";
  private static final String NUMBERS = "\\d{1,9}(?:-\\d{1,9})?";
  private static final Pattern RANGE = Pattern.compile("\\[(%s(?:,%1$s)*+)]".formatted(NUMBERS));
  private static final String NAME =
      "(?!\\d+(?:\\.\\d*)?(?![\\w.@-]))\\w(?:[\\w.@-]++|" + RANGE + ")*+";
  private static final String BEFORE_SLOTS = "\\s*:\\s*|\\s+(?:slots|cpu|count)\\s*=\\s*|[\\s,;]+";

  /** Grid Engine puts a queue and a range of processors after the count. */
  private static final String QUEUE = "\\s+[\\w.-]+@[\\w.-]+\\s+\\S+$";

  private static final String MOST_SLOTS = "\\s+max[_-]slots\\s*=\\s*";

  private static final Pattern ENTRY =
      Pattern.compile(
          "(?i)\\G[\\s,;]*+(?:\\[(?<bracketed>%s)]|(?<address>%1$s)(?![\\w:])|(?<name>%s))(?!\\s*=)"
                  .formatted(IPV6, NAME)
              + "(?:%s(?<most>\\d{1,6}))?".formatted(MOST_SLOTS)
              + "(?:(?:%s)(?<slots>\\d{1,6})(?:\\.0+)?(?![\\w.@-])(?:%s)?)?"
                  .formatted(BEFORE_SLOTS, QUEUE)
              + "(?:%s\\d+)?(?:\\s+ifhn\\s*=\\s*\\S+)?(?=[\\s,;]|$)[\\s,;]*+"
                  .formatted(MOST_SLOTS));

  /** The title of a list, as {@code sinfo} writes it. A host may well be called {@code node}. */
  private static final Pattern TITLE =
      Pattern.compile("(?i:(host|node|machine)[ _]?(s|names?|list):?)|HOST|NODE");

  /**
   * The title of a spreadsheet's table, whose rows each have a host, its slots and anything else.
   */
  private static final Pattern TABLE =
      Pattern.compile(
          "(?i)(host|node|machine)[ _]?(s|names?)?[\\s,;]+(slots|cpus|cores|count|ranks)([\\s,;].*)?");

  private static final Pattern ROW =
      Pattern.compile("(?i)(?!total\\b)([^\\s,;]+[\\s,;]+[\\d.]+)([\\s,;].*)?");

  private HostFile() {}

  /**
   * Returns the hosts in order. One that is named again gets more slots, and one with 0 is left
   * out.
   */
  static List<Host> read(Value file) {
    var hosts = new LinkedHashMap<String, Host>();
    boolean isTable = false;
    for (Line line : TextFile.lines(Path.of(file.text()), file.origin())) {
      String text = line.text().split("#", 2)[0].replaceAll("[\"']|[\\s,;]+$", "").strip();
      if (TITLE.matcher(text).matches() || TABLE.matcher(text).matches()) {
        if (!hosts.isEmpty()) {
          throw refusal(
              line.origin(), text, "a title belongs in the first line, so delete those above it");
        }
        isTable = TABLE.matcher(text).matches();
      } else if (!text.isEmpty()) {
        for (Host host :
            hostsIn(isTable ? firstTwoCells(text, line.origin()) : text, line.origin())) {
          hosts.merge(host.name.toLowerCase(Locale.ROOT), host, HostFile::sum);
        }
      }
    }
    hosts.values().removeIf(host -> host.slots.orElse(1) == 0);
    if (hosts.isEmpty()) {
      throw new IllegalArgumentException(
          "%s: %s names no host with a slot; write one on each line"
              .formatted(file.origin(), file.text()));
    }
    if (hosts.keySet().stream().mapToInt(name -> name.length() + 8).sum() > MOST_CHARACTERS) {
      throw tooMany(file.origin() + ": " + file.text());
    }
    return List.copyOf(hosts.values());
  }

  private static String firstTwoCells(String text, String origin) {
    Matcher row = ROW.matcher(text);
    if (!row.matches()) {
      throw refusal(origin, text, "give each row of the table a host and its number of slots");
    }
    return row.group(1);
  }

  private static List<Host> hostsIn(String text, String origin) {
    List<Host> hosts = new ArrayList<>();
    Matcher entry = ENTRY.matcher(text);
    int end = 0;
    while (end < text.length() && entry.find() && !isWordOfASentence(entry, text)) {
      String count = entry.group(entry.start("slots") >= 0 ? "slots" : "most");
      var slots = count == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(count));
      List<String> names =
          entry.start("name") >= 0
              ? expand(entry.group("name"), origin)
              : List.of(entry.group(entry.start("address") >= 0 ? "address" : "bracketed"));
      names.forEach(name -> hosts.add(new Host(name, slots)));
      end = entry.end();
    }
    if (end < text.length()) {
      throw refusal(origin, text, "write NAME, NAME slots=N or NAME:N");
    }
    return hosts;
  }

  /** LSF parts its hosts by spaces alone, but so does a sentence its words, which do not repeat. */
  private static boolean isWordOfASentence(Matcher entry, String text) {
    List<String> words = List.of(text.split("\\s+", -1));
    return !text.substring(0, entry.start()).matches("|.*[,;]\\s*")
        && entry.group().matches("[^\\d.]+")
        && Set.copyOf(words).size() == words.size();
  }

  /** Spells out Slurm's ranges, as in {@code nid[0008-0011,0020]}. */
  private static List<String> expand(String name, String origin) {
    Matcher range = RANGE.matcher(name);
    if (!range.find()) {
      return List.of(name);
    }
    List<String> tails = expand(name.substring(range.end()), origin);
    List<String> names = new ArrayList<>();
    for (String numbers : range.group(1).split(",", -1)) {
      List<String> ends = List.of(numbers.split("-", -1));
      long first = Long.parseLong(ends.getFirst());
      long last = Long.parseLong(ends.getLast());
      if (last < first) {
        throw new IllegalArgumentException(
            "%s: the range %s runs backwards; write the lower number first"
                .formatted(origin, numbers));
      }
      if (names.size() + (last - first + 1) * tails.size() > MOST_HOSTS) {
        throw tooMany(origin + ": the line");
      }
      String padded = "%s%0" + ends.getFirst().length() + "d%s";
      String head = name.substring(0, range.start());
      LongStream.rangeClosed(first, last)
          .forEach(
              n ->
                  tails.forEach(
                      tail -> names.add(String.format(Locale.ROOT, padded, head, n, tail))));
    }
    return names;
  }

  private static IllegalArgumentException refusal(String origin, String text, String remedy) {
    return new IllegalArgumentException(
        "%s: \"%s\" is no host; %s"
            .formatted(origin, text.substring(0, Math.min(text.length(), 60)), remedy));
  }

  private static IllegalArgumentException tooMany(String subject) {
    return new IllegalArgumentException(
        subject + " has too many hosts for a command line; name the file in LAUNCHER_ARGS instead");
  }

  private static Host sum(Host one, Host other) {
    long slots = (long) one.slots.orElse(1) + other.slots.orElse(1);
    return new Host(one.name, OptionalInt.of(Math.clamp(slots, 0, Integer.MAX_VALUE)));
  }
}
