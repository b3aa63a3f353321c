package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.io.Jobs.netcdf;
import static gcl.io.Jobs.refused;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.IntField;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parts of a variable, chosen by indices, coordinates or time. */
public class SliceTest {
  private static final int LONGITUDES = 12;
  private static final int LATITUDES = 9;
  private static final int LEVELS = 5;

  @TempDir Path folder;

  /** Each value of {@code v} is 10000 level + 100 lat + lon, by their indices. */
  public static Path globe(Path folder, String kind, String storage) throws IOException {
    String values =
        IntStream.range(0, LEVELS * LATITUDES * LONGITUDES)
            .map(n -> value(n % LONGITUDES, n / LONGITUDES % LATITUDES, n / LONGITUDES / LATITUDES))
            .mapToObj(String::valueOf)
            .collect(joining(", "));
    return ncgen(
        folder,
        kind,
        """
        dimensions: level = 5 ; lat = 9 ; lon = 12 ;
        variables:
          float level(level) ; float lat(lat) ; float lon(lon) ; lon:units = "degrees_east" ;
          int v(level, lat, lon) ; %s
        data:
          level = 1000, 850, 500, 0.3, 0.1 ; lat = 80, 60, 40, 20, 0, -20, -40, -60, -80 ;
          lon = 0, 30, 60, 90, 120, 150, 180, 210, 240, 270, 300, 330 ; v = %s ;
        """
            .formatted(storage, values));
  }

  /** Reads random windows, turned at random, into fields of random layouts. */
  public static void randomWindows(Path globe) {
    for (int seed = 0; seed < (Jobs.FULL ? 600 : 60); seed++) {
      int trial = seed;
      read(
          1 + seed % 3,
          globe,
          (comm, in) -> randomWindow(comm, in.variable("v"), new Random(trial)));
    }
  }

  @Test
  void eachCellGetsItsOwnValue() throws IOException {
    randomWindows(globe(folder, "classic", ""));
  }

  @Test
  void coordinatesChooseTheWindowAndItsOrder() throws IOException {
    read(
        2,
        globe(folder, "classic", ""),
        (_, in) -> {
          NetcdfVariable lat = in.variable("lat");
          NetcdfVariable lon = in.variable("lon");
          assertThat(lat.between("lat", -25, 40).values()).containsExactly(-20, 0, 20, 40);
          assertThat(lat.between("lat", 40, -25).values()).containsExactly(40, 20, 0, -20);
          assertThat(lat.between("lat", -90, 90).length("lat")).isEqualTo(9);
          assertThat(lon.between("lon", -60, 40).values()).containsExactly(300, 330, 0, 30);
          assertThat(lon.between("lon", 300, 40).values()).containsExactly(300, 330, 0, 30);
          assertThat(lon.between("lon", 340, 400).reversed("lon").values()).containsExactly(30, 0);
          assertThat(lon.between("lon", -180, 180).values())
              .hasSize(12)
              .startsWith(180, 210)
              .endsWith(150);
          assertThat(
                  in.variable("v")
                      .atCoordinate("level", 0.3)
                      .atCoordinate("lon", -30)
                      .between("lat", 0, 20)
                      .values())
              .containsExactly(value(11, 4, 3), value(11, 3, 3));
        });
  }

