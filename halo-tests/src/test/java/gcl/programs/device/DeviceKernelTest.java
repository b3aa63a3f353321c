package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.fail;

import gcl.geometry.Box;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DeviceKernel;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A user's own kernels, loaded and launched by the library. */
@Tag("long")
class DeviceKernelTest {
  @TempDir Path folder;

  private static Path file(Backend backend) {
    return Gcl.ROOT
        .resolve("halo-tests/src/main/resources/gcl/programs/check")
        .resolve(backend == Backend.OPENCL ? "add.cl" : "add.ptx");
  }

  /** Launches over a box of a field of zeros, and compares all of its cells. */
  private static void assertCovers(Device device, DeviceKernel add, FieldSpec spec, Box box) {
    try (DeviceField u = spec.on(device, ScalarType.DOUBLE);
        DoubleField host = spec.doubles()) {
      add.launch(box, u, u.layout(), 1000, 1L << 33, 0.5, 0.25f);
      u.download(host);
      host.allocated()
          .forEach(
              (i, j, k) -> {
                double expected = box.contains(i, j, k) ? i + 1000 * j + 0x1p33 * k + 0.75 : 0;
                if (host.get(i, j, k) != expected) {
                  fail(
                      "over %s, (%d, %d, %d) is %s and not %s",
                      box, i, j, k, host.get(i, j, k), expected);
                }
              });
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachCellOfABoxGetsOneLaneInAnyLayout(Backend backend) throws IOException {
    String source = Files.readString(file(backend));
    backend.run(
        2,
        Map.of(),
        (comm, device) -> {
          DeviceKernel add = device.load(source, "add");
          try (Grid grid = Grid.of(131, 7, 5).halo(1).ranks(1, 1, 2).open(comm)) {
            Box all = grid.owned().grow(grid.halo());
            for (FieldSpec spec :
                new FieldSpec[] {grid.field("u"), grid.field("u").axes(Z, X, Y)}) {
              for (Box box :
                  new Box[] {all, all.with(X, 3, 8), all.with(Y, 2, 3), all.with(X, 5, 5)}) {
                assertCovers(device, add, spec, box);
              }
            }
          }
        });
  }

  @Test
  void aBoxMayBeDeeperThanOneLaunchOfCuda() throws IOException {
    String source = Files.readString(file(Backend.CUDA));
    Backend.CUDA.run(
        1,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = Grid.of(1, 1, 65_539).open(comm)) {
            assertCovers(device, device.load(source, "add"), grid.field("u"), grid.owned());
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void whatDoesNotFitIsRefused(Backend backend) throws IOException {
    String boxless =
        backend == Backend.OPENCL
            ? "kernel void boxless(long count) {}"
            : ".version 7.0\n.visible .entry boxless(\n.param .u64 count\n)\n{\nret;\n}\n";
    String source = Files.readString(file(backend));
    backend.run(
        1,
        Map.of(),
        (comm, device) -> {
          assertThatIllegalArgumentException()
              .isThrownBy(() -> device.load("no kernel", "add"))
              .withMessageContaining(
                  backend == Backend.OPENCL ? "Its log" : "Its log: the stand-in");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> device.load(source, "ad"))
              .withMessageContaining("no kernel \"ad\"");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> device.load(boxless, "boxless"))
              .withMessageContaining("takes no box");
          assertThat(device).asString().endsWith(", device 0");
          DeviceKernel add = device.load(source, "add");
          try (Grid grid = Grid.of(7, 5, 3).open(comm)) {
            DeviceField u = grid.field("u").on(device, ScalarType.DOUBLE);
            Box box = grid.owned();
            Layout layout = u.layout();
            assertThatIllegalArgumentException()
                .isThrownBy(() -> add.launch(box, u, layout))
                .withMessageContainingAll("9 parameters", "got 5");
            assertThatIllegalArgumentException()
                .isThrownBy(() -> add.launch(box, u, layout, 1, 1L, 1L, 1f))
                .withMessageContainingAll("long", "offset");
            assertThatIllegalArgumentException()
                .isThrownBy(() -> add.launch(box, grid.doubles("host"), layout, 1, 1L, 1.0, 1f))
                .withMessageContaining("\"host\"");
            if (backend == Backend.OPENCL) {
              DeviceField floats = grid.field("floats").on(device, ScalarType.FLOAT);
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> add.launch(box, floats, layout, 1, 1L, 1.0, 1f))
                  .withMessageContainingAll("floats", "double* u");
              DeviceKernel ofBytes =
                  device.load(
                      "kernel void clear(int x0, int x1, int y0, int y1, int z0, int z1, global uchar *u) {}",
                      "clear");
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> ofBytes.launch(box, u))
                  .withMessageContainingAll("doubles", "uchar* u");
            }
            u.close();
            assertThatIllegalStateException()
                .isThrownBy(() -> add.launch(box, u, layout, 1, 1L, 1.0, 1f))
                .withMessageContaining("closed");
          }
          device.close();
          assertThatIllegalStateException()
              .isThrownBy(() -> device.load(source, "add"))
              .withMessageContaining("closed");
        });
  }

  /** The other tests rely on these faults being found. One fails all later calls of its process. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "f64 [%rd0],|f64 [%rd0+8],|touched memory that is not open to it",
        "%rd0, 8,|%rd0, 4,|misaligned",
        "add.rn.f64|add.f64|a real operation needs .rn"
      })
  void theStandInFindsAFaultInPtx(String right, String wrong, String complaint) throws IOException {
    Path ptx =
        Files.writeString(
            folder.resolve("wrong.ptx"),
            Files.readString(file(Backend.CUDA)).replace(right, wrong));
    Path program =
        Files.writeString(
            folder.resolve("Wrong.java"),
            """
        import module gcl.core;
        void main(String[] args) throws IOException {
          String source = Files.readString(Path.of(args[0]));
          World.run(comm -> {
            try (Device gpu = Device.open(comm); Grid grid = Grid.of(7, 5, 3).open(comm)) {
              DeviceField u = grid.field("u").on(gpu, ScalarType.DOUBLE);
              gpu.load(source, "add").launch(grid.owned(), u, u.layout(), 1, 1L, 1.0, 1f);
              gpu.finish();
            }
          });
        }
        """);
    Outcome outcome =
        Backend.CUDA.offerTo(Gcl.with("run", "-n", "1", program + "", ptx + "")).run();
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains(complaint);
  }
}
