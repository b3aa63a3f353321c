package gcl.internal.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Has spin search every state of {@code exchange.pml}. */
class ModelTest {
  private static final String MODEL = "exchange.pml";

  @TempDir Path folder;

  @BeforeEach
  void copyTheModel() throws IOException {
    assumeInstalled("spin");
    assumeInstalled("gcc");
    try (InputStream model = ModelTest.class.getResourceAsStream(MODEL)) {
      Files.copy(model, folder.resolve(MODEL));
    }
  }

  /** The ring's split steps go through the buffers, so this takes in all three routes. */
  @Test
  void noOrderHangsOrGivesAWrongCell() throws Exception {
    assertRight("ROUTE_A=RING ROUTE_B=STRAIGHT");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROUTE_A=STRAIGHT ROUTE_B=RING CHUNKS=3 STEPS=2",
        "ROUTE_A=RING ROUTE_B=STRAIGHT BY_PLANES=1",
        "ROUTE_A=RING ROUTE_B=RING",
        "ROUTE_A=STRAIGHT ROUTE_B=STRAIGHT",
        "ROUTE_A=BUFFERS ROUTE_B=RING"
      })
  void norWithOtherRoutesAndSizes(String settings) throws Exception {
    assertRight(settings);
  }

  @Test
  void aSplitExchangeOnTheRingWouldHang() throws Exception {
    assertThat(search("FAULT=SPLIT_ON_RING")).contains("pan:1: invalid end state");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    "PUBLISH_BEFORE_PACK, assertion violated",
    "LEAD_TOO_FAR, assertion violated",
    "KEEP_OWN_SLOTS, assertion violated",
    "COPY_BEFORE_BEGUN, assertion violated",
    "END_WHILE_READ, assertion violated",
    "NO_HELP, invalid end state"
  })
  void otherSeededFaultsAreFound(String fault, String finding) throws Exception {
    assertThat(search("FAULT=" + fault)).contains("pan:1: " + finding);
  }

  private void assertRight(String settings) throws Exception {
    assertThat(search(settings))
        .contains("Full statespace search", "errors: 0")
        .doesNotContain("Search not completed", "max search depth too small", "out of memory");
  }

  private String search(String settings) throws Exception {
    List<String> spin = new ArrayList<>(List.of("spin"));
    Stream.of(settings.split(" ", -1)).forEach(setting -> spin.add("-D" + setting));
    spin.addAll(List.of("-a", MODEL));
    run(spin);
    run(List.of("gcc", "-w", "-DSAFETY", "-DMEMLIM=1024", "-o", "pan", "pan.c"));
    return run(List.of(folder.resolve("pan").toString(), "-n", "-w21"));
  }

  private String run(List<String> command) throws IOException, InterruptedException {
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      int status = process.waitFor();
      assertThat(status).as("%s: %s", command, Files.readString(log)).isZero();
      return Files.readString(log);
    } finally {
      process.destroyForcibly();
    }
  }

  private static void assumeInstalled(String program) {
    boolean installed =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(each -> Files.isExecutable(Path.of(each, program)));
    if ("1".equals(System.getenv("GCL_TESTS_REQUIRE_ALL"))) {
      assertTrue(installed, program + " is not installed");
    }
    assumeTrue(installed, program + " is not installed");
  }
}
