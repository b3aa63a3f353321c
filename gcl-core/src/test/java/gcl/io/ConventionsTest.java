package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.io.Jobs.netcdf;
import static gcl.io.Jobs.onGrid;
import static gcl.io.Jobs.refused;
import static java.lang.Double.NaN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.global.Global;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Input is read as its writer meant it, or refused with the cause. */
public class ConventionsTest {
  private static final GridSpec LINE = Grid.of(3);
  private static final GridSpec SQUARE = Grid.of(2, 2);
  private static final GridSpec CUBE = Grid.of(2, 2, 2).ranks(2, 1, 1);

  @TempDir Path folder;

  @Test
  void aNameEndsAtItsFirstZeroByte() throws IOException {
    Path file =
        ncgen(
            """
            dimensions: xQQQQ = 3 ;
            variables: float v(xQQQQ) ; v:_FillValueQQQ = -999.f ;
              short wQold(xQQQQ) ; wQold:scale_factorQQQQ = 0.5 ;
            data: v = 1, -999, 3 ; wQold = 2, 4, 6 ;
            """);
    Files.writeString(file, Files.readString(file, ISO_8859_1).replace('Q', '\0'), ISO_8859_1);
    read(
        file,
        LINE,
        (grid, in) -> {
          assertThat(in.names()).containsExactly("v", "w");
          assertThat(in.variable("v").dimensions()).containsExactly("x");
          expect(in.variable("v"), grid.doubles("u"), 1, NaN, 3);
          expect(in.variable("w"), grid.doubles("u"), 1, 2, 3);
        });
  }

