package gcl.programs.bench.files;

import gcl.comm.Codec;
import gcl.geometry.Axis;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.io.NetcdfReader;
import gcl.launch.flags.Flag;
import gcl.launch.start.ShellCommand;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code gcl bench netcdf4}. */
public final class Netcdf4Command extends FileBenchmark {
  private static final Flag PYTHON =
      Flag.of("python", "PROGRAM", "a Python that has netCDF4").withDefault("python3");

  /** Writes a smooth field with noise, deflated in the chunks that NetCDF chooses. */
  private static final String WRITE =
      """
      import sys, netCDF4, numpy as np
      x = np.linspace(0, 6, int(sys.argv[2]))
      values = 280 + 10 * np.sin(x)[:, None, None] * np.cos(x)[:, None] * np.sin(2 * x)
      values += np.random.default_rng(1).normal(0, 0.1, values.shape)
      with netCDF4.Dataset(sys.argv[1], "w") as file:
          for name in "zyx":
              file.createDimension(name, len(x))
          for name, type in ("float", "f4"), ("double", "f8"):
              file.createVariable(name, type, tuple("zyx"), zlib=True)[:] = values
      """;

  /** Prints the seconds of opening the file and reading a variable, without those of starting. */
  private static final String READ =
      """
      import sys, time, netCDF4
      start = time.perf_counter()
      with netCDF4.Dataset(sys.argv[1]) as file:
          file[sys.argv[2]][:]
      print(time.perf_counter() - start)
      """;

  /** Creates the command. */
  public Netcdf4Command() {
    super(
        "bench netcdf4",
        "times reading a compressed variable beside netCDF4-python on one core",
        new Labels("ms to read a deflated variable", "of type ", "Python", "types", "ms", "python"),
        PYTHON);
  }

  @Override
  void measure(Run run) {
    Path path = run.folder().resolve("deflated.nc");
    python(run, WRITE, path, Integer.toString(run.cells()));
    try (Grid grid = run.cube(Axis.Z).open(run.comm())) {
      for (ScalarType type : List.of(ScalarType.FLOAT, ScalarType.DOUBLE)) {
        GridField field = grid.field(type.toString()).of(type);
        run.compare(
            field.name(),
            () -> 1e3 * run.seconds(() -> read(path, field)),
            () -> 1e3 * Double.parseDouble(python(run, READ, path, field.name())));
      }
    }
  }

  private static void read(Path path, GridField field) {
    try (NetcdfReader in = NetcdfReader.open(field.grid().communicator(), path)) {
      in.variable(field.name()).readInto(field);
    }
  }

  /** Has rank 0 run a script, and returns the last line that it prints on all ranks. */
  private static String python(Run run, String script, Path path, String argument) {
    String program = run.arguments().text(PYTHON).orElse("python3");
    String last = "";
    if (run.comm().rank() == 0) {
      Path output = run.folder().resolve("printed");
      var command =
          new ShellCommand(Map.of(), List.of(program, "-c", script, path.toString(), argument));
      try {
        int code = command.runInto(output, Optional.empty()).orElseThrow();
        last = Files.readAllLines(output).stream().reduce("", (_, line) -> line);
        if (code != 0) {
          throw new IOException(last);
        }
      } catch (IOException | UncheckedIOException e) {
        throw new IllegalArgumentException(
            "%s has failed (%s); name a Python that has netCDF4 with %s"
                .formatted(program, e.getMessage(), PYTHON),
            e);
      }
    }
    return run.comm().broadcast(0, last, Codec.STRING);
  }
}
