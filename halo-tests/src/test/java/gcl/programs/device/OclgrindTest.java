package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Z;
import static gcl.memory.ScalarType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.global.Global;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.IntField;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.stencil.Stencil;
import org.jocl.CL;
import org.jocl.cl_mem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels and calls under oclgrind, where any report fails the test. */
@Tag("long")
class OclgrindTest {
  @ParameterizedTest
  @ValueSource(strings = {"random", "walls", "reverse"})
  @Tag("slow")
  void anExchangeDrawsNoReport(String check) {
    assertChecksPass("sync." + check, Backend.FULL ? 8 : 2);
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"sync.adjoint,4", "sync.mesh,4", "sync.kernel,1", "mpi.walls,4"})
  void theOtherExchangesDrawNoReport(String check, int cases) {
    assertChecksPass(check, cases);
  }

  @Test
  void stencilsAndReductionsDrawNoReport() {
    String command =
        "run -n 1 --mode=sync --class-path=halo-tests/target/test-classes "
            + Solver.class.getName();
    // Oclgrind's optimiser and inliner would turn reduce.cl into instructions that it cannot run.
    Gcl process =
        Gcl.with(command.split(" "))
            .env("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline=unused");
    assertThat(unreported(process))
        .isEqualToIgnoringNewLines(
            105.0 * (12 + 18 + 22 + 25) + " " + 105.0 * (12 + 36 + 66 + 100) + " 12.0");
  }

  @Test
  void aRaceAStrayAccessAndAWrongCallAreReported() {
    String command = "run -n 1 --class-path=halo-tests/target/test-classes ";
    assertThatThrownBy(() -> unreported(command + Mistakes.class.getName()))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("data race", "Invalid write", "CL_INVALID_VALUE");
  }

  private static void assertChecksPass(String check, int cases) {
    Gcl.assumeInstalled("mpirun");
    String flags = "--only=device.%s --cases=%d".formatted(check, cases);
    assertThat(unreported("check -n 2 --transport=mpi " + flags))
        .contains("opencl on Oclgrind Simulator,", "ok     device." + check);
  }

  /** Runs {@code gcl}, which must succeed with no report, and returns its output. */
  private static String unreported(String command) {
    return unreported(Gcl.with(command.split(" ")));
  }

  private static String unreported(Gcl process) {
    Outcome outcome = Backend.underOclgrind(process).brief().run();
    assertThat(outcome.status()).as("the status after %s", outcome).isZero();
    assertThat(outcome.err()).isEmpty();
    return outcome.out();
  }

  /** A program with three mistakes, none of which makes it fail. Its race is within one group. */
  public static final class Mistakes {
    private static final String SOURCE =
        """
        kernel void wrong(int x0, int x1, int y0, int y1, int z0, int z1, global double *u) {
          int i = x0 + get_global_id(0), j = y0 + get_global_id(1);
          if (i < x1 && j < y1) u[0] += 1;
          if (i == x0 && j == y0) u[1000] = 1;
        }""";

    private Mistakes() {}

    public static void main(String[] args) {
      World.run(
          comm -> {
            try (Device device = Device.open(comm);
                Grid grid = Grid.of(2).open(comm)) {
              DeviceField u = grid.field("u").on(device, DOUBLE);
              device.load(SOURCE, "wrong").launch(u.owned(), u);
              device.finish();
              CL.clGetMemObjectInfo(u.handle(cl_mem.class), /* no parameter */ 0, 0, null, null);
            }
          });
    }
  }

  /** A program with a table, a sweep, a division that may fail, and each kernel of reductions. */
  public static final class Solver {
    private Solver() {}

    public static void main(String[] args) {
      World.run(
          comm -> {
            try (Grid grid = Grid.of(35, 3, 4).periodic(X).halo(1).accelerated().open(comm)) {
              DoubleField u = grid.doubles("u");
              IntField n = grid.field("n").ints();
              int[] table = {1, 2, 3, 4};
              Stencil.of((i, j, k) -> n.set(i, j, k, table[k])).run();
              Stencil.up(Z)
                  .of(
                      (i, j, k) -> {
                        int share = 12 / n.get(i + 1, j, k);
                        u.set(i, j, k, share + (k == 0 ? 0 : u.get(i, j, k - 1)));
                      })
                  .run();
              System.out.println(
                  Global.sum(u)
                      + " "
                      + Global.dot(u, n)
                      + " "
                      + Stencil.min((i, j, k) -> u.get(i, j, k)).run());
            }
          });
    }
  }
}
