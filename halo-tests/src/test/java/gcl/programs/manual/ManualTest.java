package gcl.programs.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import gcl.programs.Examples;
import gcl.programs.Gcl;
import gcl.programs.device.Backend;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.jocl.CL;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Holds the README and the pages under docs to the product. */
class ManualTest {
  @TestFactory
  Stream<DynamicTest> everyJavaBlockRuns(@TempDir Path folder) throws Exception {
    List<Program> programs = Program.of(Page.all());
    compile(programs, folder);
    var compiled = new Examples(folder);
    String tutorial = Page.at(Path.of("docs/tutorial.md")).text();
    return programs.stream()
        .map(
            program ->
                dynamicTest(
                    program.name(),
                    () -> {
                      String printed = run(program, compiled, folder);
                      if (program.name().matches("(?i)tutorial.*")) {
                        assertThat(tutorial).contains("\n    " + printed.strip() + "\n");
                      }
                    }));
  }

  @Test
  void everyFencedBlockNamesItsLanguage() throws IOException {
    assertThat(Page.all().stream().filter(page -> !page.blocks("").isEmpty()).map(Page::name))
        .isEmpty();
  }

  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    var broken = new ArrayList<String>();
    for (Page page : Page.all()) {
      for (String link : page.links()) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page.path() : page.path().resolveSibling(parts[0]);
        if (!Files.exists(target)
            || (parts.length == 2 && !Page.at(target).anchors().contains(parts[1]))) {
          broken.add(page.name() + " -> " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    List<Page> pages = Page.all();
    String readme = pages.getFirst().text();
    assertThat(readme.substring(readme.indexOf("## The manual")))
        .contains(pages.stream().skip(1).map(page -> page.name() + ")").toList());
  }

  @Test
  void everyMessageInTroubleshootingIsInTheSource() throws IOException {
    String page = Page.at(Path.of("docs/troubleshooting.md")).text();
    List<String> messages =
        Pattern.compile("(?m)^\\| `([^`]+)`")
            .matcher(page.substring(0, page.indexOf("## From other programs")))
            .results()
            .map(row -> row.group(1))
            .toList();
    List<String> lines = quotingLines();
    assertThat(messages)
        .hasSizeGreaterThan(20)
        .filteredOn(message -> lines.stream().noneMatch(finder(message).asPredicate()))
        .isEmpty();
  }

  private static Pattern finder(String message) {
    return Pattern.compile(Pattern.quote(message).replace("...", "\\E.+\\Q"));
  }

  /** Returns the product's lines that hold a string, with its continued strings joined. */
  private static List<String> quotingLines() throws IOException {
    var lines = new ArrayList<String>();
    for (String folder :
        List.of(
            "bin",
            "gcl-core/src/main",
            "gcl-stencil/src/main",
            "gcl-gpu/src/main",
            "gcl-netcdf4/src/main",
            "gcl-launch/src/main")) {
      try (Stream<Path> files = Files.walk(Gcl.ROOT.resolve(folder))) {
        files
            .filter(Files::isRegularFile)
            .flatMap(file -> Page.read(file).replaceAll("\"\\s*\\+\\s*\"", "").lines())
            .filter(line -> line.contains("\""))
            .forEach(lines::add);
      }
    }
    return lines;
  }

  /** Compiles against the modules, so that the manual uses no more than a solver can. */
  private static void compile(List<Program> programs, Path folder) throws Exception {
    var words = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
    words.addAll(Examples.moduleFlags());
    words.add(
        "--class-path="
            + Examples.home(CL.class)
            + File.pathSeparator
            + Examples.home(Assertions.class)
            + File.pathSeparator
            + Examples.home(Test.class));
    for (Program program : programs) {
      Path file = folder.resolve(program.name() + ".java");
      words.add(Files.writeString(file, program.source()).toString());
    }
    var said = new StringWriter();
    var to = new PrintWriter(said, true);
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(to, to, words.toArray(String[]::new))).as("%s", said).isZero();
  }

  /** Runs a program on three thread ranks, and returns what it prints. */
  private static String run(Program program, Examples compiled, Path folder) throws Exception {
    if (program.source().contains("\"ncgen\"")) {
      Gcl.assumeInstalled("ncgen");
    }
    if (program.needsDevice()) {
      Backend.OPENCL.require();
    }
    var printed = new ByteArrayOutputStream();
    PrintStream out = System.out;
    var properties = (Properties) System.getProperties().clone();
    try {
      System.setProperty("gcl.options", "none");
      System.setProperty("gcl.ranks", "3");
      System.setProperty("gcl.device", "opencl");
      System.setProperty("tests.folder", folder.toString());
      System.setOut(new PrintStream(printed, true, UTF_8));
      compiled.run(program.name());
      return printed.toString(UTF_8);
    } finally {
      System.setOut(out);
      System.setProperties(properties);
    }
  }
}
