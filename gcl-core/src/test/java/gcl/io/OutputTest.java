package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.io.Jobs.failsAlike;
import static gcl.io.Jobs.netcdf;
import static gcl.io.Jobs.onGrid;
import static gcl.io.Jobs.onModel;
import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.Processes;
import gcl.comm.Communicator;
import gcl.grid.ByteField;
import gcl.grid.DoubleField;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.grid.IntField;
import gcl.grid.LongField;
import gcl.grid.ShortField;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.Format;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputTest {
  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void name() {
    path = folder.resolve("out.nc");
  }

  @Test
  void ncdumpPrintsWhatWasWritten() {
    onGrid(4, Grid.of(3, 2).halo(1).ranks(2, 2), this::writeEveryType);
    assertThat(netcdf("ncdump", "-k", path.toString())).isEqualTo("cdf5\n");
    assertThat(netcdf("ncdump", path.toString()))
        .isEqualToIgnoringWhitespace(
            """
            netcdf out {
            dimensions:
              time = UNLIMITED ; // (2 currently)
              y = 2 ; x = 3 ; x_face = 4 ; component = 2 ;
            variables:
              double y(y) ; y:axis = "y" ; y:cartesian_axis = "Y" ;
              double x(x) ; x:units = "m" ; x:axis = "x" ; x:cartesian_axis = "X" ;
              double x_face(x_face) ; x_face:units = "m" ; x_face:axis = "x" ; x_face:cartesian_axis = "X" ;
              byte mask(y, x) ; mask:_FillValue = 12b ;
              int64 ids(x) ;
              double time(time) ; time:units = "s" ; time:axis = "T" ;
              double h(time, y, x) ; h:valid_range = 0., 99. ;
              float u(time, y, x_face) ;
              short n(time, x) ;
              int pair(time, x, component) ;
            // global attributes:
              :gcl_output_version = 1 ; :title = "a test" ; :seed = 5000000000LL ; :Conventions = "CF-1.8" ;
            data:
              y = 0.5, 1.5 ;
              x = 50, 150, 250 ;
              x_face = 0, 100, 200, 300 ;
              mask = 0, 1, 2, 10, 11, _ ;
              ids = 0, 10000000000, 20000000000 ;
              time = 0, 2.5 ;
              h = 0.25, 1.25, 2.25, 10.25, 11.25, 12.25, 1.25, 2.25, 3.25, 11.25, 12.25, 13.25 ;
              u = 0, -1, -2, -3, 10, 9, 8, 7, 0, -1, -2, -3, 10, 9, 8, 7 ;
              n = 0, -300, -600, 0, -300, -600 ;
              pair = 0, 0, 0, 70000, 0, 140000, 0, 0, 0, 70000, 0, 140000 ;
            }
            """);
  }

  @Test
  void outputIsCdf2WhichScipyAndXarrayRead() {
    onGrid(
        3,
        Grid.of(3, 2),
        grid -> write(grid.floats("h"), Metadata.of("seed", -7, Integer.MAX_VALUE)));
    assertThat(netcdf("ncdump", "-k", path.toString())).isEqualTo("64-bit offset\n");
    Path copy = folder.resolve("copy.nc");
    netcdf("nccopy", path.toString(), copy.toString());
    assertThat(copy).hasSameBinaryContentAs(path);
    String script =
        """
        import sys, xarray
        for engine in "scipy", "netcdf4":
            with xarray.open_dataset(sys.argv[1], engine=engine) as file:
                print(file.h.dims, file.h.values.tolist(), file.time.values.tolist(), file.seed.tolist())
        """;
    String line =
        "('time', 'y', 'x') [[[0.0, 1.0, 2.0], [10.0, 11.0, 12.0]]] [0.5] [-7, 2147483647]\n";
    assertThat(Processes.runPython("-c", script, path.toString()).out()).isEqualTo(line + line);
  }

  @Test
  void anIntegerThatNeeds64BitsMakesItCdf5() {
    onGrid(1, Grid.of(3, 2), grid -> write(grid.floats("h"), Metadata.of("seed", 1L << 31)));
    assertThat(netcdf("ncdump", "-k", path.toString())).isEqualTo("cdf5\n");
    assertThat(netcdf("ncdump", "-h", path.toString())).contains(":seed = 2147483648LL ;");
  }

  @Test
  void soDoesARecordOf4GibInOneVariable() {
    for (long values : new long[] {(1L << 30) - 1, 1L << 30}) {
      var floats =
          new Variable(
              "h",
              ValueType.FLOAT,
              List.of(new Dimension("time", 0), new Dimension("x", values)),
              List.of());
      assertThat(Format.fitsCdf2(List.of(), List.of(floats))).isEqualTo(values < 1L << 30);
    }
  }

  private void write(FloatField field, Metadata attributes) {
    field.owned().forEach((i, j, k) -> field.set(i, j, k, 10 * j + i));
    try (NetcdfWriter out = NetcdfWriter.to(path).metadata(attributes).fields(field).create()) {
      out.append(0.5);
    }
  }

  @Test
  void netcdfsOwnCopyHasOurBytes() {
    Path copy = folder.resolve("copy.nc");
    onGrid(2, Grid.of(4, 3), this::writeEveryType); // needs no padding, which nccopy leaves unset
    netcdf("nccopy", path.toString(), copy.toString());
    assertThat(copy).hasSameBinaryContentAs(path);
  }

  @Test
  void ncdumpReadsACheckpoint() {
    onModel(3, model -> model.save(path, 40));
    assertThat(netcdf("ncdump", path.toString()))
        .contains(":gcl_checkpoint_version = 1 ;", ":step = 40LL ;", "double θ(z, y, x) ;");
  }

  @Test
  void aResumedFileEqualsTheUnbrokenOne() {
    Path unbroken = folder.resolve("unbroken.nc");
    onModel(1, model -> run(model, unbroken, 0, 6));
    onModel(4, model -> run(model, path, 0, 5));
    onModel(2, model -> run(model, path, 2, 3));
    onModel(3, model -> run(model, path, 3, 6));
    assertThat(path).hasSameBinaryContentAs(unbroken);
  }

  @Test
  void aReaderSeesOnlyWholeRecords() {
    onModel(1, model -> run(model, path, 0, 1));
    var writer = CompletableFuture.runAsync(() -> onModel(2, model -> run(model, path, 1, 40)));
    do {
      onModel(1, model -> assertThat(checkLastRecord(model, path)).isPositive());
    } while (!writer.isDone());
    writer.join();
  }

  @Test
  void slipsAreRefusedAlike() {
    onGrid(
        3,
        Grid.of(7, 5),
        grid -> {
          Communicator comm = grid.communicator();
          DoubleField h = grid.doubles("h");
          NetcdfSpec spec = NetcdfWriter.to(path).fields(h);
          NetcdfWriter out = spec.create();
          out.append(1);
          refused(comm, () -> out.append(1), "1.0 cannot follow 1.0");
          refused(comm, () -> out.append(Double.NaN), "finite");
          refused(comm, () -> out.append(2 + comm.rank()), "ranks disagree");
          refused(comm, () -> out.append(2, h, h), "[h]", "2 were given");
          refused(comm, () -> out.append(2, grid.floats("f")), "but the field is float f");
          out.append(2, grid.doubles("swapped"));
          out.close();
          failsAlike(comm, IllegalStateException.class, () -> out.append(3), "closed");
          refused(comm, spec.fields(grid.doubles("x"))::create, "two variables", "\"x\"");
          refused(comm, spec.fields(grid.doubles("u"))::resume, "but this run writes", "create()");
          refused(comm, spec.coordinate(X, x -> -x, Metadata.NONE)::resume, "other coordinates");
          Metadata fill = Metadata.of("_FillValue", 300);
          refused(comm, spec.field(grid.field("b").bytes(), fill)::create, "cannot hold 300");
          refused(comm, NetcdfWriter.to(path.resolve("a")).fields(h)::create, "does not exist");
          try (Grid other = Grid.of(3, 5).open(comm);
              NetcdfWriter again = spec.resume()) {
            refused(comm, spec.fields(other.doubles("c"))::create, "another size");
            assertThat(again.records()).isEqualTo(2);
          }
        });
  }

  /** Writes the records of these steps, each at the time of its number. */
  static void run(Model model, Path path, int from, int to) {
    try (NetcdfWriter out = NetcdfWriter.to(path).fields(model.fields).resume()) {
      for (int step = from; step < to; step++) {
        Values.fill(step, model.fields);
        out.append(step);
        assertThat(out.records()).isEqualTo(step + 1);
      }
    }
  }

  /** Checks the times and the last record of such a file, and returns the number of records. */
  static int checkLastRecord(Model model, Path path) {
    try (NetcdfReader in = NetcdfReader.open(model.grid.communicator(), path)) {
      int last = (int) in.records() - 1;
      assertThat(in.variable("time").values())
          .containsExactly(IntStream.rangeClosed(0, last).asDoubleStream().toArray());
      Values.poison(model.fields);
      for (var field : model.fields) {
        in.variable(field.name()).at("time", last).readInto(field);
      }
      Values.check(last, model.fields);
      return last + 1;
    }
  }

  private void writeEveryType(Grid grid) {
    DoubleField h = grid.doubles("h");
    FloatField u = grid.field("u").staggered(X).floats();
    ByteField mask = grid.field("mask").bytes();
    LongField ids = grid.field("ids").axes(X).longs();
    ShortField n = grid.field("n").axes(X).shorts();
    IntField pair = grid.field("pair").axes(X).components(2).ints();
    u.owned().forEach((i, j, k) -> u.set(i, j, k, 10 * j - i));
    mask.owned().forEach((i, j, k) -> mask.set(i, j, k, (byte) (10 * j + i)));
    ids.owned().forEach((i, j, k) -> ids.set(i, j, k, i * 10_000_000_000L));
    n.owned().forEach((i, j, k) -> n.set(i, j, k, (short) (-300 * i)));
    pair.owned().forEach((i, j, k) -> pair.set(i, j, k, 1, 70_000 * i));
    try (NetcdfWriter out =
        NetcdfWriter.to(path)
            .metadata(Metadata.of("title", "a test").with("seed", 5_000_000_000L))
            .time(Metadata.of("units", "s"))
            .coordinate(X, cells -> cells * 100, Metadata.of("units", "m"))
            .field(h, Metadata.of("valid_range", 0, 99))
            .constant(mask, Metadata.of("_FillValue", 12))
            .constant(ids, Metadata.NONE)
            .fields(u, n, pair)
            .create()) {
      for (int step = 0; step < 2; step++) {
        double level = step + 0.25;
        h.owned().forEach((i, j, k) -> h.set(i, j, k, level + 10 * j + i));
        out.append(2.5 * step);
      }
    }
  }
}
