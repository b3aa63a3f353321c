package gcl.netcdf4;

import static gcl.io.Jobs.refused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Codec;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.io.Checkpoint;
import gcl.io.NetcdfReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that are damaged, or hold what cannot be read. */
class BadInputTest {
  private static final int TRIALS = Boolean.getBoolean("tests.full") ? 2000 : 200;

  /** The index's own header, and 40 bytes for each of six chunks. */
  private static final int INDEX_BYTES = 24 + 6 * 40;

  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() {
    Python.run("refused.py", folder);
  }

  /** The bad chunks lie in the last row, which one rank alone reads. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lzf       | is compressed with lzf
          half      | unusual type
          pairs     | compound
          température | letters of "température" that are not ASCII
          elsewhere | it has no "elsewhere"
          wider     | has an index of chunks that jHDF cannot read
          hugeChunk | would unpack to 1.0 GiB
          bomb      | in the chunk at [4, 0], it unpacks to more than a chunk
          short     | in the chunk at [4, 0], it unpacks to 8 bytes, not 56
          checked   | in the chunk at [4, 0], it does not match its checksum
          """)
  void aVariableIsRefusedOnAllRanksAndTheOthersCanBeRead(String name, String cause) {
    World.run(
        3,
        comm -> {
          try (Grid grid = Grid.of(7, 5).ranks(1, 3).open(comm);
              NetcdfReader in = NetcdfReader.open(comm, folder.resolve("refused.nc"))) {
            DoubleField field = grid.doubles("u");
            refused(comm, () -> in.variable(name).readInto(field), "refused.nc", cause);
            in.variable("good").readInto(field);
            assertThat(holdsItsIndices(field)).isTrue();
          }
        });
  }

  @Test
  void aTruncatedFileIsRefusedAsItIsOpened() throws IOException {
    byte[] whole = Files.readAllBytes(folder.resolve("sound.nc"));
    for (int length : new int[] {4, 8, 30, 100, whole.length / 2, whole.length - 1}) {
      Path cut = Files.write(folder.resolve("cut.nc"), Arrays.copyOf(whole, length));
      World.run(3, comm -> refused(comm, () -> NetcdfReader.open(comm, cut), "truncated"));
    }
  }

  @Test
  void itIsNoCheckpoint() {
    World.run(
        2,
        comm ->
            refused(comm, () -> Checkpoint.open(comm, folder.resolve("sound.nc")), "NetcdfReader"));
  }

  /** HDF5 has no checksum over its index of chunks, so only there can damage go unseen. */
  @Test
  @Tag("long")
  void aChangedBitIsRefusedOrChangesNoValue() throws IOException {
    byte[] whole = Files.readAllBytes(folder.resolve("sound.nc"));
    int index = new String(whole, ISO_8859_1).indexOf("TREE");
    var random = new Random(20);
    Set<String> outcomes = new TreeSet<>();
    for (int trial = 0; trial < TRIALS; trial++) {
      byte[] changed = whole.clone();
      int at;
      do {
        at = random.nextInt(whole.length);
      } while (whole[at] == 0 && random.nextInt(20) > 0); // most of a small file is spare room
      changed[at] ^= (byte) (1 << random.nextInt(8));
      String outcome = outcome(Files.write(folder.resolve("changed.nc"), changed));
      if (at < index || at >= index + INDEX_BYTES) {
        outcomes.add(outcome);
      }
    }
    assertThat(outcomes).containsExactly("refused", "right");
  }

  private static String outcome(Path file) {
    var outcome = new AtomicReference<String>();
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(7, 5).open(comm);
              NetcdfReader in = NetcdfReader.open(comm, file)) {
            DoubleField field = grid.doubles("u");
            in.variable("deflated").readInto(field);
            outcome.set(comm.any(!holdsItsIndices(field)) ? "wrong" : "right");
          } catch (IllegalArgumentException e) {
            assertThat(comm.allGather(e.getMessage(), Codec.STRING)).containsOnly(e.getMessage());
            outcome.set("refused");
          }
        });
    return outcome.get();
  }

  private static boolean holdsItsIndices(DoubleField field) {
    boolean[] right = {true};
    field.owned().forEach((i, j, k) -> right[0] &= field.get(i, j, k) == 7 * j + i);
    return right[0];
  }
}
