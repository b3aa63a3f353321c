package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.internal.os.Libc;
import gcl.io.Jobs;
import gcl.io.Model;
import gcl.particle.ParticleProperties;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.window.Window;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The threads transport where Linux's or x86's extras are missing. */
class OtherSystemsTest {
  private static final List<String> OTHER_SYSTEM = List.of("-Dos.name=Plan9", "-Dos.arch=sparc");

  /** Without /proc the loader cannot tell where Java's own libraries lie. */
  private static final String HIDE =
      "for folder in /dev/shm /sys /proc; do mount -t tmpfs -o ro none $folder || exit; done;"
          + " LD_LIBRARY_PATH=$0/lib exec \"$@\"";

  @TempDir Path folder;

  @Test
  void runsOnAnotherSystemAndProcessor() {
    var words = new ArrayList<>(solver());
    words.addAll(1, OTHER_SYSTEM);
    passes(Gcl.process(words.toArray(String[]::new)), "passed without Linux's calls");
  }

  @Test
  void everyCommandLoadsOnAnotherSystemAndProcessor() {
    passes(Gcl.with("--help").env("GCL_JAVA_FLAGS", String.join(" ", OTHER_SYSTEM)), "bench shift");
  }

  @Test
  void runsWithNoProcSysOrSharedMemory() {
    Namespaces.assumeAllowed();
    List<String> hidden = List.of("sh", "-c", HIDE, System.getProperty("java.home"));
    passes(Namespaces.inOwn(hidden, solver()), "passed");
  }

  @Test
  @Tag("slow")
  void allChecksPassOnAnotherSystemAndProcessor() {
    passes(
        Gcl.with("check", "-n", "3").env("GCL_JAVA_FLAGS", String.join(" ", OTHER_SYSTEM)),
        "checks passed");
  }

  public static void main(String[] args) {
    World.run(
        3,
        comm -> {
          comm.spreadOverCores();
          saveAndLoad(comm, Path.of(args[0]));
          countInAWindow(comm);
          ParticleProperties.check(comm, Optional.empty(), 2);
        });
    System.out.println(Libc.AVAILABLE ? "passed" : "passed without Linux's calls");
  }

  /** The fields are large enough that Linux would give them pages of their own. */
  private static void saveAndLoad(Communicator comm, Path path) {
    try (var model = new Model(Grid.of(61, 37, 11).halo(1), comm)) {
      model.save(path, 9);
      assertThat(model.load(path)).isEqualTo(9);
    }
  }

  private static void countInAWindow(Communicator comm) {
    try (Window window = Window.allocate(comm, 1 << 20)) {
      window.fetchAndAdd(0, 8, comm.rank() + 1L);
      window.barrier();
      assertThat(window.fetchAndAdd(0, 8, 0L)).isEqualTo(1 + 2 + 3);
    }
  }

  private List<String> solver() {
    return Jobs.java(OtherSystemsTest.class, folder.resolve("state.nc").toString());
  }

  private static void passes(Gcl job, String text) {
    Outcome outcome = job.run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out()).contains(text);
    assertThat(outcome.err()).isEmpty();
  }
}
