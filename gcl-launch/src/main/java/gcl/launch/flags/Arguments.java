package gcl.launch.flags;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * What a command line says. A flag that is given twice has its later value. A value of the wrong
 * kind throws an {@link IllegalArgumentException} that names the flag and the remedy.
 */
public final class Arguments {
  record Given(Flag flag, String value) {}

  private final List<Given> given;
  private final List<String> operands;

  Arguments(List<Given> given, List<String> operands) {
    this.given = List.copyOf(given);
    this.operands = List.copyOf(operands);
  }

  /** Returns the words after the flags. */
  public List<String> operands() {
    return operands;
  }

  /** Returns these arguments after the flags of {@code earlier}, which they therefore overrule. */
  public Arguments after(Arguments earlier) {
    return new Arguments(Stream.concat(earlier.given.stream(), given.stream()).toList(), operands);
  }

  /** Returns these arguments with one more flag, whose value is empty if it takes none. */
  public Arguments with(Flag flag, String value) {
    return new Arguments(List.of(new Given(flag, value)), operands).after(this);
  }

  /** Returns these flags with other words after them. */
  public Arguments withOperands(List<String> words) {
    return new Arguments(given, words);
  }

  /** Returns these arguments as if the flag had not been given. */
  public Arguments without(Flag flag) {
    return new Arguments(given.stream().filter(each -> !each.flag.is(flag)).toList(), operands);
  }

  /** Returns a command line that says the same, with each flag in one word. */
  public List<String> words() {
    var words = new ArrayList<String>();
    for (Given each : given) {
      words.add(each.flag + (each.flag.takesValue() ? "=" + each.value : ""));
    }
    if (!operands.isEmpty() && operands.getFirst().startsWith("-")) {
      words.add("--");
    }
    words.addAll(operands);
    return List.copyOf(words);
  }

  /** Returns whether the flag was given. */
  public boolean has(Flag flag) {
    return lastOf(flag).isPresent();
  }

  /** Returns which of some flags that overrule each other was given last. */
  public Optional<Flag> lastOf(Flag... alternatives) {
    return given.reversed().stream()
        .flatMap(each -> Arrays.stream(alternatives).filter(each.flag::is))
        .findFirst();
  }

  /** Returns the flag's value, which is not blank. */
  public Optional<String> text(Flag flag) {
    Optional<String> text =
        given.reversed().stream().filter(each -> each.flag.is(flag)).map(Given::value).findFirst();
    if (text.filter(String::isBlank).isPresent()) {
      throw new IllegalArgumentException(
          "%s needs a value; write %s=%s".formatted(flag, flag, flag.placeholder()));
    }
    return text;
  }

  /** Returns the flag's value as a path. */
  public Optional<Path> path(Flag flag) {
    return text(flag).map(Path::of);
  }

  /** Returns the flag's value as a whole number of at least {@code least}. */
  public OptionalInt integer(Flag flag, int least) {
    return integer(flag, least, Integer.MAX_VALUE);
  }

  /** Returns the flag's value as a whole number from {@code least} to {@code most}. */
  public OptionalInt integer(Flag flag, int least, int most) {
    return text(flag).stream().mapToInt(text -> integer(flag, text, least, most)).findFirst();
  }

  /** Returns the flag's value, or else its default, as a whole number of at least 1. */
  public int count(Flag flag) {
    return count(flag, 1);
  }

  /** Returns the flag's value, or else its default, as a whole number of at least {@code least}. */
  public int count(Flag flag, int least) {
    return count(flag, least, Integer.MAX_VALUE);
  }

  /** Returns the flag's value, or else its default, as a whole number within these bounds. */
  public int count(Flag flag, int least, int most) {
    return integer(flag, text(flag).orElse(flag.fallback()), least, most);
  }

  private static int integer(Flag flag, String text, int least, int most) {
    if (text.strip().matches("[+-]?[0-9]+")) {
      var value = new BigInteger(text.strip());
      if (value.compareTo(BigInteger.valueOf(most)) > 0) {
        throw invalid(flag, text, "at most " + most);
      }
      if (value.compareTo(BigInteger.valueOf(least)) >= 0) {
        return value.intValue();
      }
    }
    throw invalid(flag, text, "a whole number of at least " + least);
  }

  /** Returns the flag's value, or else its default, as a finite number. */
  public double number(Flag flag) {
    String text = text(flag).orElse(flag.fallback());
    boolean decimal = text.strip().matches("[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?");
    if (!decimal || !Double.isFinite(Double.parseDouble(text))) {
      throw invalid(flag, text, "a finite number, such as 2.5 or 1e-3");
    }
    return Double.parseDouble(text);
  }

  /** Returns the flag's value as one of {@code words}, which are in lower case. */
  public Optional<String> choice(Flag flag, List<String> words) {
    Optional<String> word = text(flag).map(text -> text.strip().toLowerCase(Locale.ROOT));
    if (word.isPresent() && !words.contains(word.get())) {
      throw invalid(flag, word.get(), "one of " + String.join(", ", words));
    }
    return word;
  }

  /** Returns the flag's value as a constant, which users write in lower case with hyphens. */
  public <E extends Enum<E>> Optional<E> choice(Flag flag, Class<E> type) {
    E[] constants = type.getEnumConstants();
    List<String> words =
        Arrays.stream(constants)
            .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    return choice(flag, words).map(word -> constants[words.indexOf(word)]);
  }

  private static IllegalArgumentException invalid(Flag flag, String text, String expected) {
    return new IllegalArgumentException(
        "%s is \"%s\"; set it to %s".formatted(flag, text, expected));
  }
}
