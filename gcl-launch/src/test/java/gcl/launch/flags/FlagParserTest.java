package gcl.launch.flags;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlagParserTest {
  private static final Flag COLOURS =
      Flag.of("colours", "N", "").withAlias("colors").withLetter('c');
  private static final Flag COUNT = Flag.of("count", "N", "");
  private static final Flag FAST = Flag.of("fast", "");

  private static Arguments parse(String line) {
    return new FlagParser(List.of(COLOURS, COUNT, FAST)).parse(List.of(line.split(" ", -1)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--colours=7",
        "--colours 7",
        "--colors 7",
        "--col=7",
        "--colo 7",
        "-c 7",
        "-c7",
        "--colours=1 --fast --colors=7"
      })
  void everySpellingMeansTheSame(String line) {
    assertThat(parse(line).integer(COLOURS, 1)).hasValue(7);
  }

  @Test
  void flagsEndAtTheFirstOperand() {
    assertThat(parse("--fast program --count 3 --").operands())
        .containsExactly("program", "--count", "3", "--");
    assertThat(parse("--fast -- --count").operands()).containsExactly("--count");
  }

  @Test
  void aFlagIsTheSameWhateverItsDefault() {
    Flag own = COUNT.withDefault(5);
    assertThat(parse("--fast").count(own)).isEqualTo(5);
    assertThat(parse("--count=3").count(own)).isEqualTo(3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse("--fast").count(own, 6))
        .withMessageContaining("--count is \"5\"");
  }

  @Test
  void aValueKeepsItsQuotes() {
    assertThat(parse("--count \"a\"").text(COUNT)).hasValue("\"a\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --cuont=3                    | unknown flag --cuont; the nearest is --count
          --FAST                       | the nearest is --fast
          -x                           | unknown flag -x
          --co 3                       | --co is ambiguous; write one of --colours, --count
          --count                      | --count needs a value
          --count --fast               | --count needs a value
          --count=                     | --count needs a value
          --fast=yes                   | --fast takes no value
          --count 1.5                  | --count is "1.5"; set it to a whole number of at least 1
          --count -2                   | at least 1
          --count 99999999999999999999 | at most 2147483647
          """)
  void aMistakeIsNamedWithItsRemedy(String line, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse(line).integer(COUNT, 1))
        .withMessageContaining(message);
  }
}
