package gcl.launch.start;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LaunchTest {
  private static Launch launch(String... arguments) {
    return new Launch(
        new Launcher("mpirun", List.of("--map-by", "node"), Map.of("A", "b c")),
        4,
        new JavaProcess(Path.of("/my jdk"), List.of("-Xmx1g"), List.of(arguments)));
  }

  @Test
  void becomesALineForAShell() {
    assertThat(launch("run", "it's", "$(x)", "").command())
        .hasToString(
            "A='b c' mpirun -n 4 --map-by node '/my jdk/bin/java' -Xmx1g"
                + " --module gcl.launch/gcl.launch.Main run 'it'\\''s' '$(x)' ''");
  }

  @Test
  void refusesTheWordThatSplitsALaunch() {
    assertThatIllegalArgumentException().isThrownBy(() -> launch("run", ":"));
  }

  @Test
  void onlyRootIsAllowedToRunAsRoot() {
    assertThat(Launcher.permissions(/* root= */ true)).containsKey("OMPI_ALLOW_RUN_AS_ROOT");
    assertThat(Launcher.permissions(/* root= */ false)).doesNotContainKey("OMPI_ALLOW_RUN_AS_ROOT");
  }
}
