package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.RankProgram;
import gcl.grid.Device;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The two APIs that tests run on: PoCL's CPU and the stand-in's two devices, or with {@code
 * -Dtests.gpu} the host's GPU.
 */
public enum Backend {
  OPENCL("opencl"),
  CUDA("cuda");

  static final boolean FULL = Boolean.getBoolean("tests.full");
  private static final boolean ON_GPU = Boolean.getBoolean("tests.gpu");
  private static final Path LIBRARIES = Gcl.ROOT.resolve("halo-tests/target/stand-in");
  private static final Path OCLGRIND = Path.of("/usr/lib/oclgrind/liboclgrind-rt-icd.so");
  private static boolean built;

  final String api;

  Backend(String api) {
    this.api = api;
  }

  /** Makes the device available to this JVM, or skips the test. */
  @SuppressWarnings("restricted")
  public synchronized void require() {
    if (ON_GPU) {
      assertThat(Device.list(api).getFirst()).doesNotEndWith("(a CPU)");
    } else if (this == OPENCL) {
      try {
        assume(Device.list(api).getFirst().endsWith("(a CPU)"), "OpenCL's device is not PoCL");
      } catch (IllegalArgumentException e) {
        assume(false, e.getMessage());
      }
    } else {
      assume(System.getProperty("os.arch").equals("amd64"), "JCuda is for x86-64 alone");
      System.load(built("libcuda.so.1").toString()); // all that asks for it by name now gets this
    }
  }

  /** Skips a test that counts on what PoCL or the stand-in does, if the tests are on a GPU. */
  static void assumeNoGpu() {
    assumeFalse(ON_GPU, "it needs PoCL or the stand-in");
  }

  /** Returns one of the libraries that {@code gcl-gpu/src/test/c/build} makes. */
  static synchronized Path built(String library) {
    assumeNoGpu();
    if (!built) {
      Gcl.assumeInstalled("gcc");
      Outcome build = Gcl.process(Gcl.ROOT + "/gcl-gpu/src/test/c/build", LIBRARIES + "").run();
      assertThat(build.status()).as(build.err()).isZero();
      built = true;
    }
    return LIBRARIES.resolve(library);
  }

  /** Has a process see PoCL as a GPU whose driver takes the liberties that OpenCL allows. */
  static Gcl underLayer(Gcl process) {
    return OPENCL.offerTo(process).env("OPENCL_LAYERS", built("layer.so").toString());
  }

  /**
   * Has a process run its kernels in oclgrind, which reports races, stray accesses and wrong calls
   * on standard error and leaves the exit status alone. The layer makes it a GPU, with many lanes.
   * Oclgrind is not thread-safe, so ranks must be processes, in the mode mpi or sync.
   */
  static Gcl underOclgrind(Gcl process) {
    Gcl.assumeInstalled("oclgrind");
    assume(Files.exists(OCLGRIND), OCLGRIND + " is missing; install Debian's oclgrind");
    return underLayer(process)
        .env("OCL_ICD_VENDORS", OCLGRIND.toString()) // JOCL would bypass the command's LD_PRELOAD
        .env("OCLGRIND_DATA_RACES", "1")
        .env("OCLGRIND_UNIFORM_WRITES", "1")
        .env("OCLGRIND_CHECK_API", "1")
        .env("OCLGRIND_MAX_ERRORS", "10")
        .env("HWLOC_COMPONENTS", "-opencl"); // MPI's hwloc makes queries that oclgrind reports
  }

  /** Makes the device available to a process, and the one that it takes. */
  Gcl offerTo(Gcl process) {
    require();
    process.env("GCL_DEVICE", api).env("GCL_TIMEOUT", "120");
    return ON_GPU || this == OPENCL
        ? process
        : process.env("LD_LIBRARY_PATH", LIBRARIES.toString());
  }

  /** Runs ranks as threads of this JVM, each with an open device, under these settings. */
  void run(int ranks, Map<String, String> settings, BiConsumer<Communicator, Device> body) {
    require();
    runUnder(
        ranks,
        settings,
        comm -> {
          try (Device device = Device.open(comm, api)) {
            body.accept(comm, device);
          }
        });
  }

  /** Runs ranks as threads of this JVM, each with its part of an accelerated grid. */
  void onGrid(int ranks, GridSpec spec, Consumer<Grid> body) {
    require();
    runUnder(
        ranks,
        Map.of("device", api),
        comm -> {
          try (Grid grid = spec.accelerated().open(comm)) {
            body.accept(grid);
          }
        });
  }

  /** Runs ranks as threads of this JVM under these settings. */
  static void runUnder(int ranks, Map<String, String> settings, RankProgram body) {
    settings.forEach((name, value) -> System.setProperty("gcl." + name, value));
    try {
      World.run(ranks, body);
    } finally {
      settings.keySet().forEach(name -> System.clearProperty("gcl." + name));
    }
  }

  private static void assume(boolean condition, String otherwise) {
    if ("1".equals(System.getenv("GCL_TESTS_REQUIRE_ALL"))) {
      assertThat(condition).as(otherwise).isTrue();
    }
    assumeTrue(condition, otherwise);
  }
}
