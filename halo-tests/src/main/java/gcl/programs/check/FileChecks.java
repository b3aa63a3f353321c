package gcl.programs.check;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.error.FileException;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.io.NetcdfReader;
import gcl.io.NetcdfVariable;
import gcl.io.NetcdfWriter;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A field that is written on one decomposition is read on another. The large case spans several
 * blocks of the file, since rank 0 alone writes a small one.
 */
final class FileChecks {
  static final List<Check> ALL =
      List.of(
          check("file.output", FileChecks::output),
          check("file.checkpoint", FileChecks::checkpoint));

  /** NetCDF's default fill value for shorts, which a reader takes for a gap. */
  private static final short SHORT_FILL = -32767;

  private static final String REMEDY =
      "; name a writable folder that all ranks share with --folder=DIR";

  /** One case of a check, which writes a file at the path. */
  private interface FileCase {
    void check(Path path, FieldOracle from, FieldOracle to, CheckRun run);
  }

  private FileChecks() {}

  private static Check check(String name, FileCase body) {
    return new Check(
        name,
        (comm, run) ->
            GlobalChecks.onLargeAndSmall(
                comm,
                run,
                (from, to) -> inNewFolder(comm, run, path -> body.check(path, from, to, run))));
  }

  /** Appends the second record after a restart. */
  private static void output(Path path, FieldOracle from, FieldOracle to, CheckRun run) {
    for (int record = 0; record < 2; record++) {
      try (NetcdfWriter out = NetcdfWriter.to(path).fields(from.field()).resume()) {
        from.fill(record);
        out.append(record + 0.5);
      }
    }
    to.poison();
    try (NetcdfReader in = NetcdfReader.open(to.field().grid().communicator(), path)) {
      run.expect("the times", in.variable("time").values(), new double[] {0.5, 1.5});
      for (int record = 0; record < 2; record++) {
        NetcdfVariable u = in.variable(from.field().name()).at("time", record);
        (to.field().type() == ScalarType.SHORT ? u.missingAs(SHORT_FILL) : u).readInto(to.field());
        to.verify(record, run);
      }
    }
  }

  /** The checkpoint replaces an earlier one. */
  private static void checkpoint(Path path, FieldOracle from, FieldOracle to, CheckRun run) {
    for (int step = 1; step <= 2; step++) {
      from.fill(step);
      Checkpoint.write(path, Metadata.of("step", step), from.field());
    }
    to.poison();
    try (Checkpoint saved = Checkpoint.open(to.field().grid().communicator(), path)) {
      run.expect("the step", saved.metadata().getInt("step"), 2);
      saved.restore(to.field());
    }
    to.verify(2, run);
  }

  /**
   * Gives {@code body} a path in a new folder, which rank 0 makes and removes. A folder that cannot
   * serve is noted as a failure, so the other checks still get their report.
   */
  private static void inNewFolder(Communicator comm, CheckRun run, Consumer<Path> body) {
    String name = comm.broadcast(0, comm.rank() == 0 ? createFolder(run) : "", Codec.STRING);
    if (name.isEmpty()) {
      return;
    }
    Path folder = Path.of(name);
    try {
      boolean shared = Files.isWritable(folder);
      if (!shared) {
        run.fail("it cannot write in " + folder + ", which rank 0 has made" + REMEDY);
      }
      if (comm.all(shared)) {
        body.accept(folder.resolve("field.nc"));
      }
      comm.barrier(); // NFS keeps a folder while any rank has a file open in it
    } catch (FileException | IllegalArgumentException e) {
      run.fail(e.toString()); // a full disk or a corrupted file, for which all ranks throw alike
      comm.barrier();
    } finally {
      if (comm.rank() == 0) {
        removeFolder(folder, run);
      }
    }
  }

  /** Returns an absolute path, as the ranks' working folders may differ, or nothing. */
  private static String createFolder(CheckRun run) {
    Path parent = run.folder().toAbsolutePath();
    try {
      return Files.createTempDirectory(parent, "gcl-check-").toString();
    } catch (IOException e) {
      run.fail("it cannot make a folder in " + parent + " (" + e + ")" + REMEDY);
      return "";
    }
  }

  private static void removeFolder(Path folder, CheckRun run) {
    try {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    } catch (IOException e) {
      run.fail("it cannot remove " + folder + " (" + e + ")");
    }
  }
}
