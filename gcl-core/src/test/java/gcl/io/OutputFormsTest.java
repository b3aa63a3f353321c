package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.io.Jobs.netcdf;
import static gcl.io.Jobs.onGrid;
import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import gcl.Processes;
import gcl.World;
import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.global.Global;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.grid.UnsignedByteField;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Output with the user's names, types and coordinates, as other programs and this one read it. */
public class OutputFormsTest {
  private static final GridSpec GRID = Grid.of(7, 5, 4).halo(1);

  private Path path;

  @BeforeEach
  void choosePath(@TempDir Path folder) {
    path = folder.resolve("out.nc");
  }

  /** A model of air over soil, whose values follow from their places. */
  private static final class Weather {
    final DoubleField air;
    final DoubleField soil;
    final DoubleField snow;
    final DoubleField wind;
    final DoubleField flux;
    final DoubleField lon;
    final UnsignedByteField cover;

    Weather(Grid grid) {
      air = grid.doubles("air");
      soil = grid.field("soil").levels(4).doubles();
      snow = grid.field("snow").levels(2).staggered(Z).doubles();
      wind = grid.field("wind").axes(Z, Y, X).components(3).doubles();
      flux = grid.field("flux").staggered(X).doubles();
      lon = grid.field("lon2d").axes(X, Y).doubles();
      cover = grid.field("cover").axes(X, Y).unsignedBytes();
    }

    List<DoubleField> reals() {
      return List.of(air, soil, snow, wind, flux);
    }

    Weather filled() {
      for (DoubleField field : reals()) {
        forEachValue(field, (i, j, k, c) -> field.set(i, j, k, c, value(i, j, k, c)));
      }
      lon.owned().forEach((i, j, _) -> lon.set(i, j, i + 0.1 * j));
      cover.owned().forEach((i, j, _) -> cover.set(i, j, 255 - i - j));
      return this;
    }

    NetcdfSpec output(Path path) {
      return NetcdfWriter.to(path)
          .dimension("time", "t")
          .dimension("x_face", "xu")
          .time(Metadata.of("units", "hours since 2000-01-01"))
          .timeBounds()
          .coordinate(X, "east", cells -> 100 * cells, Metadata.of("units", "m"))
          .coordinate(Z, "height", cells -> 10 * cells, Metadata.of("positive", "up"))
          .coordinate(lon, Metadata.of("units", "degrees_east"))
          .constant(cover, Metadata.NONE)
          .field(air, Metadata.of("valid_min", 0))
          .field(soil, Metadata.of("_FillValue", -999))
          .field(snow, Metadata.of("scale_factor", 0.5).with("add_offset", 8))
          .vector(wind, Metadata.of("units", "m s-1"))
          .fields(flux)
          .packed(0, 500, air)
          .storedAs(ScalarType.FLOAT, soil, wind)
          .levels("depth", cells -> 0.1 * cells, Metadata.of("positive", "down"), soil)
          .series("energy", Metadata.of("units", "J"));
    }

    void append(NetcdfWriter out, double time) {
      out.append(time, Metadata.of("energy", 2 * time).with("time_bounds", time - 1, time));
    }
  }

  private interface ValueVisitor {
    void visit(int i, int j, int k, int component);
  }

  @Test
  void theBytesDependOnNeitherTheRanksNorARestartNorWritingBehind() throws IOException {
    onGrid(1, GRID, grid -> write(grid, path));
    Path other = path.resolveSibling("other.nc");
    for (int time = 1; time <= 2; time++) {
      int now = time;
      onGrid(
          3,
          GRID.ranks(time == 1 ? 3 : 1, 1, 0),
          grid -> {
            var weather = new Weather(grid).filled();
            try (NetcdfWriter out = weather.output(other).writeBehind().resume()) {
              weather.append(out, now);
            }
          });
    }
    assertThat(Files.mismatch(path, other)).isEqualTo(-1);
  }

