package gcl.launch.flags;

import gcl.internal.settings.Spelling;
import java.io.Serial;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.commons.cli.AmbiguousOptionException;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/** Reads a command line. Flags end at the first word that is none, or after {@code --}. */
public final class FlagParser {
  private final Map<String, Flag> byName = new LinkedHashMap<>();
  private final Options options = new OptionsWithAliases();

  /** Creates a parser that knows these flags. */
  public FlagParser(List<Flag> flags) {
    for (Flag flag : flags) {
      for (String name : flag.names()) {
        if (byName.put(name, flag) != null) {
          throw new IllegalStateException("two flags are named --" + name);
        }
        boolean lettered = !flag.letter().isEmpty() && name.equals(flag.names().getFirst());
        Option.Builder option = lettered ? Option.builder(flag.letter()) : Option.builder();
        options.addOption(
            option.longOpt(name).optionalArg(flag.mayLackValue()).hasArg(flag.takesValue()).get());
      }
    }
  }

  /** Returns what {@code words} say, or throws {@link IllegalArgumentException}. */
  public Arguments parse(List<String> words) {
    CommandLine line = split(words);
    List<String> operands = line.getArgList();
    int end = words.size() - operands.size();
    boolean escaped = end > 0 && words.get(end - 1).equals("--");
    if (!escaped && !operands.isEmpty() && operands.getFirst().startsWith("-")) {
      throw unknown(operands.getFirst());
    }
    var given = new ArrayList<Arguments.Given>();
    for (Option option : line.getOptions()) {
      Flag flag = flag(option.getLongOpt());
      given.add(
          new Arguments.Given(flag, option.getValue(flag.mayLackValue() ? flag.fallback() : "")));
    }
    return new Arguments(given, operands);
  }

  private CommandLine split(List<String> words) {
    try {
      return DefaultParser.builder()
          .setStripLeadingAndTrailingQuotes(false)
          .get()
          .parse(options, words.toArray(String[]::new), /* stopAtNonOption= */ true);
    } catch (AmbiguousOptionException e) {
      String candidates =
          e.getMatchingOptions().stream().map("--"::concat).collect(Collectors.joining(", "));
      throw new IllegalArgumentException(
          "%s is ambiguous; write one of %s".formatted(e.getOption(), candidates), e);
    } catch (MissingArgumentException e) {
      Flag flag = flag(e.getOption().getLongOpt());
      throw new IllegalArgumentException(
          "%s needs a value; write %s=%s".formatted(flag, flag, flag.placeholder()), e);
    } catch (ParseException e) {
      throw new IllegalArgumentException(e.getMessage() + "; --help lists the flags", e);
    }
  }

  private IllegalArgumentException unknown(String word) {
    String typed = word.split("=", 2)[0];
    List<String> matches = options.getMatchingOptions(typed);
    if (word.contains("=") && matches.size() == 1) {
      Flag flag = flag(matches.getFirst());
      return new IllegalArgumentException("%s takes no value; write just %s".formatted(flag, flag));
    }
    String nearest = Spelling.nearest(typed.replaceFirst("^-+", ""), byName.keySet());
    return new IllegalArgumentException(
        "unknown flag %s; the nearest is --%s, and --help lists all".formatted(typed, nearest));
  }

  private Flag flag(String name) {
    return Objects.requireNonNull(byName.get(name));
  }

  /** As with {@code getopt_long}, a prefix of two spellings of one flag is not ambiguous. */
  private final class OptionsWithAliases extends Options {
    @Serial private static final long serialVersionUID = 1;

    @Override
    public List<String> getMatchingOptions(String prefix) {
      return super.getMatchingOptions(prefix).stream()
          .map(name -> flag(name).names().getFirst())
          .distinct()
          .toList();
    }
  }
}