  @Test
  void longitudesOfOtherKinds() throws IOException {
    Path file =
        ncgen(
            folder,
            "classic",
            """
            dimensions: lon_repeated = 5 ; lon_pacific = 4 ; lon_west = 4 ; lon_metres = 3 ; fine = 4 ;
            variables: int lon_repeated(lon_repeated) ; int lon_pacific(lon_pacific) ; int lon_west(lon_west) ;
              int lon_metres(lon_metres) ; float fine(fine) ;
            data: lon_repeated = 0, 90, 180, 270, 360 ; lon_pacific = 160, 170, -180, -170 ; lon_west = 270, 180, 90, 0 ;
              lon_metres = 0, 4500, 9000 ; fine = 100, 100.000277778, 100.000555556, 100.000833333 ;
            """);
    read(
        2,
        file,
        (comm, in) -> {
          NetcdfVariable repeated = in.variable("lon_repeated");
          assertThat(repeated.range("lon_repeated", -2, 1).values()).containsExactly(180, 270, 0);
          assertThat(repeated.between("lon_repeated", 270, 90).values())
              .containsExactly(270, 360, 90);
          assertThat(in.variable("lon_west").between("lon_west", -90, 90).values())
              .containsExactly(270, 0, 90);
          assertThat(in.variable("lon_metres").atCoordinate("lon_metres", 9000).values())
              .containsExactly(9000);
          for (int n = 1; n < 4; n++) {
            assertThat(
                    in.variable("fine")
                        .between("fine", 100 + n / 3600.0, 100 + n / 3600.0)
                        .length("fine"))
                .isEqualTo(1);
          }
          NetcdfVariable pacific = in.variable("lon_pacific");
          assertThat(pacific.between("lon_pacific", 165, 195).values())
              .containsExactly(170, -180, -170);
          assertThat(pacific.between("lon_pacific", -205, -180).values())
              .containsExactly(160, 170, -180);
          refused(
              comm, () -> pacific.between("lon_pacific", 100, 170), "runs from 160.0 to -170.0");
          refused(comm, pacific.range("lon_pacific", 2, 5)::values, "does not go round the globe");
        });
  }

  @Test
  void componentsTakeAWindowToo() throws IOException {
    read(
        2,
        globe(folder, "classic", ""),
        (comm, in) -> {
          try (Grid grid = Grid.of(LONGITUDES, LATITUDES).open(comm)) {
            IntField pair = grid.field("pair").components(2).ints();
            NetcdfVariable levels = in.variable("v").range("level", 2, 4);
            levels.reversed("lon").readInto(pair);
            pair.owned()
                .forEach(
                    (i, j, k) -> assertThat(pair.get(i, j, k, 1)).isEqualTo(value(11 - i, j, 3)));
            refused(comm, () -> levels.reversed("level").readInto(pair), "cannot be reversed");
          }
        });
  }

  @Test
  void aWindowOutsideTheVariableIsRefusedOnAllRanks() throws IOException {
    read(
        3,
        globe(folder, "classic", ""),
        (comm, in) -> {
          try (Grid grid = Grid.of(4, 6).halo(1).ranks(1, 3).open(comm)) {
            DoubleField u = grid.doubles("u");
            Values.fill(1, u);
            NetcdfVariable v = in.variable("v").at("level", 0).range("lon", 0, 4);
            refused(comm, () -> v.range("lat", 4, 10).readInto(u), "no index 9 in \"lat\"");
            refused(
                comm,
                () -> v.range("lat", 0, 6).withGhosts().readInto(u),
                "no index -1 in \"lat\"");
            refused(comm, () -> v.range("lat", 6, 0), "reversed()");
            refused(comm, () -> v.between("lat", -120, 0), "runs from 80.0 to -80.0");
            refused(comm, () -> v.between("lat", 1, 2), "hold a point");
            refused(comm, () -> v.between("lat", 0, Double.NaN), "NaN");
            refused(
                comm, () -> v.atCoordinate("level", 700), "the nearest is 850.0, at the index 1");
            refused(comm, () -> v.atTime("2000-01-01"), "no dimension of time");
            refused(comm, () -> v.range("lat", 0, 5).readInto(u), "in the window lat=5, lon=4");
            refused(comm, () -> v.at("lon", 0), "chosen already");
            refused(comm, () -> v.range("level", 0, 2), "chosen already");
            refused(comm, () -> v.reversed("lat").between("lat", 0, 40), "chosen already");
            Values.check(1, u);
          }
        });
  }

