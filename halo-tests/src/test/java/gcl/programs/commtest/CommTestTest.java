package gcl.programs.commtest;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs CommTest in this JVM, and reads what it prints and writes. */
class CommTestTest {
  private static final String SMALL = "--ke 2 --ntracer 2 --nstop 3 ";

  @TempDir Path folder;

  static Outcome run(CommTest command, String flags, String... more) {
    var words = new ArrayList<>(List.of((SMALL + flags).split(" ", -1)));
    words.addAll(List.of(more));
    return Gcl.inThisJvm(command, words.toArray(String[]::new));
  }

  private static Outcome run(String flags, String... more) {
    return run(new CommTest(), flags, more);
  }

  @ParameterizedTest
  @CsvSource({
    "--fold --ie 22 --je 17 -n 6, with a north fold about T",
    "--fold=F --ie 22 --je 8 -a 3, with a north fold about F",
    "--fold U --ie 22 --je 17 -a 2 --nbl_exchg 0, with a north fold about U",
    "--poles --ie 22 --je 8 -n 4, with poles",
    "--cubed-sphere --ie 13, on 6 ranks (1 x 1 blocks in each tile)",
    "--cubed-sphere --ie 13 -n 1, '5 (tile 5, rank 0)'",
    "--cubed-sphere --ie 13 -n 5 --random, ID: 4 validated",
    "--cubed-sphere --ie 13 -a 3 -b 2 -n 4, '35 (tile 5, rank 3)'",
    "--cubed-sphere --ie 9 -a 1 -n 8, ID: 7 validated"
  })
  void checksGlobalGrids(String flags, String shown) {
    Outcome outcome = run(flags);

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out()).contains(shown, "Every cell is right", "so it is skipped");
  }

  @ParameterizedTest
  @CsvSource({
    "--fold --ie 21, make it even",
    "--fold --poles, --fold and --poles join the same edges",
    "--poles --lperi_y, --poles and --lperi_y",
    "--cubed-sphere --je 20, leave out --je",
    "--fold --enable-Fortran, cannot serve a grid with a north fold"
  })
  void refusesImpossibleGlobes(String flags, String shown) {
    assertThat(run(flags).err()).contains(shown);
  }

  @Test
  void reportsTheDecompositionOfTheCppProgram() throws IOException {
    Path file = folder.resolve("out.json");
    Outcome outcome = run("--nprocx 3 --nprocy 2 --ie 22 --je 17 --lperi_y", "--json=" + file);

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out().replaceAll(" {2,}", " | "))
        .contains(
            "0 | 0, 0 | -1, 1, 2, 1 | 4 - 8 | 4 - 9 | 11, 12",
            "1 | 0, 1 | -1, 0, 3, 0 | 4 - 8 | 10 - 14 | 11, 11",
            "2 | 1, 0 | 0, 3, 4, 3 | 9 - 14 | 4 - 9 | 12, 12",
            "3 | 1, 1 | 1, 2, 5, 2 | 9 - 14 | 10 - 14 | 12, 11",
            "4 | 2, 0 | 2, 5, -1, 5 | 15 - 19 | 4 - 9 | 11, 12",
            "5 | 2, 1 | 3, 4, -1, 4 | 15 - 19 | 10 - 14 | 11, 11")
        .contains("ID: 0 validated", "ID: 5 validated", "GCL TIMES", "FORTRAN TIMES", "Speed-up");

    JsonObject json = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
    assertThat(json.get("validated").getAsBoolean()).isTrue();
    assertThat(json.get("ranks").getAsInt()).isEqualTo(6);
    assertThat(json.get("transport").getAsString()).isEqualTo("threads");
    assertThat(json.get("device").getAsString()).isEqualTo("cpu");
    assertThat(json.getAsJsonArray("tasks")).hasSize(6);
    assertThat(json.getAsJsonArray("tasks").get(3).toString())
        .startsWith("{\"ipos\":[9,14],\"jpos\":[10,14],\"neighbours\":[1,2,5,2]");
    // Four inner x sides of 11 rows, and four y sides of 16 columns plus 4 x 3 for the corners.
    long bytes = (4 * 11 + 4 * (16 + 4 * 3)) * 3 * 2 * 2 * Double.BYTES;
    for (String key : List.of("gcl", "fortran")) {
      JsonObject timing = json.getAsJsonObject(key);
      assertThat(timing.get("step_us").getAsDouble()).isPositive();
      assertThat(timing.get("steps").getAsInt()).isEqualTo(3);
      assertThat(timing.get("bytes_sent").getAsLong()).as(key).isEqualTo(bytes);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--ie 13 --je 11 --lperi_x --lperi_y --precision single",
        "-a 2 -b 3 -c 17 -d 19 --lperi_x --nbl_exchg 1 --random --nGCLHandlers 3",
        "-a 3 --l2dim --ie 25 --lperi_x --nblines 5 --nbl_exchg 4 --random --precision=single",
        "-a 2 -b 2 --ie 7 --je 5 --nblines 0 --lperi_x",
      })
  void bothExchangesValidate(String flags) {
    Outcome outcome = run(flags);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out()).contains("GCL TIMES", "FORTRAN TIMES", "Every cell is right");
  }

  @Test
  void theLibraryAloneServesNarrowSubdomains() {
    Outcome outcome = run("-a 4 --ie 11 --je 8 --lperi_x --lperi_y --route=straight");
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out())
        .contains("Notice: the reference exchange cannot", "ID: 3 validated", "counts as unpack")
        .doesNotContain("FORTRAN TIMES", "Speed-up");
  }

  @Test
  void dumpsEachRanksFieldsForNumPy() throws IOException {
    Path dump = folder.resolve("new folder");
    String flags = "-a 2 -b 2 --ie 15 --je 13 --lperi_x --nbl_exchg 2 --random";
    assertThat(run(flags, "--dump", dump.toString()).status()).isZero();

    for (String name : List.of("gcl-2.npy", "fortran-2.npy")) { // rank 2 owns i 8..11, j 3..6
      byte[] bytes = Files.readAllBytes(dump.resolve(name));
      assertThat(bytes).startsWith(0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, 118, 0);
      assertThat(new String(bytes, 10, 118, US_ASCII))
          .startsWith("{'descr': '<f8', 'fortran_order': False, 'shape': (2, 2, 10, 10), }")
          .endsWith(" \n");
      var values = ByteBuffer.wrap(bytes).position(128).order(ByteOrder.LITTLE_ENDIAN);
      for (int level = 0; level < 2 * 2; level++) {
        for (int j = 0; j < 10; j++) {
          for (int i = 5; i < 15; i++) {
            boolean filled = i >= 6 && i <= 13 && j >= 3 && j <= 8;
            Double expected = filled ? (i > 11 ? i - 9 : i) + 15 * (j + 13 * level) : Double.NaN;
            assertThat(Double.valueOf(values.getDouble())).as("%d, %d", i, j).isEqualTo(expected);
          }
        }
      }
      assertThat(values.remaining()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --nprocz 2                          | unknown flag --nprocz; the nearest is --nprocx
          --nproc 2                           | --nproc is ambiguous
          --ie many                           | --ie is "many"
          --nprocx 0                          | at least 1
          --ke -4                             | --ke is "-4"
          --ie 6                              | make it at least 7
          --nblines 2147483647                | leaves no cell
          --nbl_exchg 4                       | than --nblines=3
          --nprocx 200                        | use fewer ranks, or raise --ie
          -n 4 --nprocx 3                     | -n 4 does not fit
          --l2dim --je 20                     | --je must be 7, not 20
          --l2dim --nprocy 2                  | --nprocy must be 1, not 2
          --ie 11 -a 4 --enable-Fortran       | subdomains of width 1 in x
          --ie 11 -a 4 --disable-GCL          | subdomains of width 1 in x
          --disable-GCL --disable-Fortran     | both exchanges are disabled
          --precision half                    | one of single, double
          --ie 1000000 --je 1000000 --ke 1000 | the fields and buffers need 14.2 PiB
          -c 99999999 -d 99999999 -e 99999999 | more than 8 EiB
          --nGCLHandlers 2000000000           | more than the limit
          --nstop 2000000                     | at most 1000000
          --json /dev/null/out.json           | does not exist
          --dump /dev/null/out                | /dev/null is no writable folder
          --timeout soon                      | --timeout is "soon"
          stray                               | "stray" is neither a flag
          """)
  void badInputGetsOneLine(String flags, String cause) {
    Outcome outcome = run(flags);
    assertThat(outcome.err()).hasLineCount(1).startsWith("gcl: ").contains(cause, "; ");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
  }
}
