package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.io.Jobs.failsAlike;
import static gcl.io.Jobs.namesIn;
import static gcl.io.Jobs.onModel;
import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.error.FileException;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.IntField;
import gcl.io.WatchedDisk.Action;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A later run neither destroys nor mislabels the records of an earlier one. */
public class ResumeTest {
  @TempDir Path folder;

  /** Runs the cases that depend on the transport. */
  public static void onAnyRanks(Communicator comm, Path folder) {
    supersede(comm, folder);
    createAgain(comm, folder);
    otherAttributes(comm, folder);
    otherConstants(comm, folder);
  }

  @Test
  void supersededRecordsAreKeptBeside() {
    World.run(3, comm -> supersede(comm, folder));
    assertThat(namesIn(folder)).containsExactly("a.nc", "a.superseded-1.nc", "a.superseded-2.nc");
  }

  @Test
  void createKeepsTheOldFileUnlessTheNewOneEqualsIt() {
    World.run(3, comm -> createAgain(comm, folder));
    assertThat(namesIn(folder)).containsExactly("b", "b.superseded-1");
  }

  @Test
  void otherAttributesAreRefusedWithBothValues() {
    World.run(2, comm -> otherAttributes(comm, folder));
  }

  @Test
  void otherConstantsAndCoordinatesAreRefusedWithBothValues() {
    World.run(4, comm -> otherConstants(comm, folder));
  }

  @Test
  void aStoredOutputGoesOn() throws IOException {
    Path stored = Path.of("src/test/resources/gcl/io/output-cdf5.nc");
    Path path = Files.copy(stored, folder.resolve("out.nc"));
    onModel(
        2,
        model -> {
          try (NetcdfWriter out = NetcdfWriter.to(path).fields(model.fields).resume()) {
            model.append(out, 2);
          }
          assertThat(model.times(path)).containsExactly(0.0, 1.0, 2.0);
        });
  }

  /** Version 1 left the scaling to the solver, and one file must not mix the two ways. */
  @Test
  void aFileWithNoVersionGoesOnUnscaled() throws IOException {
    Path path = folder.resolve("out.nc");
    Path text =
        Files.writeString(
            folder.resolve("out.cdl"),
            """
            netcdf out { dimensions: time = UNLIMITED ; x = 1 ;
            variables: double x(x) ; double d(x) ; d:scale_factor = 10. ;
              double time(time) ; time:axis = "T" ; double h(time, x) ; h:scale_factor = 10. ;
            data: x = 0.5 ; d = 5 ; time = 0 ; h = 5 ; }
            """);
    Jobs.netcdf("ncgen", "-k", "cdf5", "-o", path.toString(), text.toString());
    Jobs.onGrid(
        1,
        Grid.of(1),
        grid -> {
          DoubleField h = grid.field("h").in(new double[] {5}).doubles();
          Metadata scaled = Metadata.of("scale_factor", 10.0);
          try (var out = NetcdfWriter.to(path).constant("d", h, scaled).field(h, scaled).resume()) {
            out.append(1);
          }
        });
    assertThat(Jobs.netcdf("ncdump", path.toString())).containsIgnoringWhitespaces("h = 5, 5 ;");
  }

  /** Version 1 wrote it, with the times 0 and 1. A new file of that description is CDF-2. */
  @Test
  void aStoredOutputKeepsItsFormat() throws IOException {
    Path stored = Path.of("src/test/resources/gcl/io/output-cdf5-floats.nc");
    Path path = Files.copy(stored, folder.resolve("out.nc"));
    Jobs.onGrid(
        2,
        Grid.of(3, 2),
        grid -> {
          NetcdfSpec spec =
              NetcdfWriter.to(path).field(grid.floats("h"), Metadata.of("flag_values", 1, 2));
          refused(
              grid.communicator(),
              spec.metadata(Metadata.of("seed", 8))::resume,
              "seed = 7",
              "seed = 8");
          try (NetcdfWriter out = spec.metadata(Metadata.of("seed", 7)).resume()) {
            out.append(0.5);
          }
        });
    assertThat(Jobs.netcdf("ncdump", path.toString()))
        .containsIgnoringWhitespaces(
            ":seed = 7LL ;", "time = 0, 0.5 ;", "h = 0, 1, 2, 10, 11, 12, 0, 0, 0, 0, 0, 0 ;");
    assertThat(Jobs.netcdf("ncdump", folder.resolve("out.superseded-1.nc").toString()))
        .contains("time = 1 ;");
  }

  @Test
  void nothingIsSupersededIfItsCopyFindsNoRoom() {
    Path path = folder.resolve("out.nc");
    Path full =
        WatchedDisk.watch(
            path,
            change -> {
              if (change.action() == Action.WRITE && change.file().endsWith(".part")) {
                throw new IOException("No space left on device");
              }
            });
    onModel(
        2,
        model -> {
          model.resume(path, 0, 1, 2);
          try (NetcdfWriter out = model.output(full).resume()) {
            failsAlike(
                model.grid.communicator(), FileException.class, () -> out.append(1), "No space");
          }
          assertThat(model.times(path)).containsExactly(0.0, 1.0, 2.0);
        });
    assertThat(namesIn(folder)).containsExactly("out.nc");
  }

