package gcl.programs.device;

import static gcl.memory.ScalarType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.World;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DeviceMode;
import gcl.grid.Grid;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.mpi.Mpi;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** CUDA with no native library of JCuda's, as on aarch64. */
@Tag("long")
class WithoutJcudaNativesTest {
  /** Threads use peer access, and processes IPC. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theDriverIsCalledDirectly(boolean processes) {
    List<String> path =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.matches(".*(jcuda-natives|gcl-ompi).*"))
            .toList();
    List<String> words = new ArrayList<>();
    if (processes) {
      Gcl.assumeInstalled("mpirun.openmpi");
      words.addAll(List.of("mpirun.openmpi", "-n", "2"));
    }
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED"));
    words.addAll(List.of("-cp", String.join(File.pathSeparator, path), Job.class.getName()));
    Gcl job = Mpi.OPEN_MPI.prepare(Gcl.process(words.toArray(String[]::new)));
    Outcome outcome = Backend.CUDA.offerTo(job).run();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out())
        .contains("CUDA stand-in 1", "gpu mode on cuda, 1 launch a step; device memory");
  }

  static final class Job {
    private Job() {}

    public static void main(String[] args) {
      assertThat(Job.class.getResource("/lib/libJCudaDriver-12.6.0-linux-x86_64.so")).isNull();
      World.run(
          2,
          comm -> {
            try (Device opened = Device.open(comm, "cuda");
                Device device = Device.attach(comm, opened.handle(CUstream.class));
                Grid grid = DeviceFieldTest.open(comm)) {
              DeviceField u = grid.field("u").on(device, DOUBLE);
              u.copyFrom(grid.field("v").on(device, DOUBLE));
              grid.field("w").on(device, DOUBLE, u.handle(CUdeviceptr.class)).close();
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> device.load("no kernel", "none"))
                  .withMessageContaining("Its log: the stand-in");
              for (DeviceMode mode : DeviceMode.values()) {
                device.use(mode);
                try (var solver = new Advection(comm, device, 5)) {
                  solver.repeat(26, () -> solver.step(true, 1));
                  solver.verify();
                  System.out.println(device.name() + ": " + solver.halo.describe());
                }
              }
            }
          });
    }
  }
}
