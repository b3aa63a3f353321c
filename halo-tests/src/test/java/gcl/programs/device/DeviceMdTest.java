package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import gcl.grid.DeviceMode;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.md.MdCommand;
import gcl.programs.md.Reference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code gcl md} with its forces and its integration on a device. */
@Tag("long")
class DeviceMdTest {
  @TempDir Path folder;

  static List<Arguments> runs() {
    if (!Backend.FULL) {
      return List.of(
          Arguments.of(Backend.OPENCL, DeviceMode.ASYNC, Reference.LENNARD_JONES),
          Arguments.of(Backend.CUDA, DeviceMode.GPU, Reference.EAM));
    }
    List<Arguments> all = new ArrayList<>();
    for (Backend backend : Backend.values()) {
      for (DeviceMode mode : DeviceMode.values()) {
        Stream.of(Reference.values()).forEach(run -> all.add(Arguments.of(backend, mode, run)));
      }
    }
    return all;
  }

  @ParameterizedTest
  @MethodSource("runs")
  void matchesCoMdOnTwoRanks(Backend backend, DeviceMode mode, Reference reference)
      throws IOException {
    backend.require();
    String[] flags =
        reference.flags(json(), "-i", "2", "--device=" + backend.api, "--mode=" + mode);
    Outcome outcome = Gcl.inThisJvm(new MdCommand(), flags);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    JsonObject results = reference.check(json());
    assertThat(results.get("device_name").getAsString()).endsWith("(a CPU)");
    assertThat(results.get("mode").getAsString()).isEqualTo(mode.toString());
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"OPENCL,async", "CUDA,gpu"})
  void matchesCoMdOverMpi(Backend backend, String mode) throws IOException {
    Gcl.assumeInstalled("mpirun");
    String[] flags = Reference.EAM.flags(json(), "-i", "2", "--transport=mpi", "--mode=" + mode);
    String[] words = Stream.concat(Stream.of("md"), Stream.of(flags)).toArray(String[]::new);
    Outcome outcome = backend.offerTo(Gcl.with(words)).run();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(Reference.EAM.check(json()).get("device_name").getAsString()).endsWith("(a CPU)");
  }

  @ParameterizedTest
  @CsvSource({
    "mpi, -e -d nowhere -x 5 -y 3 -z 4 -T 9000 -r 0.2 -D 2 -i 3", // a melt, whose atoms migrate
    "async, -x 4 -y 3 -z 3 -T 0 -r 0.45 -D 2 -j 2", // at rest, so the first batch goes too far
    "sync, -x 1 -y 1 -z 2 -i 3" // a box under the cutoff, and a rank with no atoms
  })
  void followsTheHost(String mode, String flags) throws IOException {
    Backend.CUDA.require();
    JsonObject host = lastRow(flags + " --device=cpu");
    JsonObject device = lastRow(flags + " --device=cuda --mode=" + mode);
    for (String name : List.of("step", "atoms", "potential", "kinetic")) {
      assertThat(device.get(name).getAsDouble())
          .as(name)
          .isCloseTo(host.get(name).getAsDouble(), within(1e-10));
    }
  }

  @Test
  void aRunThatBlowsUpStopsWithTheCause() {
    Backend.CUDA.require();
    Outcome outcome =
        md("-e -d nowhere -x 3 -y 3 -z 3 -i 2 -T 0 -r 0.3 -D 200 --device=cuda --mode=async");
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err()).containsOnlyOnce("the run blew up at step");
  }

  private JsonObject lastRow(String flags) throws IOException {
    Outcome outcome = md(flags + " -N 60 -n 60");
    assertThat(outcome.status()).as(outcome.err()).isZero();
    JsonObject results = JsonParser.parseString(Files.readString(json())).getAsJsonObject();
    return results.getAsJsonArray("rows").asList().getLast().getAsJsonObject();
  }

  private Outcome md(String flags) {
    Stream<String> words =
        Stream.concat(Stream.of(flags.split(" ")), Stream.of("--json=" + json()));
    return Gcl.inThisJvm(new MdCommand(), words.toArray(String[]::new));
  }

  private Path json() {
    return folder.resolve("md.json");
  }
}
