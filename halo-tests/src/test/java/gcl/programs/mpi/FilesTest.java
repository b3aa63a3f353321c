package gcl.programs.mpi;

import static gcl.io.Jobs.failsAlike;
import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.error.FileException;
import gcl.geometry.Axis;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.io.Checkpoint;
import gcl.io.ConventionsTest;
import gcl.io.DestinationTest;
import gcl.io.Jobs;
import gcl.io.Metadata;
import gcl.io.Model;
import gcl.io.NetcdfReader;
import gcl.io.NetcdfWriter;
import gcl.io.OutputFormsTest;
import gcl.io.ResumeTest;
import gcl.io.Values;
import gcl.io.WriteBehindTest;
import gcl.io.WriteRangesTest;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tests of files that need processes of their own. */
class FilesTest {
  private static final GridSpec GRID = Grid.of(101, 67, 23).halo(1);

  @TempDir Path folder;

  @Test
  void fourRanksWriteAndThreeReadOnEitherTransport() throws IOException {
    Path threads = folder.resolve("threads.nc");
    World.run(4, comm -> write(comm, threads));
    byte[] bytes = Files.readAllBytes(threads);
    Files.write(folder.resolve("cut.nc"), Arrays.copyOf(bytes, bytes.length - 1));
    bytes[bytes.length - 1]++;
    Files.write(folder.resolve("flipped.nc"), bytes);
    for (Mpi mpi : Mpi.OPEN_MPI.orAll()) {
      Path path = folder.resolve(mpi + ".nc");
      passes(mpi.launch(4, FilesTest.class.getName(), "write", path.toString()));
      assertThat(Files.mismatch(path, threads)).isEqualTo(-1);
      passes(mpi.launch(3, FilesTest.class.getName(), "read", path.toString()));
      World.run(3, comm -> read(comm, path));
    }
  }

  @Test
  @Tag("slow")
  void nothingIsDestroyedOrMislabelledOnMpi() throws IOException {
    for (Mpi mpi : Mpi.OPEN_MPI.orAll()) {
      Path own = Files.createDirectory(folder.resolve(mpi.toString()));
      passes(mpi.launch(4, FilesTest.class.getName(), "keep", own.toString()));
    }
  }

  @Test
  void aFullDiskFailsAlikeAndSpoilsNothing() {
    Namespaces.assumeAllowed();
    String script = "mount -t tmpfs -o size=4m tmpfs \"$0\" && exec \"$@\"";
    passes(
        Namespaces.inOwn(
            List.of("sh", "-c", script, folder.toString()),
            Jobs.java(FilesTest.class, "fill", folder.resolve("state.nc").toString())));
  }

  public static void main(String[] args) {
    Path path = Path.of(args[1]);
    switch (args[0]) {
      case "write" -> World.run(4, comm -> write(comm, path));
      case "read" -> World.run(3, comm -> read(comm, path));
      case "keep" -> World.run(4, comm -> keep(comm, path));
      default -> World.run(3, comm -> fill(comm, path));
    }
    System.out.println("passed");
  }

  private static void keep(Communicator comm, Path folder) {
    ResumeTest.onAnyRanks(comm, folder);
    DestinationTest.onAnyRanks(comm, folder);
    ConventionsTest.onAnyRanks(comm, folder);
    WriteRangesTest.onPencils(comm, folder);
    OutputFormsTest.onAnyRanks(comm, folder);
    WriteBehindTest.onFourRanks(comm, folder);
    WriteBehindTest.failOnFourRanks(comm, folder);
  }

  private static void write(Communicator comm, Path path) {
    try (var model = new Model(GRID.ranks(2, 1, 2), comm)) {
      refused(comm, () -> model.save(path.resolveSibling("no/a.nc"), 9), "does not exist");
      model.save(path, 9);
    }
  }

  private static void read(Communicator comm, Path path) {
    try (var model = new Model(GRID, comm)) {
      refused(comm, () -> model.load(path.resolveSibling("cut.nc")), "truncated");
      refused(comm, () -> model.load(path.resolveSibling("flipped.nc")), "corrupted");
      assertThat(model.load(path)).isEqualTo(9);
    }
  }

  /** The disk has room for the model's 2.3 MB once, and for one record of 1.2 MB beside it. */
  private static void fill(Communicator comm, Path path) {
    Path output = path.resolveSibling("out.nc");
    try (var model = new Model(GRID.ranks(3, 1, 1), comm);
        Grid grid = GRID.open(comm)) {
      model.save(path, 1);
      failsAlike(comm, FileException.class, () -> model.save(path, 2), "No space left on device");
      assertThat(model.load(path)).isEqualTo(1);
      assertThat(Jobs.namesIn(path.getParent())).containsExactly("state.nc");
      DoubleField u = grid.doubles("u");
      try (NetcdfWriter out = NetcdfWriter.to(output).fields(u).create()) {
        Values.fill(1, u);
        out.append(1);
        Values.fill(2, u);
        failsAlike(comm, FileException.class, () -> out.append(2), "No space left on device");
        expectLast(u, output, 1);
        Checkpoint.write(path, Metadata.NONE, grid.field("room").axes(Axis.Z).bytes());
        out.append(2);
        expectLast(u, output, 2);
      }
    }
  }

  private static void expectLast(DoubleField u, Path output, int records) {
    try (NetcdfReader in = NetcdfReader.open(u.grid().communicator(), output);
        DoubleField read = u.grid().doubles("read")) {
      assertThat(in.records()).isEqualTo(records);
      Values.poison(read);
      in.variable("u").at("time", records - 1).readInto(read);
      Values.check(records, read);
    }
  }

  private static void passes(Gcl job) {
    Outcome outcome = job.env("LC_MESSAGES", "C").run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out()).contains("passed");
  }
}
