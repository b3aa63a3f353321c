package gcl.programs.manual;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A compact source file made of the manual's code: a block that has a {@code main}, or a scaffold
 * with other blocks in place of its lines {@code // block N of PAGE.md}.
 */
record Program(String name, String source) {
  private static final Path SCAFFOLDS =
      Gcl.ROOT.resolve("halo-tests/src/test/resources/gcl/programs/manual");
  private static final Pattern PLACE = Pattern.compile("// (block \\d+ of \\S+)");
  private static final String IMPORTS =
      """
      import module gcl.stencil;
      import static gcl.geometry.Axis.*;
      import static org.assertj.core.api.Assertions.*;
      import static org.junit.jupiter.api.Assertions.assertArrayEquals;
      import org.junit.jupiter.api.Test;
      """;

  /** Fails unless the programs hold every Java block of the pages. */
  static List<Program> of(List<Page> pages) throws IOException {
    var programs = new ArrayList<Program>();
    var fragments = new HashMap<String, String>();
    for (Page page : pages) {
      int wholes = 0;
      int parts = 0;
      for (String block : page.blocks("java")) {
        if (block.contains("void main(")) {
          programs.add(new Program(page.name().replaceAll("\\W", "_") + ++wholes, block));
        } else {
          String code = block.replaceAll("(?<=\\s)\\.\\.\\.(?=\\s)", "");
          fragments.put("block %d of %s".formatted(++parts, page.name()), code);
        }
      }
    }
    try (Stream<Path> files = Files.list(SCAFFOLDS)) {
      files.sorted().forEach(scaffold -> programs.add(fill(scaffold, fragments)));
    }
    assertThat(fragments.keySet()).as("blocks that no file in %s runs", SCAFFOLDS).isEmpty();
    return programs;
  }

  private static Program fill(Path scaffold, Map<String, String> unplaced) {
    String source =
        PLACE
            .matcher(Page.read(scaffold))
            .replaceAll(
                place -> {
                  String block = unplaced.remove(place.group(1));
                  assertThat(block).as("%s, which %s wants", place.group(1), scaffold).isNotNull();
                  return Matcher.quoteReplacement(place.group() + "\n" + block);
                });
    return new Program(scaffold.getFileName().toString().replace(".java", ""), IMPORTS + source);
  }

  boolean needsDevice() {
    return source.contains("Device.open(") || source.contains(".accelerated()");
  }
}
