package gcl.netcdf4;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.World;
import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.IntField;
import gcl.io.Jobs;
import gcl.io.Metadata;
import gcl.io.NetcdfReader;
import gcl.io.NetcdfVariable;
import gcl.io.SliceTest;
import gcl.io.TextTest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of every form that netCDF4-python and xarray write, with netCDF4-python as the judge. */
class FormsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() {
    Python.run("forms.py", folder);
    Python.run("expected.py", folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "types.nc",
        "chunks.nc",
        "large.nc",
        "unwritten.nc",
        "groups.nc",
        "classic-model.nc",
        "xarray.nc",
        "plain-hdf5-earliest.nc",
        "plain-hdf5-latest.nc"
      })
  @Tag("long")
  void everyVariableIsWhatPythonReads(String name) throws IOException {
    compareWithPython(folder.resolve(name));
  }

  static void compareWithPython(Path file) throws IOException {
    List<String> names = Files.readAllLines(Path.of(file + ".variables"));
    assertThat(names).isNotEmpty();
    for (int n = 0; n < names.size(); n++) {
      String name = names.get(n);
      DoubleBuffer expected =
          ByteBuffer.wrap(Files.readAllBytes(Path.of(file + "." + n))).asDoubleBuffer();
      for (int ranks : List.of(1, 3)) {
        read(
            ranks,
            file,
            (comm, in) -> compare(comm, in.variable(name).invalidAsMissing(), expected));
      }
    }
  }

  @Test
  void windowsCutAcrossChunks(@TempDir Path own) throws IOException {
    SliceTest.randomWindows(
        SliceTest.globe(own, "nc4", "v:_ChunkSizes = 2, 4, 5 ; v:_DeflateLevel = 1 ;"));
  }

  @Test
  void charactersMayLieInSeveralChunks(@TempDir Path own) throws IOException {
    TextTest.check(own, "nc4", "name:_ChunkSizes = 2, 3 ; name:_DeflateLevel = 1 ;");
  }

  @Test
  void stringsAreTexts() {
    read(
        3,
        folder.resolve("texts.nc"),
        (comm, in) -> {
          assertThat(in.variable("station").texts()).containsExactly("Zürich", "", "Oslo");
          assertThat(in.variable("version").texts()).containsExactly("0001");
          assertThat(in.variable("table").at("x", 2).texts()).containsExactly("2", "9", "16");
          assertThat(in.variable("growing").texts()).containsExactly("", "b", "");
          assertThat(in.variable("never").texts()).containsExactly("", "", "");
          assertThat(in.variable("fixed").texts()).containsExactly("a", "bcd");
          Jobs.refused(comm, in.variable("absurd")::texts, "take more than 16");
          Jobs.refused(comm, in.variable("repeated")::texts, "take more than 16");
        });
  }

  @Test
  void componentsMayLieFirstOrLastAndInSeveralChunks() {
    read(
        3,
        folder.resolve("chunks.nc"),
        (comm, in) -> {
          try (Grid grid = Grid.of(7, 5).halo(1).open(comm)) {
            for (String name : List.of("first0", "first1", "first2", "last0", "last1", "last2")) {
              IntField field = grid.field(name).components(4).ints();
              in.variable(name).readInto(field);
              for (int c = 0; c < 4; c++) {
                int component = c;
                field
                    .owned()
                    .forEach(
                        (i, j, k) ->
                            assertThat(field.get(i, j, k, component))
                                .as(name)
                                .isEqualTo((j * 7 + i) * 4 + component));
              }
            }
          }
        });
  }

  @Test
  void coordinatesInAGroupAboveMarkTheAxes() {
    read(
        3,
        folder.resolve("groups.nc"),
        (comm, in) -> {
          try (Grid grid = Grid.of(7, 7).open(comm)) {
            IntField field = grid.field("turned").ints();
            in.variable("/ocean/surface/turned").readInto(field);
            field.owned().forEach((i, j, k) -> assertThat(field.get(i, j, k)).isEqualTo(7 * i + j));
          }
        });
  }

  @Test
  void namesAndAttributesAreNetcdfs() {
    read(
        1,
        folder.resolve("groups.nc"),
        (_, in) -> {
          assertThat(in.names())
              .containsExactlyInAnyOrder(
                  "x",
                  "y",
                  "z",
                  "ocean/a",
                  "ocean/b",
                  "ocean/depth",
                  "ocean/surface/own",
                  "ocean/surface/turned");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> in.variable("ocean/surface/own").between("x", 0, 99))
              .withMessageContaining("no coordinate variable");

          assertThat(in.variable("y").dimensions()).containsExactly("z");
          assertThat(in.variable("z").dimensions()).containsExactly("z", "letters");
          assertThat(in.variable("ocean/depth").length("x")).isEqualTo(4);
          assertThat(in.variable("ocean/a").metadata())
              .isEqualTo(Metadata.of("units", "degrees_east"));
          Metadata own = in.metadata();
          assertThat(own.names()).hasSize(34);
          assertThat(own.getString("title")).isEqualTo("Température à 2 m");
          assertThat(own.getString("keywords")).isEqualTo("océan\nice");
          assertThat(own.getString("nothing")).isEmpty();
          assertThat(own.getLongs("levels")).containsExactly(1, 2, 3);
          assertThat(own.getDouble("number29")).isEqualTo(29.5);
          assertThat(in.metadata("ocean")).isEqualTo(Metadata.of("model", "none"));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> in.metadata("land"))
              .withMessageContaining("/ocean/surface");
        });
  }

  @Test
  void anUnlimitedDimensionIsAsLongAsItsLongestVariable() {
    read(
        1,
        folder.resolve("unwritten.nc"),
        (_, in) -> {
          assertThat(in.records()).isEqualTo(5);
          assertThat(in.variable("short").length("time")).isEqualTo(5);
          assertThat(in.variable("twoUnlimited").length("member")).isEqualTo(4);
          assertThat(in.variable("none").length("empty")).isZero();
        });
  }

  private static void read(int ranks, Path file, BiConsumer<Communicator, NetcdfReader> body) {
    World.run(
        ranks,
        comm -> {
          try (NetcdfReader in = NetcdfReader.open(comm, file)) {
            body.accept(comm, in);
          }
        });
  }

  /** Reads the last three dimensions into a field, at each index of those before them. */
  private static void compare(Communicator comm, NetcdfVariable variable, DoubleBuffer expected) {
    List<String> dimensions = variable.dimensions().reversed();
    List<Axis> axes = List.of(X, Y, Z);
    int[] sizes = {1, 1, 1};
    NetcdfVariable placed = variable;
    for (int n = 0; n < Math.min(3, dimensions.size()); n++) {
      sizes[n] = (int) variable.length(dimensions.get(n));
      placed = placed.along(axes.get(n), dimensions.get(n));
    }
    if (dimensions.size() <= 1) {
      double[] values = variable.values();
      assertThat(values).hasSize(expected.capacity());
      for (int i = 0; i < values.length; i++) {
        requireEqual(variable, values[i], expected, i);
      }
    }
    if (Arrays.stream(sizes).max().orElseThrow() < comm.size() || expected.capacity() == 0) {
      return;
    }
    try (Grid grid = Grid.of(sizes[0], sizes[1], sizes[2]).open(comm)) {
      DoubleField field = grid.doubles("read");
      int cells = sizes[0] * sizes[1] * sizes[2];
      for (int first = 0; first < expected.capacity(); first += cells) {
        NetcdfVariable slice = placed;
        long left = first / cells;
        for (String dimension : dimensions.stream().skip(3).toList()) {
          slice = slice.at(dimension, left % variable.length(dimension));
          left /= variable.length(dimension);
        }
        slice.readInto(field);
        int origin = first;
        field
            .owned()
            .forEach(
                (i, j, k) ->
                    requireEqual(
                        variable,
                        field.get(i, j, k),
                        expected,
                        origin + (k * sizes[1] + j) * sizes[0] + i));
      }
    }
  }

  private static void requireEqual(
      NetcdfVariable variable, double read, DoubleBuffer expected, int index) {
    if (Double.compare(read, expected.get(index)) != 0) {
      throw new AssertionError(
          "value %d of %s is %s, not %s".formatted(index, variable, read, expected.get(index)));
    }
  }
}