  @Test
  void aRankThatFindsItsHostsOwnCopyIsRefused(@TempDir Path otherHost) {
    onModel(1, model -> model.resume(folder.resolve("out.nc"), 0));
    onModel(1, model -> model.resume(otherHost.resolve("out.nc"), 0));
    onModel(1, model -> model.save(folder.resolve("in.nc"), 1));
    onModel(1, model -> model.save(otherHost.resolve("in.nc"), 2));
    onModel(
        2,
        model -> {
          Communicator comm = model.grid.communicator();
          Path seen = comm.rank() == 0 ? folder : WatchedDisk.mountedFrom(folder, otherHost);
          refused(comm, model.output(seen.resolve("out.nc"))::resume, "rank 1", "cannot see it");
          refused(comm, () -> NetcdfReader.open(comm, seen.resolve("in.nc")), "another file");
        });
  }

  @Test
  void aCoordinateFunctionThatThrowsFailsAlikeAndLeavesTheOldFile() {
    Path path = folder.resolve("out.nc");
    double[] table = new double[3];
    onModel(
        3,
        model -> {
          Communicator comm = model.grid.communicator();
          model.resume(path, 0, 1);
          NetcdfSpec spec = model.output(path).coordinate(X, x -> table[(int) x], Metadata.NONE);
          refused(comm, spec::create, "coordinates of x", "Index 3 out of bounds", "accept 3.5");
          refused(comm, spec::resume, "coordinates of x");
          assertThat(model.times(path)).containsExactly(0.0, 1.0);
        });
    assertThat(namesIn(folder)).containsExactly("out.nc");
  }

  private static void supersede(Communicator comm, Path folder) {
    Path path = folder.resolve("a.nc");
    try (var model = new Model(Model.SMALL, comm)) {
      model.resume(path, 0, 1, 2, 3);
      model.resume(path);
      model.resume(path, 4);
      model.resume(path, 2, 2.5);
      assertThat(model.times(path)).containsExactly(0.0, 1.0, 2.0, 2.5);
      assertThat(model.times(folder.resolve("a.superseded-1.nc"))).containsExactly(2.0, 3.0, 4.0);
      model.resume(path, -1);
      assertThat(model.times(path)).containsExactly(-1.0);
      assertThat(model.times(folder.resolve("a.superseded-2.nc")))
          .containsExactly(0.0, 1.0, 2.0, 2.5);
    }
  }

  private static void createAgain(Communicator comm, Path folder) {
    Path path = folder.resolve("b");
    try (var model = new Model(Model.SMALL, comm)) {
      model.resume(path, 0, 1);
      model.output(path).create().close();
      try (NetcdfWriter out = model.output(path).create()) {
        model.append(out, 0.5);
      }
      assertThat(model.times(path)).containsExactly(0.5);
      assertThat(model.times(folder.resolve("b.superseded-1"))).containsExactly(0.0, 1.0);
    }
  }

  private static void otherAttributes(Communicator comm, Path folder) {
    try (Grid grid = Grid.of(7, 5).open(comm)) {
      DoubleField h = grid.doubles("h");
      Metadata metres = Metadata.of("units", "m");
      NetcdfSpec bare =
          NetcdfWriter.to(folder.resolve("c.nc"))
              .time(Metadata.of("units", "s"))
              .metadata(Metadata.of("viscosity", 100.0))
              .metadata(Metadata.of("history", "job 1"));
      NetcdfSpec spec = bare.field(h, metres);
      try (NetcdfWriter out = spec.create()) {
        out.append(3600);
      }
      refused(
          comm,
          spec.time(Metadata.of("units", "hours"))::resume,
          "it has time:units = \"s\" but this run writes time:units = \"hours\"");
      refused(
          comm,
          bare.field(h, Metadata.of("units", "cm"))::resume,
          "it has h:units = \"m\" but this run writes h:units = \"cm\"");
      refused(comm, bare.fields(h)::resume, "h:units = \"m\" but this run writes no h:units");
      refused(comm, spec.coordinate(X, x -> x, metres)::resume, "no x:units", "x:units = \"m\"");
      refused(comm, spec.metadata(Metadata.of("viscosity", 50.0))::resume, "= 100.0", "= 50.0");
      try (NetcdfWriter out = spec.metadata(Metadata.of("history", "job 2")).resume()) {
        assertThat(out.records()).isEqualTo(1);
      }
    }
  }

  private static void otherConstants(Communicator comm, Path folder) {
    try (Grid grid = Grid.of(7, 5).ranks(2, 2).open(comm)) {
      DoubleField depth = grid.doubles("depth");
      IntField bounds = grid.field("bounds").axes(X).components(2).ints();
      depth.owned().forEach((i, j, _) -> depth.set(i, j, 10 * j + i));
      NetcdfSpec spec =
          NetcdfWriter.to(folder.resolve("d.nc"))
              .constant(depth, Metadata.NONE)
              .constant(bounds, Metadata.NONE)
              .fields(grid.doubles("h"));
      spec.create().close();
      spec.resume().close();
      refused(
          comm,
          spec.coordinate(X, x -> Math.min(x, 4), Metadata.NONE)::resume,
          "x[4] = 4.5 but this run writes x[4] = 4.0");
      if (depth.owned().contains(6, 3, 0)) {
        depth.set(6, 3, -1);
      }
      refused(
          comm, spec::resume, "depth[y=3, x=6] = 36.0 but this run writes depth[y=3, x=6] = -1.0");
      if (depth.owned().contains(6, 3, 0)) {
        depth.set(6, 3, 36);
      }
      if (bounds.owned().contains(1, 0, 0)) {
        bounds.set(1, 0, 0, 1, 9);
      }
      refused(comm, spec::resume, "bounds[x=1, component=1] = 0 but", "= 9");
    }
  }
}