  @Test
  void ncdumpShowsTheNamesAndTheMarks() {
    onGrid(3, GRID, grid -> write(grid, path));
    assertThat(netcdf("ncdump", "-k", path.toString())).isEqualTo("64-bit offset\n");
    assertThat(netcdf("ncdump", "-h", path.toString()))
        .contains(
            "short air(t, height, y, east) ;",
            "float soil(t, depth, y, east) ;",
            "double snow(t, z_2_face, y, east) ;",
            "float wind_z(t, height, y, east) ;",
            "double flux(t, height, y, xu) ;",
            "short cover(y, east) ;",
            "double energy(t) ;",
            "double time_bounds(t, bnds) ;",
            "t:bounds = \"time_bounds\" ;",
            "t:axis = \"T\" ;",
            "east:axis = \"x\" ;",
            "depth:axis = \"Z\" ;",
            "air:coordinates = \"lon2d\" ;",
            "air:valid_min = -32766s ;",
            ":Conventions = \"CF-1.8\" ;")
        .doesNotContain("flux:coordinates");
  }

  @Test
  void xarrayGetsTheFieldsValuesThroughEitherEngine() {
    onGrid(3, GRID, grid -> write(grid, path));
    String script =
        """
        import sys, numpy as np, xarray
        for engine in "scipy", "netcdf4":
            file = xarray.open_dataset(sys.argv[1], engine=engine)
            for name, c in dict(air=0, soil=0, snow=0, flux=0, wind_x=0, wind_y=1, wind_z=2).items():
                k, j, i = np.indices(file[name].shape[1:])
                right = np.where(i + j == 3, np.nan, 0.25 * c + i + 10 * j + 100 * k)
                np.testing.assert_allclose(file[name][1], right, rtol=0, atol=0.004 * (name == "air"))
            print(int(file.cover.max()), file.energy.values, str(file.time_bounds.values[1, 0])[:13],
                  "lon2d" in file.air.coords, file.depth.values[0], file.xu.values[1])
        """;
    Processes.Exit exit = Processes.runPython("-c", script, path.toString());
    assertThat(exit.out())
        .as("%s", exit)
        .isEqualTo("255 [2. 4.] 2000-01-01T01 True 0.05 100.0\n".repeat(2));
  }

  @Test
  void itIsReadBackByTheGridsAxes() {
    World.run(3, comm -> onAnyRanks(comm, path.getParent()));
  }

  /** Writes every form, and reads it back on another split. */
  public static void onAnyRanks(Communicator comm, Path folder) {
    Path path = folder.resolve("forms.nc");
    try (Grid written = GRID.ranks(1, 1, 0).open(comm);
        Grid grid = GRID.ranks(0, 1, 1).open(comm)) {
      write(written, path);
      var weather = new Weather(grid);
      try (NetcdfReader in = NetcdfReader.open(comm, path)) {
        for (DoubleField field : weather.reals()) {
          if (field.equals(weather.wind)) {
            for (Axis axis : Axis.values()) {
              in.variable("wind_" + axis).at("t", 0).readInto(field, axis.index());
            }
          } else {
            in.variable(field.name()).atTime("2000-01-01T02:00").readInto(field);
          }
          var error = within(field.equals(weather.air) ? 0.004 : 0);
          forEachValue(
              field,
              (i, j, k, c) ->
                  assertThat(field.get(i, j, k, c)).isCloseTo(value(i, j, k, c), error));
        }
        in.variable("cover").readInto(weather.cover);
        assertThat(Global.max(weather.cover).value()).isEqualTo(255);
        assertThat(in.variable("energy").values()).containsExactly(2, 4);
        refused(
            comm,
            () -> in.variable("flux").at("t", 0).readInto(weather.air),
            "\"xu\" counts the cells' faces");
        refused(comm, () -> in.variable("wind_x").readInto(weather.wind, 3), "no component 3");
      }
    }
  }

