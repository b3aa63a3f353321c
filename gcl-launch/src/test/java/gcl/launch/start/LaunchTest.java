package gcl.launch.start;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.internal.settings.Profile;
import gcl.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From a profile to a command. Nothing here is run. */
class LaunchTest {
  private static final JavaProcess JAVA =
      new JavaProcess(Path.of("/my jdk"), List.of("-Xss2m"), List.of("run", "it's", "$(x)", ""));

  @TempDir Path folder;

  private Site site(String text, Map<String, String> environment) throws IOException {
    Path file = Files.writeString(folder.resolve("Options"), text);
    Profile profile = Profile.read(file, "the test", environment);
    return Site.of(profile, environment, Settings.load(profile));
  }

  private Site withHosts(String hosts, String more) throws IOException {
    Files.writeString(folder.resolve("hosts"), hosts);
    return site("HOSTFILE = hosts\n" + more, Map.of());
  }

  @Test
  void becomesALineForAShell() throws IOException {
    String profile = "LAUNCHER = mpiexec -v\nexport A='b c'\nWRAPPER = nice\nCORES_PER_HOST = 12";
    assertThat(site(profile, Map.of()).launch(4, JAVA).command())
        .hasToString(
            "A='b c' mpiexec -n 4 -v nice '/my jdk/bin/java' -XX:MaxRAMPercentage=12.50"
                + " -XX:+UseCompressedOops -XX:ParallelGCThreads=3 -Xss2m --module gcl.launch/gcl.launch.Main"
                + " run 'it'\\''s' '$(x)' ''");
  }

  @ParameterizedTest
  @CsvSource({
    "mpirun, --map-by ppr:4:node --rank-by node --bind-to socket",
    "mpiexec, -ppn 1 -bind-to socket",
    "SRUN, --ntasks-per-node=4 --distribution=cyclic --cpu-bind=sockets"
  })
  void eachLauncherIsToldInItsOwnWords(String program, String flags) throws IOException {
    String profile = "RANKS_PER_HOST = 4\nMAP_BY = Host\nBIND_TO = socket\nLAUNCHER = " + program;
    assertThat(String.join(" ", site(profile, Map.of()).launcher().arguments())).startsWith(flags);
  }