  @Test
  void aRecordIsChosenByItsTime() throws IOException {
    Path file =
        ncgen(
            folder,
            "classic",
            """
            dimensions: t = UNLIMITED ;
            variables: int t(t) ; t:units = "hours since 2000-02-28 06:00" ; t:calendar = "noleap" ; int v(t) ;
            int time ; time:units = "days since 2000-01-01" ; int once ;
            data: time = 2 ; once = 9 ; t = 0, 6, 18, 42, 42, 8802, 17562 ; v = 1, 2, 3, 4, 5, 6, 7 ;
            """);
    read(
        3,
        file,
        (comm, in) -> {
          NetcdfVariable v = in.variable("v");
          assertThat(v.atTime("2000-02-28T12:00").values()).containsExactly(2);
          assertThat(v.atTime("2000-03-01").values()).containsExactly(3);
          refused(comm, () -> v.atTime("2000-03-02"), "both the indices 3 and 4");
          assertThat(v.atTime("2001-03-02").values()).containsExactly(6);
          refused(comm, () -> v.atTime("2001-03-02T00:01"), "the nearest is 8802.0");
          refused(comm, () -> v.atTime("2000-02-29"), "no date of the calendar noleap");
          refused(comm, () -> v.atTime("2000-02-28T13:00"), "which is 7.0", "the nearest is 6.0");
          assertThat(in.variable("once").atTime("2000-01-03").values()).containsExactly(9);
          refused(
              comm,
              () -> in.variable("once").atTime("2000-01-04"),
              "3.0 days since",
              "nearest is 2.0");
        });
  }

  private static void randomWindow(Communicator comm, NetcdfVariable whole, Random random) {
    int[] sizes = {3 + random.nextInt(12), 1 + random.nextInt(7), 1 + random.nextInt(3)};
    int[] begins = {
      random.nextInt(-15, 15), 1 + random.nextInt(8 - sizes[1]), 1 + random.nextInt(4 - sizes[2])
    };
    boolean[] reversed = {random.nextBoolean(), random.nextBoolean(), random.nextBoolean()};
    boolean ghosts = random.nextBoolean();
    boolean periodic = random.nextBoolean();
    String[] names = {"lon", "lat", "level"};
    NetcdfVariable window = whole.along(Y, "lat").along(Z, "level");
    for (int n = 0; n < names.length; n++) {
      window = window.range(names[n], begins[n], begins[n] + sizes[n]);
      window = reversed[n] ? window.reversed(names[n]) : window;
    }
    GridSpec spec = Grid.of(sizes[0], sizes[1], sizes[2]).halo(Halo.of(2, 1, 1));
    try (Grid grid = (periodic ? spec.periodic(Y) : spec).open(comm)) {
      IntField field =
          (random.nextBoolean() ? grid.field("v") : grid.field("v").axes(Z, X, Y)).ints();
      (ghosts ? window.withGhosts() : window).readInto(field);
      Box read = ghosts ? field.allocated() : field.owned();
      field
          .allocated()
          .forEach(
              (i, j, k) -> {
                int[] cell = {i, periodic ? Math.floorMod(j, sizes[1]) : j, k};
                int[] at =
                    IntStream.range(0, 3)
                        .map(n -> begins[n] + (reversed[n] ? sizes[n] - 1 - cell[n] : cell[n]))
                        .toArray();
                assertThat(field.get(i, j, k))
                    .isEqualTo(
                        read.contains(i, j, k)
                            ? value(Math.floorMod(at[0], LONGITUDES), at[1], at[2])
                            : 0);
              });
    }
  }

  private static int value(int lon, int lat, int level) {
    return 10_000 * level + 100 * lat + lon;
  }

  private static Path ncgen(Path folder, String kind, String cdl) throws IOException {
    Path source = Files.writeString(folder.resolve("in.cdl"), "netcdf in { " + cdl + " }");
    Path file = folder.resolve("in.nc");
    netcdf("ncgen", "-k", kind, "-o", file.toString(), source.toString());
    return file;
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
}
