package gcl.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest {
  private static final Map<String, String> ENVIRONMENT = Map.of("SITE", "/my site", "EIGHT", "8");

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Profile read(String text) throws IOException {
    return read(write("Options.x", text));
  }

  private static Profile read(Path file) {
    return Profile.read(file, "--options", ENVIRONMENT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "RANKS_PER_HOST = 8\nLAUNCHER_ARGS = -a 'b c'\n",
        "\uFEFFRANKS_PER_HOST = 8\r\nLAUNCHER_ARGS = -a 'b c'\r\n",
        "RANKS_PER_HOST = 8\rLAUNCHER_ARGS = -a 'b c'",
        "\tRANKS_PER_HOST\t=\t8\t\n\n\nLAUNCHER_ARGS=-a\tb\\ c",
        "RANKS_PER_HOST\u00A0:= 8# it's many\nLAUNCHER_ARGS = -a # one\nLAUNCHER_ARGS += \"'b c'\"",
        "RANKS_PER_HOST=\"8\"\nLAUNCHER_ARGS=\"-a 'b c'\"",
        "export RANKS_PER_HOST='8'\nexport GCL_LAUNCHER_ARGS=-a “b c”",
        "ranks-per-host = $(EIGHT)\nLauncher_Args = -a \\  \r\n# why\n   'b c' \\",
        "RANKS_PER_HOST = ${N}\nN = ${UNSET:-8}\nB = -a \"b c\"\nLAUNCHER_ARGS = $B",
        "N = 8\nRANKS_PER_HOST := $(N)\nN = 9\nLAUNCHER_ARGS = -a\nLAUNCHER_ARGS = $(launcher_args) 'b c'",
        "RANKS_PER_HOST = 2\nRANKS_PER_HOST = 8\nRANKS_PER_HOST ?= 3\nLAUNCHER_ARGS ?= -a 'b c'"
      })
  void readsAsMeant(String text) throws IOException {
    Profile profile = read(text);
    assertThat(profile.count(Key.RANKS_PER_HOST)).hasValue(8);
    assertThat(profile.words(Key.LAUNCHER_ARGS)).containsExactly("-a", "b c");
    assertThat(profile.environment()).isEmpty();
  }

  @Test
  void quotedTextStaysText() throws IOException {
    assertThat(read("WRAPPER = env '$(date) # `x`' \\$A $$B \"\" $(SITE)/w").words(Key.WRAPPER))
        .containsExactly("env", "$(date) # `x`", "$A", "$B", "", "/my site/w");
  }

  @Test
  void quotesAroundAWholeListAreOpened() throws IOException {
    Profile profile =
        read(
            """
            MODULES="gcc/12 mpi/4"
            JAVA_FLAGS = '-Da=$b -Xmx1g'
            JAVA_FLAGS += "-Dsite=two words"
            LAUNCHER = "srun --mpi=pmix"
            WRAPPER = "/my site/w"
            """);
    assertThat(profile.words(Key.MODULES)).containsExactly("gcc/12", "mpi/4");
    assertThat(profile.words(Key.JAVA_FLAGS))
        .containsExactly("-Da=$b", "-Xmx1g", "-Dsite=two words");
    assertThat(profile.words(Key.LAUNCHER)).containsExactly("srun", "--mpi=pmix");
    assertThat(profile.words(Key.WRAPPER)).containsExactly("/my site/w");
  }

  @Test
  void variablesForTheRanksAreWrittenInThreeWays() throws IOException {
    var all = new ArrayList<String>();
    read("export A=1 B='x y'\nMV2_USE_CUDA = 1\nENV = C=a=b\nexport D = p q\nexport EIGHT")
        .environment()
        .forEach((name, value) -> all.add(name + ":" + value.text()));
    assertThat(all)
        .containsExactlyInAnyOrder("A:1", "B:x y", "MV2_USE_CUDA:1", "C:a=b", "D:p q", "EIGHT:8");
  }

  @Test
  void anIncludedFileIsOverruledAndKeepsItsOwnFolder() throws IOException {
    Files.createDirectory(folder.resolve("site"));
    write("site/base", "HOSTFILE = my hosts\nTIME = 5\nACCOUNT = a\nmodule load gcc\n");
    Profile profile = read("include site/base\n-include gone\nTIME = 9\nACCOUNT =\nMODULES += mpi");
    assertThat(profile.text(Key.HOSTFILE)).hasValue(folder.toRealPath() + "/site/my hosts");
    assertThat(profile.text(Key.TIME)).hasValue("9");
    assertThat(profile.get(Key.ACCOUNT)).isEmpty();
    assertThat(profile.words(Key.MODULES)).containsExactly("gcc", "mpi");
  }

  @Test
  void everySettingIsAKey() throws IOException {
    for (Setting<?> setting : Setting.ALL) {
      Settings settings = Settings.load(read("\n" + setting.name() + " = " + setting.fallback()));
      assertThat(settings.origin(setting)).endsWith("Options.x:2");
    }
    assertThat(Settings.load(read("Timeout = 7")).get(Setting.TIMEOUT))
        .isEqualTo(Duration.ofSeconds(7));
  }

  @Test
  void anOptionsFileOfTheCppProgramLoads() throws IOException {
    Path library =
        Files.createFile(Files.createDirectory(folder.resolve("lib")).resolve("libmpi.so"));
    Profile profile =
        read(
            """
            F90 = ftn -D__CRAY__
            CC  = $(shell touch %s/ran)
            ifeq ($(DEBUG),1)
              COPT = -g -DNAME='"unclosed
            else
              COPT = -O3
            endif
            BOOST_INC = -I$(BOOST_ROOT)/include
            STELLA = /opt/stella
            MPI_ROOT = $(PROFILE_DIR)
            """
                .formatted(folder));
    assertThat(profile.ignored()).containsExactly("F90", "CC", "COPT", "BOOST_INC", "STELLA");
    assertThat(Settings.load(profile).get(Setting.MPI_LIBRARY))
        .isEqualTo(library.toRealPath().toString());
    assertThat(folder.resolve("ran")).doesNotExist();
    assertThat(read("CC = cc\nMPI_ROOT = $(MPICH_DIR)").ignored())
        .containsExactly("CC", "MPI_ROOT");
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments("LAUNCHR = srun", "the nearest is LAUNCHER"),
        arguments("export PARTITON=gpu", "the nearest is PARTITION"),
        arguments("RANKS_PER_HOS = 2\nCC = cc", "the nearest is RANKS_PER_HOST"),
        arguments("RANKS_PER_HOST = 0", "a whole number of at least 1"),
        arguments("ROUTE = scenic", "one of auto, ring"),
        arguments("TIME = 1h", "HH:MM:SS"),
        arguments("PARTITION = a b", "one word"),
        arguments("ENV = A", "write NAME=value"),
        arguments("LAUNCHER srun", "write KEY = value"),
        arguments("WRAPPER = \"a", "never closed"),
        arguments("WRAPPER = $(shell date)", "runs no commands"),
        arguments("WRAPPER = `date`", "runs no commands"),
        arguments("JDK = $(NOWHERE)/jdk", "$(NOWHERE) is not set"),
        arguments("JDK = $(A)\nA = $(JDK)", "depends on itself"),
        arguments("include Options.x", "cycle"),
        arguments("include gone", "is missing"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeHasItsFileLineAndRemedy(String text, String remedy) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read("# first\n" + text).environment())
        .withMessageStartingWith(folder.resolve("Options.x") + ":2: ")
        .withMessageContaining(remedy);
  }

  @Test
  void unfitFilesAreRefused() throws IOException {
    Files.createSymbolicLink(folder.resolve("Options"), Path.of("Options.gone"));
    var doubling = new StringBuilder("A0 = x\n");
    for (int i = 1; i < 60; i++) {
      doubling.append("A%d = $(A%d)$(A%d)\n".formatted(i, i - 1, i - 1));
    }
    Map.of(
            new ProfileFolder(folder).picked().orElseThrow(), "links to Options.gone",
            write("large", "#".repeat(1_000_001)), "limit of 1 MB",
            write("doubling", doubling + "JDK = $(A59)"), "beyond 1 MB",
            write("conditional", "ifdef A\nTIME = 1\nendif"), "no conditionals",
            Files.writeString(folder.resolve("wide"), "TIME = 1", StandardCharsets.UTF_16), "UTF-8")
        .forEach(
            (file, cause) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> read(file))
                    .withMessageContainingAll(file.toString(), cause));
  }

  @ParameterizedTest
  @CsvSource({"90,90", "1e2,100", "90 s,90", "1.5m,90", "2h,7200", "1d,86400", "2D,172800"})
  void aTimeMayHaveAUnit(String text, long seconds) throws IOException {
    assertThat(Settings.load(read("TIMEOUT = " + text)).get(Setting.TIMEOUT)).hasSeconds(seconds);
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", "no", "False", "0"})
  void aTraceThatIsSwitchedOffNamesNoFile(String text) throws IOException {
    assertThat(Settings.load(read("TRACE = " + text)).get(Setting.TRACE)).isEmpty();
  }

  @Test
  void anUnknownNameListsTheKnown() throws IOException {
    Path known = write("Options.here", "");
    var profiles = new ProfileFolder(folder);
    assertThat(profiles.named("here", "--options")).isEqualTo(known);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> profiles.named("there", "--options"))
        .withMessageEndingWith("one of here");
  }

  @Test
  void theManualListsEveryKey() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("tests.root"), "docs/settings.md"));
    List<String> missing =
        KeyNames.OURS.stream().filter(k -> !page.contains("| `" + k + "`")).toList();
    assertThat(missing).isEmpty();
  }
}
