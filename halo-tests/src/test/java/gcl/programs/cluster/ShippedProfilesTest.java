package gcl.programs.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import gcl.internal.settings.ProfileFolder;
import gcl.launch.job.JobCommand;
import gcl.launch.run.RunCommand;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.commtest.CommTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The command and the script of each profile in options/. None of them is run here. */
class ShippedProfilesTest {
  private static final Path FOLDER = Gcl.ROOT.resolve("options");
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";
  private static final String SRUN = "--export=ALL --kill-on-bad-exit=1";
  private static final String HOSTS = "--host node1.invalid:4,node2.invalid:4 ";

  private static String option(String name) {
    return "--options=" + FOLDER.resolve("Options." + name);
  }

  private static Outcome job(String... words) {
    return Gcl.inThisJvm(new JobCommand(List.of(new CommTest(), new RunCommand())), words);
  }

  /** Each has its name, a part of its command, its directives, and parts of its script's body. */
  static Stream<Arguments> profiles() {
    String openib =
        "--map-by node --mca pml ob1 --mca btl openib,vader,self --mca btl_openib_allow_ib 1"
            + " --mca btl_openib_want_cuda_gdr 1 %s/pick-adapter %s".formatted(FOLDER, JAVA);
    String ucx = "--map-by node --mca pml ucx --mca osc ucx -x UCX_IB_GPU_DIRECT_RDMA /";
    return Stream.of(
        arguments(
            "workstation", "-Dgcl.timeout=300", "--ntasks=1 --cpus-per-task=8", "exec " + JAVA),
        arguments("openmpi", " -n 8 " + JAVA, "--ntasks=8", "\nexec mpirun"),
        arguments("mpich", " -n 8 " + JAVA, "--ntasks=8", "\nexec mpiexec"),
        arguments("intel", " -n 8 " + JAVA, "--ntasks=8", "\nexec mpiexec"),
        arguments(
            "pbs",
            "mpirun -n 8 " + JAVA,
            "-l select=8:ncpus=1:mpiprocs=1:ompthreads=1 -l walltime=00:30:00 -j oe -V",
            "\nexec mpirun"),
        arguments(
            "cray-ex",
            "mpiexec -n 8 --ppn 128 --depth 1 --cpu-bind depth --no-transfer " + JAVA,
            "-l select=1:ncpus=8:mpiprocs=8:ompthreads=1 -l place=scatter -l walltime=00:30:00 -j oe -V",
            "\nmodule load PrgEnv-gnu cray-mpich || exit 3\nexec mpiexec -n 8 --ppn 128 "),
        arguments(
            "slurm",
            "srun -n 8 " + SRUN + " --time=00:30:00 --mpi=pmix " + JAVA,
            "--ntasks=8 --time=00:30:00",
            "exec srun -n 8 " + SRUN + " --mpi=pmix " + JAVA),
        arguments(
            "daint",
            "MPICH_RDMA_ENABLED_CUDA=1 bash -c 'type module >/dev/null 2>&1 || . /etc/profile;"
                + " module load daint-gpu cudatoolkit || exit 3; exec \"$@\"' gcl srun -n 8"
                + " --ntasks-per-node=1 ",
            "--ntasks=8 --nodes=8 --ntasks-per-node=1 --cpus-per-task=12 --time=00:30:00 --constraint=gpu",
            "\nmodule load daint-gpu cudatoolkit || exit 3\nexec srun -n 8 --ntasks-per-node=1 "),
        arguments(
            "kesch",
            "MV2_CUDA_IPC=1 MV2_USE_CUDA=1 srun -n 8 --ntasks-per-node=8 --cpus-per-task=3 "
                + (SRUN + " --time=00:30:00 --gres=gpu:8 " + JAVA)
                + " -XX:MaxRAMPercentage=6.25 -XX:+UseCompressedOops -XX:ParallelGCThreads=3 ",
            "--ntasks=8 --nodes=1 --ntasks-per-node=8 --cpus-per-task=3 --time=00:30:00 --gres=gpu:8",
            "export MV2_USE_CUDA=1\nexec srun -n 8 "),
        arguments("infiniband", " -n 8 " + HOSTS + openib, "--ntasks=8", " -n 8 " + openib),
        arguments("infiniband-ucx", " -n 8 " + HOSTS + ucx, "--ntasks=8", " -n 8 " + ucx));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("profiles")
  void givesItsCommandAndScript(String name, String command, String directives, String body)
      throws IOException {
    Outcome dry = Gcl.inThisJvm(new CommTest(), option(name), "-n", "8", "--dry-run");
    assertThat(dry.err()).isEmpty();
    assertThat(dry.out()).hasLineCount(1).contains(command).endsWith(" commtest --ranks=8\n");

    String script = job(option(name), "commtest", "-n", "8").out();
    assertThat(
            script
                .lines()
                .filter(line -> line.matches("#(SBATCH|PBS) .*"))
                .map(line -> line.split(" ", 2)[1]))
        .containsExactly(
            ((directives.startsWith("--") ? "--job-name=" : "-N ") + "gcl-commtest " + directives)
                .split(" (?=-)", -1));
    assertThat(script).startsWith("#!/bin/bash\n").contains(body).endsWith("commtest --ranks=8\n");
    assertThat(Files.readString(FOLDER.resolve("Options." + name)))
        .containsPattern("# Has (not )?been run");
  }

  @Test
  void allAreTestedAndTheirScriptsPassShellcheck(@TempDir Path folder) throws IOException {
    List<String> names = new ProfileFolder(FOLDER).names();
    assertThat(profiles().map(profile -> profile.get()[0]))
        .containsExactlyInAnyOrderElementsOf(names);
    Gcl.assumeInstalled("shellcheck");
    var words = new ArrayList<>(List.of("shellcheck", FOLDER.resolve("pick-adapter").toString()));
    for (String name : names) {
      for (Outcome outcome :
          List.of(job(option(name), "commtest"), job(Echo.after(option(name), "run")))) {
        assertThat(outcome.status()).as(outcome.err()).isZero();
        words.add(Files.writeString(folder.resolve(name + words.size()), outcome.out()).toString());
      }
    }
    assertThat(Gcl.process(words.toArray(String[]::new)).run()).isEqualTo(new Outcome(0, "", ""));
  }

  @Test
  void aJobsFlagsBeatTheProfileAndItsInputIsCheckedAtOnce(@TempDir Path folder) throws IOException {
    Path profile =
        Files.writeString(
            folder.resolve("mine"),
            "include %s/Options.kesch\nSBATCH_ARGS = --comment 'a \"b\"' --exclusive"
                .formatted(FOLDER));
    assertThat(job("--time=5", "-n", "12", "commtest", "--options=" + profile).out())
        .contains("--nodes=2\n", "--time=5\n", "#SBATCH --comment \"a \\\"b\\\"\"\n#SBATCH --excl");
    assertThat(job("--gpus-per-host=0", "commtest", "--options=" + profile).out())
        .contains("--nodes=")
        .doesNotContain("gres");
    assertThat(job("--partition=a\nb", "commtest").status()).isEqualTo(2);
    assertThat(job(option("slurm"), "commtest", "--ie=0"))
        .extracting(Outcome::status, Outcome::out)
        .containsExactly(2, "");
  }
}
