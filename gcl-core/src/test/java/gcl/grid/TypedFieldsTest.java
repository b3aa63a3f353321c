package gcl.grid;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Java has no generics over primitives, so the fields of the six types are copies, kept alike. */
class TypedFieldsTest {
  @ParameterizedTest
  @CsvSource({"Float,Float", "Long,Long", "Int,Integer", "Short,Short", "Byte,Byte"})
  void eachIsTheFieldOfDoublesWithAnotherType(String type, String box) throws IOException {
    String upper = type.toUpperCase(Locale.ROOT);
    String expected =
        source("Double")
            .replace(
                "JAVA_DOUBLE_UNALIGNED",
                upper.equals("BYTE") ? "JAVA_BYTE" : "JAVA_" + upper + "_UNALIGNED")
            .replace("Double.BYTES", box + ".BYTES")
            .replace("Double", type)
            .replace("double", type.toLowerCase(Locale.ROOT));
    assertThat(source(type)).isEqualToIgnoringWhitespace(expected);
  }

  private static String source(String type) throws IOException {
    return Files.readString(Path.of("src/main/java/gcl/grid", type + "Field.java"));
  }
}