  /**
   * The marks are those of the coordinates a(a) and b(b), or of the auxiliary ones p(a) and q(b).
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a:units = "degrees_east" ; b:units = "degrees_north" ;                    | true
          a:units = "degreeE" ;                                                     | true
          b:standard_name = "latitude" ;                                            | true
          a:standard_name = "projection_x_coordinate" ; a:units = "m" ;             | true
          b:cartesian_axis = "Y" ;                                                  | true
          v:coordinates = "p q" ; p:standard_name = "grid_longitude" ;              | true
          a:axis = "Y" ; a:units = "degrees_east" ;                                 | false
          a:units = "degrees" ; p:axis = "X" ;                                      | false
          """)
  void everyMarkOfAnAxisCounts(String marks, boolean firstIsX) throws IOException {
    read(
        ncgen(
            "dimensions: a = 2 ; b = 2 ; variables: float a(a), b(b), p(a), q(b), v(a, b) ; "
                + marks
                + " data: v = 1, 2, 3, 4 ;"),
        SQUARE,
        (grid, in) ->
            expect(in.variable("v"), grid.doubles("u"), 1, firstIsX ? 3 : 2, firstIsX ? 2 : 3, 4));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lev  |                                                    | z
          n    | n:positive = "down" ;                              | z
          n    | n:units = "hPa" ;                                  | z
          n    | n:standard_name = "ocean_s_coordinate_g2" ;        | z
          n    | n:units = "days since 2000-01-01" ;                | time
          n    | n:axis = "T" ;                                     | time
          Time |                                                    | time
          """)
  void aKnownAxisNeverGoesIntoAnother(String name, String marks, String axis) throws IOException {
    read(
        ncgen(
            ("dimensions: %1$s = 2 ; lon = 2 ; variables: float %1$s(%1$s), v(%1$s, lon) ; %2$s"
                    + " data: v = 1, 2, 3, 4 ;")
                .formatted(name, marks == null ? "" : marks)),
        CUBE,
        (grid, in) -> {
          DoubleField surface = grid.field("u").axes(X, Y).doubles();
          NetcdfVariable v = in.variable("v");
          String cause = "\"%s\" runs along %s".formatted(name, axis);
          refused(grid.communicator(), () -> v.readInto(surface), cause, "along()");
          expect(v.along(Y, name), surface, 1, 2, 3, 4);
          if (axis.equals("z")) {
            expect(v, grid.field("section").axes(X, Z).doubles(), 1, 2, 3, 4);
          }
        });
  }

  @Test
  void timeIsNeitherHeightNorComponentsButOneTimeIsSkipped() throws IOException {
    Path file =
        ncgen(
            """
            dimensions: time = UNLIMITED ; once = 1 ; lat = 2 ; lon = 2 ;
            variables: double time(time), once(once) ; time:axis = "T" ; once:axis = "T" ;
              float v(time, lat, lon), w(once, lat, lon) ;
            data: time = 0, 31 ; v = 1, 2, 3, 4, 5, 6, 7, 8 ; w = 1, 2, 3, 4 ;
            """);
    read(
        file,
        CUBE,
        (grid, in) -> {
          NetcdfVariable v = in.variable("v");
          for (GridField field :
              new GridField[] {
                grid.doubles("u"), grid.field("p").axes(X, Y).components(2).ints()
              }) {
            refused(grid.communicator(), () -> v.readInto(field), "runs along time", "at()");
          }
          expect(v.at("time", 1), grid.field("s").axes(X, Y).doubles(), 5, 6, 7, 8);
        });
    read(
        file,
        Grid.of(2, 2, 1),
        (grid, in) -> expect(in.variable("w"), grid.doubles("u"), 1, 2, 3, 4));
  }

  @Test
  void facesAndCentresAreNotMixedUp() throws IOException {
    read(
        ncgen(
            """
            dimensions: x_face = 3 ; west_east = 3 ; west_east_stag = 3 ; lon = 3 ; x_stag = 4 ;
            variables: float ours(x_face), wrf(west_east_stag), mass(west_east), either(lon), both(x_stag) ;
            data: ours = 1, 2, 3 ; wrf = 4, 5, 6 ; mass = 0, 0, 0 ; either = 7, 8, 9 ; both = 3, 2, 1, 3 ;
            """),
        LINE.periodic(X),
        (grid, in) -> {
          Communicator comm = grid.communicator();
          DoubleField centres = grid.doubles("h");
          DoubleField faces = grid.field("u").staggered(X).doubles();
          refused(comm, () -> in.variable("ours").readInto(centres), "faces", "staggered in x");
          refused(comm, () -> in.variable("wrf").readInto(centres), "\"west_east_stag\" counts");
          refused(comm, () -> in.variable("mass").readInto(faces), "centres", "not staggered");
          expect(in.variable("ours"), faces, 1, 2, 3);
          expect(in.variable("wrf").along(X, "west_east_stag"), centres, 4, 5, 6);
          expect(in.variable("either"), faces, 7, 8, 9);
          expect(in.variable("both"), faces, 3, 2, 1);
        });
  }

  @Test
  void ourOwnOutputComesBackWhateverItsAxesStandFor() {
    Path path = folder.resolve("section.nc");
    onGrid(
        2,
        SQUARE.periodic(X),
        grid -> {
          DoubleField h = grid.doubles("h");
          h.owned().forEach((i, j, _) -> h.set(i, j, 2 * j + i + 1));
          NetcdfWriter.to(path)
              .coordinate(X, x -> x, Metadata.of("units", "degrees_north"))
              .coordinate(Y, y -> y, Metadata.of("units", "hPa"))
              .constant(h, Metadata.NONE)
              .create()
              .close();
          try (NetcdfReader in = NetcdfReader.open(grid.communicator(), path)) {
            expect(in.variable("h"), grid.doubles("again"), 1, 2, 3, 4);
            DoubleField faces = grid.field("u").staggered(X).doubles();
            refused(grid.communicator(), () -> in.variable("h").readInto(faces), "centres");
          }
        });
  }

  @Test
  void gapsAndSigns() throws IOException {
    read(
        ncgen(
            """
            dimensions: x = 3 ;
            variables: float beside(x) ; beside:_FillValue = -999.f ; double bare(x) ;
              short us(x) ; us:_Unsigned = "true" ; int ui(x) ; ui:_Unsigned = "true" ;
              ubyte sb(x) ; sb:_Unsigned = "false" ; ushort ss(x) ; ss:_Unsigned = "false" ;
              byte wide(x) ; wide:_Unsigned = "true" ; wide:missing_value = -1, 254 ;
              float text(x) ; text:missing_value = "-99.9" ; int unwritten(x) ;
            data: beside = -999, NaNf, 3 ; bare = 1, NaN, 3 ;
              us = -32768, -32767, -32766 ; ui = 1, -2147483647, -1 ;
              sb = 156, 0, 100 ; ss = 65535, 32769, 1 ; wide = -1, -2, -3 ;
              text = 1, -99.9, 3 ; unwritten = 1, _, 3 ;
            """),
        LINE,
        (grid, in) -> {
          DoubleField u = grid.doubles("u");
          expect(in.variable("beside").missingAs(0), u, 0, 0, 3);
          expect(in.variable("bare").missingAs(7), u, 1, 7, 3);
          expect(in.variable("us"), u, 32_768, 32_769, 32_770);
          expect(in.variable("ui"), u, 1, 2_147_483_649.0, 4_294_967_295.0);
          expect(in.variable("sb"), u, -100, 0, 100);
          expect(in.variable("ss"), u, -1, -32_767, 1);
          expect(in.variable("wide"), u, NaN, NaN, 253);
          expect(in.variable("text"), u, 1, NaN, 3);
          GridField n = grid.field("n").ints();
          refused(grid.communicator(), () -> in.variable("unwritten").readInto(n), "missingAs()");
          refused(grid.communicator(), () -> in.variable("bare").readInto(n), "missingAs()");
        });
  }

  @Test
  void aValueOutsideTheValidRangeNeedsAChoice() throws IOException {
    read(
        ncgen(
            """
            dimensions: x = 3 ;
            variables: float v(x) ; v:valid_range = 0.f, 100.f ;
              int high(x) ; high:valid_max = 5 ;
              float marked(x) ; marked:valid_min = 0. ; marked:valid_max = 0.1 ; marked:_FillValue = -1.f ;
              short packed(x) ; packed:scale_factor = 0.5 ; packed:valid_range = 0s, 10s ;
              short metres(x) ; metres:scale_factor = 0.5 ; metres:valid_range = 0., 10. ;
              byte ub(x) ; ub:_Unsigned = "true" ; ub:valid_range = 0b, -6b ;
            data: v = 1, -9999, 3 ; high = 4, 5, 6 ; marked = 0, -1, 0.1 ;
              packed = 10, 12, 22 ; metres = 10, 12, 22 ; ub = 1, -6, -5 ;
            """),
        LINE,
        (grid, in) -> {
          Communicator comm = grid.communicator();
          DoubleField u = grid.doubles("u");
          NetcdfVariable v = in.variable("v");
          String[] words = {"-9999.0", "0.0 to 100.0", "invalidAsMissing()", "ignoreValidRange()"};
          refused(comm, () -> v.readInto(u), words);
          refused(comm, v::values, words);
          expect(v.invalidAsMissing(), u, 1, NaN, 3);
          expect(v.missingAs(0).invalidAsMissing(), u, 1, 0, 3);
          expect(v.ignoreValidRange(), u, 1, -9999, 3);
          refused(comm, () -> in.variable("high").readInto(u), "holds 6.0");
          expect(in.variable("marked"), u, 0, NaN, 0.1f);
          expect(in.variable("packed").invalidAsMissing(), u, 5, NaN, NaN);
          expect(in.variable("metres").invalidAsMissing(), u, 5, 6, NaN);
          expect(in.variable("ub").invalidAsMissing(), u, 1, 250, NaN);
        });
  }

  @Test
  void aRefusedValueLeavesEveryCellAsItWas() {
    World.run(3, comm -> onAnyRanks(comm, folder));
  }

  /** Has the last rank alone find a value that does not fit. */
  public static void onAnyRanks(Communicator comm, Path folder) {
    Path path = folder.resolve("range.nc");
    try (Grid grid = Grid.of(7, 5).open(comm)) {
      DoubleField h = grid.doubles("h");
      h.owned().forEach((i, j, _) -> h.set(i, j, i == 6 && j == 4 ? 1e300 : 1));
      NetcdfWriter.to(path).constant(h, Metadata.of("valid_max", 2)).create().close();
      GridField[] fields = {h, grid.floats("f"), grid.field("n").ints()};
      Values.fill(1, fields);
      try (NetcdfReader in = NetcdfReader.open(comm, path)) {
        NetcdfVariable all = in.variable("h").ignoreValidRange();
        refused(comm, () -> in.variable("h").readInto(h), "outside its valid range");
        refused(comm, () -> all.readInto(fields[1]), "cannot hold 1.0E300");
        refused(comm, () -> all.readInto(fields[2]), "cannot hold 1.0E300");
      }
      Values.check(1, fields);
    }
  }

  private Path ncgen(String cdl) throws IOException {
    Path source = Files.writeString(folder.resolve("in.cdl"), "netcdf in { " + cdl + " }");
    Path file = folder.resolve("in.nc");
    netcdf("ncgen", "-k", "cdf5", "-o", file.toString(), source.toString());
    return file;
  }

  private static void read(Path file, GridSpec spec, BiConsumer<Grid, NetcdfReader> body) {
    onGrid(
        2,
        spec,
        grid -> {
          try (NetcdfReader in = NetcdfReader.open(grid.communicator(), file)) {
            body.accept(grid, in);
          }
        });
  }

  /** The values are given with x fastest. */
  private static void expect(NetcdfVariable variable, DoubleField field, double... wanted) {
    variable.readInto(field);
    double[] found = Global.gather(0, field);
    if (field.grid().communicator().rank() == 0) {
      assertThat(Arrays.toString(found)).as("%s", variable).isEqualTo(Arrays.toString(wanted));
    }
  }
}