  @Test
  void whatALauncherCannotBeToldIsRefused() throws IOException {
    String alps = "LAUNCHER = aprun\nRANKS_PER_HOST = 4\nBIND_TO = none\n";
    assertThat(site(alps, Map.of()).launcher().arguments())
        .containsExactly("-N", "4", "-cc", "none", "-b");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> site(alps + "MAP_BY = host", Map.of()).launcher())
        .withMessageContaining("Options:4: gcl cannot tell this launcher MAP_BY");
  }

  @Test
  void theEnvironmentBeatsTheProfile() throws IOException {
    String profile =
        """
        LAUNCHER = srun
        PARTITION = slow
        JAVA_FLAGS = -Xmx1g
        MCA = --mca btl self pml=ob1
        export A=1 B=1
        export LD_LIBRARY_PATH=/ours:$LD_LIBRARY_PATH
        """;
    Map<String, String> environment =
        Map.of(
            "GCL_PARTITION", "fast",
            "GCL_JAVA_FLAGS", "-Xmx2g",
            "OMPI_MCA_pml", "ucx",
            "A", "2",
            "LD_LIBRARY_PATH", "/theirs");
    ShellCommand command = site(profile, environment).launch(1, JAVA).command();
    assertThat(command.words()).contains("--partition=fast").containsSequence("-Xmx1g", "-Xmx2g");
    assertThat(command.environment())
        .isEqualTo(
            Map.of(
                "A", "2",
                "B", "1",
                "LD_LIBRARY_PATH", "/ours:/theirs",
                "OMPI_MCA_btl", "self",
                "OMPI_MCA_pml", "ucx"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.invalid slots=2\nb-1.invalid slots=3\n",
        "\uFEFF# two\r\n\ta.invalid\tSLOTS = 2 max_slots=4 # first\r\n\r\nb-1.invalid max-slots=3",
        "a.invalid:2\nb-1.invalid : 3",
        "a.invalid 2\n\"b-1.invalid\",3",
        "a.invalid:2, b-1.invalid:3",
        "Hostname,slots\na.invalid,2\nb-1.invalid,3",
        "host;slots;Remarks;\n;;\na.invalid;2.0;new\nb-1.invalid;3;",
        "a.invalid max_slots=8 slots=2\nb-1.invalid 3.0",
        "a.invalid 2 b-1.invalid 3",
        "a.invalid a.invalid b-1.invalid b-1.invalid b-1.invalid",
        "a.invalid 2 all.q@a.invalid UNDEFINED\nb-1.invalid 3 all.q@b-1.invalid 0,1:0,2",
        "login.invalid slots=0\na.invalid:2 ifhn=a-ib\nb-[1].invalid:3",
        "a.invalid\nb-1.invalid\nA.invalid\nb-1.invalid slots=2"
      })
  void hostFilesReadAsMeant(String hosts) throws IOException {
    assertThat(withHosts(hosts, "").launcher().arguments())
        .containsExactly("--host", "a.invalid:2,b-1.invalid:3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a slots=two",
        "a:2.5",
        "my hosts",
        "-oops",
        "a[4-1]",
        "a[1-",
        "a[1-999999]",
        "Our 2 nodes",
        "a,2.5",
        "host,slots"
      })
  void aLineThatIsNoHostIsRefused(String line) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> withHosts("10.0.0.1\n" + line, "").launcher())
        .withMessageContaining("hosts:2: ");
  }

  @Test
  void plainWordsAreHostsUnlessATableSaysOtherwise() throws IOException {
    assertThat(withHosts("node\nash ash elm elm", "LAUNCHER_KIND = hydra").launcher().arguments())
        .containsExactly("-hosts", "node,ash:2,elm:2");
    for (String row : List.of("Total,2", "elm,NaN")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> withHosts("host,slots\nash,2\n" + row, "").launcher())
          .withMessageContaining("hosts:3: ");
    }
  }

  @Test
  void slurmsRangesAreSpeltOut() throws IOException {
    assertThat(
            withHosts("NODELIST\nnid[008-010,020],r[1-2]n[9-10]", "LAUNCHER = srun")
                .launcher()
                .arguments())
        .contains("--nodelist=nid008,nid009,nid010,nid020,r1n9,r1n10,r2n9,r2n10");
  }

  @Test
  void anIpv6AddressGoesToOpenMpiInItsFileAndIsRefusedForTheOthers() throws IOException {
    String hosts = "2001:db8::1 slots=2\n[2001:db8::2]:3";
    Site site = withHosts(hosts, "LAUNCHER_KIND = openmpi");
    assertThat(site.launch(5, JAVA).command().words())
        .containsSequence("--hostfile", folder.resolve("hosts").toString());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> site.launch(6, JAVA))
        .withMessageContaining("room for 5");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> withHosts(hosts, "LAUNCHER_KIND = hydra").launcher())
        .withMessageContaining("write the host's name");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "openmpi | --host a:2,b:2 --map-by slot:PE=4 ",
        "hydra | -hosts a:2,b:2 -bind-to core:4 ",
        "intel | I_MPI_PIN_DOMAIN=4 /absent/mpi -n 4 -hosts a,b -ppn 2 ",
        "pals | --hosts a,b --ppn 2 --depth 4 --cpu-bind depth --no-transfer ",
        "slurm | --nodelist=a,b --cpus-per-task=4 "
      })
  void theCoresOfARankReachEachLauncherAndTheJvm(String kind, String words) throws IOException {
    String profile = "LAUNCHER = /absent/mpi\nCORES_PER_RANK = 4\nLAUNCHER_KIND = " + kind;
    assertThat(withHosts("a:2\nb:2", profile).launch(4, JAVA).command().toString())
        .contains(words, "-XX:ParallelGCThreads=4 ");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> withHosts("a:2\nb:2", profile + "\nCORES_PER_HOST = 7").launch(4, JAVA))
        .withMessageContaining("need 2 x 4 cores, and it has 7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-Xmx64g", "-XX:MaxRAMPercentage=40"})
  void aHeapThatTheUserHasSizedHasNoOtherLimit(String flag) throws IOException {
    assertThat(site("JAVA_FLAGS = " + flag, Map.of()).launch(2, JAVA).process().flags())
        .contains(flag)
        .doesNotContain("-XX:+UseCompressedOops");
  }

  @Test
  void underSrunACollectorHasTheOneCoreThatARankGets() throws IOException {
    assertThat(
            site("LAUNCHER = srun\nCORES_PER_HOST = 64", Map.of())
                .launch(2, JAVA)
                .process()
                .flags())
        .contains("-XX:ParallelGCThreads=1");
  }

  @Test
  void aLauncherOfBareNamesRefusesUnequalSlots() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> withHosts("a:2\nb:3", "LAUNCHER_KIND = intel").launcher())
        .withMessageContaining("set RANKS_PER_HOST");
  }

  @Test
  void openMpiMayOversubscribeOnlyWhereItMust() throws IOException {
    String leave = "PRTE_MCA_rmaps_default_mapping_policy";
    String profile = "LAUNCHER_KIND = openmpi";
    assertThat(site(profile, Map.of()).launch(1, JAVA).command().environment())
        .doesNotContainKey(leave);
    assertThat(site(profile, Map.of()).launch(9999, JAVA).command().environment())
        .containsKey(leave);
    assertThat(site(profile, Map.of("PBS_JOBID", "1")).launch(9999, JAVA).command().environment())
        .doesNotContainKey(leave);
    assertThat(withHosts("a:9999", profile).launch(9999, JAVA).command().environment())
        .doesNotContainKey(leave);
  }

  @Test
  void theHostsLimitTheRanksAndSizeTheHeaps() throws IOException {
    Site site = withHosts("a.invalid\nb.invalid", "RANKS_PER_HOST = 8");
    assertThat(site.launch(16, JAVA).process().flags()).contains("-XX:MaxRAMPercentage=6.25");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> site.launch(17, JAVA))
        .withMessageContaining("room for 16 ranks, not 17");
  }

  @Test
  void wordsThatALauncherWouldTakeAreEscaped() {
    List<String> typed = List.of(":", "", "--mca", "%", "%:", "a:b");
    List<String> sent = Launched.mark(JAVA.withArguments(typed)).arguments();
    assertThat(sent).doesNotContain(":", "", "--mca").contains("a:b");
    assertThat(sent.stream().map(Launched::unescape)).isEqualTo(typed);
  }

  @Test
  void onlyRootIsAllowedToRunAsRoot() {
    assertThat(LauncherChoice.asRoot(/* root= */ true)).containsKey("OMPI_ALLOW_RUN_AS_ROOT");
    assertThat(LauncherChoice.asRoot(/* root= */ false))
        .doesNotContainKey("OMPI_ALLOW_RUN_AS_ROOT");
  }
}
