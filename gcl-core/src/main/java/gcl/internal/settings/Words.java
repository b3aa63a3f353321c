package gcl.internal.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a value into words, with a shell's quotes and variables. It never runs anything. */
final class Words {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$(?:\\(([\\w.-]+)\\)|\\{([\\w.-]+)(?::-([^}$]*))?}|([A-Za-z_]\\w*))");
  private static final Pattern ONE_WORD =
      Pattern.compile("\\S*+|(?:[~.]*+/|[^\\s=]*+=)\\S*+(?:\\s++[^\\s=-][^\\s=]*+)*+");
  private static final char UNQUOTED = 0;

  private final String text;
  private final String origin;
  private final Function<String, Optional<List<String>>> variables;
  private final List<String> words = new ArrayList<>();
  private final StringBuilder word = new StringBuilder();
  private boolean inWord;
  private char quote = UNQUOTED;
  private int at;
  private long expanded;

  private Words(String text, String origin, Function<String, Optional<List<String>>> variables) {
    this.text = text;
    this.origin = origin;
    this.variables = variables;
  }

  /** Returns the words of {@code text}. {@code variables} answers empty for one that is not set. */
  static List<String> of(
      String text, String origin, Function<String, Optional<List<String>>> variables) {
    return new Words(text, origin, variables).split();
  }

  /**
   * Opens a list that is quoted as a whole, as in a shell's {@code FLAGS="-a -b"}. A path with
   * spaces, or {@code name=some words}, stays one word.
   */
  static List<String> unwrapped(List<String> words, String origin) {
    if (words.size() != 1 || ONE_WORD.matcher(words.getFirst()).matches()) {
      return words;
    }
    return of(words.getFirst().replaceAll("[$`]", "\\\\$0"), origin, _ -> Optional.empty());
  }

  /** Returns a line up to its first {@code #} outside quotes. */
  static String withoutComment(String line) {
    char quote = UNQUOTED;
    for (int i = 0; i < line.length(); i++) {
      char c = straight(line.charAt(i));
      if (c == '\\' && quote != '\'') {
        i++;
      } else if (quote == UNQUOTED && c == '#') {
        return line.substring(0, i);
      } else if (quote == UNQUOTED ? isQuote(c) : c == quote) {
        quote = quote == UNQUOTED ? c : UNQUOTED;
      }
    }
    return line;
  }

  private List<String> split() {
    while (at < text.length()) {
      step();
    }
    if (quote != UNQUOTED) {
      throw mistake("the quote " + quote + " is never closed; close it, or write \\" + quote);
    }
    endWord();
    return List.copyOf(words);
  }

  private void step() {
    char typed = text.charAt(at++);
    char c = straight(typed);
    if (quote == UNQUOTED ? isQuote(c) : c == quote) {
      quote = quote == UNQUOTED ? c : UNQUOTED;
      inWord = true;
    } else if (quote == '\'') {
      add(typed);
    } else if ((c == '\\' && nextIsOneOf("\\\"'$#` ")) || (c == '$' && nextIsOneOf("$"))) {
      add(text.charAt(at++));
    } else if (c == '$') {
      expand();
    } else if (c == '`') {
      throw runsNothing();
    } else if (quote == UNQUOTED && Character.isWhitespace(c)) {
      endWord();
    } else {
      add(typed);
    }
  }

  /** A variable that is a word by itself gives its words, and any other its text. */
  private void expand() {
    Matcher match = VARIABLE.matcher(text).region(at - 1, text.length());
    if (!match.lookingAt()) {
      if (nextIsOneOf("({")) {
        throw runsNothing();
      }
      add('$');
      return;
    }
    at = match.end();
    List<String> value = valueOf(match);
    String joined = String.join(" ", value);
    expanded += joined.length() + 1;
    if (expanded > TextFile.MOST_BYTES) {
      throw mistake("the value grows beyond 1 MB; use fewer variables in it");
    }
    if (!inWord && (at == text.length() || Character.isWhitespace(text.charAt(at)))) {
      words.addAll(value);
    } else {
      word.append(joined);
      inWord = true;
    }
  }

  private List<String> valueOf(Matcher match) {
    String name = match.group(match.start(1) >= 0 ? 1 : match.start(2) >= 0 ? 2 : 4);
    Optional<List<String>> value = variables.apply(name);
    if (match.start(3) >= 0 && value.orElse(List.of()).isEmpty()) {
      return match.group(3).isEmpty() ? List.of() : List.of(match.group(3));
    }
    return value.orElseThrow(
        () ->
            mistake(
                "%s is not set; set it, write ${%s:-DEFAULT}, or put text in single quotes"
                    .formatted(match.group(), name)));
  }

  private boolean nextIsOneOf(String characters) {
    return at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
  }

  private void add(char c) {
    word.append(c);
    inWord = true;
  }

  private void endWord() {
    if (inWord) {
      words.add(word.toString());
    }
    word.setLength(0);
    inWord = false;
  }

  private static boolean isQuote(char c) {
    return c == '"' || c == '\'';
  }

  /** Word processors and web pages curl quotes. */
  private static char straight(char c) {
    return switch (c) {
      case '“', '”' -> '"';
      case '‘', '’' -> '\'';
      default -> c;
    };
  }

  private IllegalArgumentException runsNothing() {
    return mistake(
        "a profile runs no commands and no functions; write the result itself, use a variable of"
            + " the environment, or put text in single quotes");
  }

  private IllegalArgumentException mistake(String problem) {
    return new IllegalArgumentException(origin + ": " + problem);
  }
}