  @Test
  void aCoordinateIsMarkedAsItsAttributesSay() {
    onGrid(
        1,
        Grid.of(3, 2),
        grid -> {
          DoubleField u = grid.doubles("u");
          u.owned().forEach((i, j, _) -> u.set(i, j, i + 10 * j));
          NetcdfWriter.to(path)
              .coordinate(X, "lat", cells -> cells, Metadata.of("units", "degrees_north"))
              .coordinate(Y, "p", cells -> cells, Metadata.of("units", "hPa"))
              .constant(u, Metadata.NONE)
              .create()
              .close();
          try (NetcdfReader in = NetcdfReader.open(grid.communicator(), path)) {
            assertThat(in.variable("lat").metadata().getString("axis")).isEqualTo("Y");
            assertThat(in.variable("p").metadata().getString("axis")).isEqualTo("Z");
            DoubleField back = grid.doubles("back");
            in.variable("u").readInto(back);
            assertThat(back.get(2, 1)).isEqualTo(12);
          }
        });
  }

  @Test
  void aValueThatCannotBeStoredAddsNoRecord() {
    onGrid(
        3,
        GRID.ranks(3, 1, 1),
        grid -> {
          Communicator comm = grid.communicator();
          DoubleField u = grid.doubles("u");
          NetcdfSpec plain = NetcdfWriter.to(path).fields(u);
          Map<Double, NetcdfSpec> specs =
              Map.of(
                  1.001,
                  plain.packed(-1, 1, u),
                  -1.00003,
                  plain.packed(-1, 1, u),
                  -999.0,
                  NetcdfWriter.to(path)
                      .field(u, Metadata.of("_FillValue", -999))
                      .packed(-1000, 0, u),
                  -99.9,
                  NetcdfWriter.to(path)
                      .field(u, Metadata.of("missing_value", -999).with("scale_factor", 0.1))
                      .storedAs(ScalarType.SHORT, u),
                  -32_767.0,
                  plain.storedAs(ScalarType.SHORT, u),
                  -32_767.2,
                  NetcdfWriter.to(path)
                      .field(u, Metadata.of("missing_value", -999))
                      .storedAs(ScalarType.SHORT, u),
                  Double.NaN,
                  plain.storedAs(ScalarType.BYTE, u),
                  1e300,
                  plain.storedAs(ScalarType.FLOAT, u).writeBehind(),
                  Double.NEGATIVE_INFINITY,
                  plain.storedAs(ScalarType.INT, u));
          for (double bad : new TreeSet<>(specs.keySet())) {
            try (NetcdfWriter out = specs.get(bad).create()) {
              long empty = path.toFile().length();
              u.owned().forEach((i, j, k) -> u.set(i, j, k, i == 6 ? bad : 0));
              refused(comm, () -> out.append(0), "\"u\" holds " + bad);
              assertThat(path.toFile().length()).isEqualTo(empty);
              comm.barrier();
              u.owned().forEach((i, j, k) -> u.set(i, j, k, -1));
              out.append(0);
              assertThat(out.records()).isEqualTo(1);
            }
            comm.barrier();
          }
        });
  }

  @Test
  void aMarkerInTheFieldStaysAGapAndWholeNumbersCountAsPacked() {
    onGrid(
        1,
        Grid.of(2),
        grid -> {
          DoubleField u = grid.field("u").in(new double[] {1e20, 6}).doubles();
          GridField n = grid.field("n").in(new short[] {30_000, -1}).shorts();
          NetcdfWriter.to(path)
              .constant(u, Metadata.of("_FillValue", 1e20).with("scale_factor", 2))
              .constant(n, Metadata.of("_FillValue", -1).with("scale_factor", 0.01))
              .storedAs(ScalarType.FLOAT, u)
              .create()
              .close();
        });
    assertThat(netcdf("ncdump", path.toString())).contains("u = _, 3 ;", "n = 30000, _ ;");
  }

