package gcl.programs.md;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.StringTokenizer;

/** The words of a table's file, however many stand on a line. Each error names the line. */
final class TableText {
  private static final int MOST_MEGABYTES = 100;
  private static final int MOST_BYTES = MOST_MEGABYTES * 1_000_000;
  private static final int LONGEST_QUOTE = 40;
  private static final String DIGITS_AND_POINT = "0123456789.";

  private final Path file;
  private final String advice;
  private final List<String> lines;
  private final int comments;
  private final boolean byLines;
  private int line;
  private StringTokenizer words = new StringTokenizer("");

  /**
   * Opens a file after its lines of comment.
   *
   * @param advice what to try if the header makes no sense
   */
  TableText(Path file, int comments, String advice) {
    this(file, read(file).lines().toList(), comments, advice, /* byLines= */ false);
  }

  private TableText(Path file, List<String> lines, int comments, String advice, boolean byLines) {
    this.file = file;
    this.advice = advice;
    this.lines = lines;
    this.comments = comments;
    this.byLines = byLines;
    this.line = Math.min(comments, lines.size());
  }

  /** Starts again, and this time skips what follows a function's last value on the same line. */
  TableText againByLines() {
    return new TableText(file, lines, comments, advice, /* byLines= */ true);
  }

  String word(String what) {
    if (!hasWord()) {
      throw error("the file ends before %s; it has been cut short".formatted(what));
    }
    return words.nextToken();
  }

  /** Reads a number of a header. */
  double number(String what) {
    String word = word(what);
    double value = parse(word);
    if (!Double.isFinite(value)) {
      throw unfit(what, word, "a number");
    }
    return value;
  }

  double positive(String what) {
    String word = word(what);
    double value = parse(word);
    if (!(value > 0 && Double.isFinite(value))) {
      throw unfit(what, word, "a number above 0");
    }
    return value;
  }

  int count(String what, int least) {
    String word = word(what);
    if (!word.matches("\\+?\\d{1,9}") || Integer.parseInt(word) < least) {
      throw unfit(what, word, "a whole number of at least " + least);
    }
    return Integer.parseInt(word);
  }

  /** Reads a function's values. The array grows as they come, since the count may be a lie. */
  double[] values(String function, int count) {
    var values = new double[0];
    int width = 0;
    for (int n = 0; n < count; n++) {
      boolean startsLine = !words.hasMoreTokens();
      if (!hasWord()) {
        throw error(
            "the file ends after %d of the %d values of %s; it has been cut short, or its header counts too many"
                .formatted(n, count, function));
      }
      if (byLines && startsLine) { // a stray value before the last line would shift the rest
        int onLine = words.countTokens();
        if (width > 0 && onLine != width && n + onLine < count) {
          throw error("this line has %d values, and the one before it %d".formatted(onLine, width));
        }
        width = onLine;
      }
      if (n == values.length) {
        values = Arrays.copyOf(values, Math.min(count, 2 * n + 1024));
      }
      String word = words.nextToken();
      values[n] = parse(word);
      if (!Double.isFinite(values[n])) {
        throw error(
            "value %d of %s is %s, which is no finite number; correct it, or the counts in the header"
                .formatted(n + 1, function, quote(word)));
      }
    }
    if (byLines) {
      words = new StringTokenizer("");
    }
    return values;
  }

  /** Refuses more values, since a count that is too low would have shifted the functions. */
  void end() {
    if (hasWord()) {
      throw error(
          "%s follows the last value; remove it, or correct the counts in the header"
              .formatted(quote(words.nextToken())));
    }
  }

  /** Returns an error in the line that was read last. */
  IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(file + ":" + Math.max(1, line) + ": " + problem);
  }

  /** Returns an error for a word of a header, which may mean that the format is another. */
  IllegalArgumentException unfit(String what, String word, String expected) {
    return error("%s is %s, not %s; %s".formatted(what, quote(word), expected, advice));
  }

  private boolean hasWord() {
    while (!words.hasMoreTokens() && line < lines.size()) {
      String text = lines.get(line++);
      int comment = text.indexOf('#');
      words = new StringTokenizer(comment < 0 ? text : text.substring(0, comment), " \t\f\u00a0");
    }
    return words.hasMoreTokens();
  }

  /** Returns a word's value, or NaN. A regular expression would delay the start by 0.1 s. */
  private static double parse(String word) {
    String text = word.replace('D', 'E').replace('d', 'E');
    int sign = text.length() - 4; // Fortran leaves the letter out before three digits
    if (sign > 0 && isOneOf(text, sign, "+-") && isOneOf(text, sign - 1, DIGITS_AND_POINT)) {
      text = text.substring(0, sign) + 'E' + text.substring(sign);
    }
    // Java alone would also take 1f and 0x1p3.
    if (!isOneOf(text, text.length() - 1, DIGITS_AND_POINT) || text.indexOf('x') >= 0) {
      return Double.NaN;
    }
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException _) {
      return Double.NaN;
    }
  }

  private static boolean isOneOf(String text, int index, String characters) {
    return characters.indexOf(text.charAt(index)) >= 0;
  }

  private static String quote(String word) {
    String start = word.length() > LONGEST_QUOTE ? word.substring(0, LONGEST_QUOTE) + "..." : word;
    return '"' + start.replaceAll("\\p{Cntrl}", "?") + '"';
  }

  private static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new IllegalArgumentException(
            "%s is over the limit of %d MB; check that it is the right file"
                .formatted(file, MOST_MEGABYTES));
      }
      var text = new String(bytes, UTF_8);
      if (text.indexOf('\0') >= 0) {
        throw new IllegalArgumentException(
            file + " is binary, compressed or UTF-16; save the table as plain text");
      }
      return text;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "%s cannot be read (%s); check its permissions".formatted(file, e), e);
    }
  }
}