  @Test
  void noValueBecomesAGapAndEveryGapStaysOne() {
    onGrid(
        1,
        Grid.of(65_535),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField grey = grid.doubles("grey");
          u.owned().forEach((i, _, _) -> u.set(i, i == 65_534 ? 1e20 : i == 65_533 ? -999 : i));
          u.owned().forEach((i, _, _) -> grey.set(i, i % 256));
          NetcdfWriter.to(path)
              .constant(u, Metadata.of("_FillValue", 1e20).with("missing_value", -999))
              .constant(grey, Metadata.NONE)
              .packed(0, 65_532, u)
              .storedAs(ScalarType.UNSIGNED_BYTE, grey)
              .create()
              .close();
          try (NetcdfReader in = NetcdfReader.open(grid.communicator(), path)) {
            assertThat(in.variable("u").values())
                .containsExactly(
                    IntStream.range(0, 65_535)
                        .mapToDouble(i -> i > 65_532 ? Double.NaN : i)
                        .toArray());
            assertThat(in.variable("grey").values()[255]).isEqualTo(255);
          }
        });
  }

  @Test
  void aFileMayHaveSeriesAlone() {
    World.run(
        2,
        comm -> {
          NetcdfSpec spec = NetcdfWriter.to(path).series("mass", Metadata.NONE).timeBounds();
          refused(comm, spec::create, "on()");
          try (NetcdfWriter out = spec.on(comm).create()) {
            Metadata bounds = Metadata.of("time_bounds", 0, 1);
            refused(comm, () -> out.append(1), "[mass, time_bounds]", "got []");
            refused(comm, () -> out.append(2, bounds.with("mass", 1)), "bounds [0.0, 1.0]");
            refused(comm, () -> out.append(1, bounds.with("mass", comm.rank())), "ranks disagree");
            out.append(1, bounds.with("mass", 7));
          }
        });
    assertThat(netcdf("ncdump", path.toString())).contains("time = 1 ;", "mass = 7 ;", "0, 1 ;");
  }

  @Test
  void aDescriptionThatCannotHoldIsRefused() {
    onGrid(
        2,
        GRID,
        grid -> {
          Communicator comm = grid.communicator();
          var weather = new Weather(grid);
          NetcdfSpec spec = NetcdfWriter.to(path).fields(weather.air, weather.snow, weather.cover);
          assertThatThrownBy(() -> spec.dimension("lon", "x")).hasMessageContaining("usual name");
          assertThatThrownBy(
                  () -> spec.levels("d", z -> z, Metadata.NONE, weather.air, weather.snow))
              .hasMessageContaining("the same levels()");
          refused(comm, spec.dimension("z_5", "d")::create, "no dimension \"z_5\"");
          assertThatThrownBy(() -> spec.packed(0, 1, weather.soil))
              .hasMessageContaining("after adding");
          assertThatThrownBy(() -> spec.packed(1, 1, weather.air))
              .hasMessageContaining("lower end");
          assertThatThrownBy(() -> spec.packed(0, 1, weather.cover)).hasMessageContaining("floats");
          assertThatThrownBy(() -> spec.vector(weather.wind, Metadata.NONE, "u"))
              .hasMessageContaining("3 components");
          refused(comm, spec.dimension("x", "y")::create, "two dimensions", "\"y\"");
          refused(comm, spec.field(weather.soil, Metadata.of("scale_factor", 0))::create, "not 0");
          refused(
              comm,
              spec.storedAs(comm.rank() == 0 ? ScalarType.FLOAT : ScalarType.INT, weather.air)
                  ::create,
              "disagree");
          assertThat(path).doesNotExist();
        });
  }

  private static void write(Grid grid, Path path) {
    var weather = new Weather(grid).filled();
    try (NetcdfWriter out = weather.output(path).create()) {
      weather.append(out, 1);
      weather.append(out, 2);
    }
  }

  private static double value(int i, int j, int k, int component) {
    return i + j == 3 ? Double.NaN : 0.25 * component + i + 10 * j + 100 * k;
  }

  private static void forEachValue(GridField field, ValueVisitor visitor) {
    for (int c = 0; c < field.layout().components(); c++) {
      int component = c;
      field.owned().forEach((i, j, k) -> visitor.visit(i, j, k, component));
    }
  }
}
