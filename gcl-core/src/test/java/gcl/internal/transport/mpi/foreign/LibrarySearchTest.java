package gcl.internal.transport.mpi.foreign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.internal.settings.MpiFamily;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class LibrarySearchTest {
  @TempDir Path root;

  @Test
  void theLaunchersLibraryComesFirstThoughItHasNoBareLink() throws IOException {
    Path own = file("own/lib/libmpi.so.40");
    Path other = file("other/lib/libmpi.so.40");
    var search =
        new LibrarySearch(
            Map.of("OMPI_COMM_WORLD_RANK", "0", "LD_LIBRARY_PATH", other.getParent().toString()),
            List.of(Path.of("/bin/bash"), root.resolve("own/bin/prted")));
    assertThat(search.candidates()).startsWith(own.toString(), other.toString(), "libmpi.so.40");
  }

  /** Debian has both in one folder, and a bare link that leads to Open MPI. */
  @Test
  void underHydraMpichBeatsTheBareLink() throws IOException {
    file("usr/lib/libmpi.so.40");
    file("usr/lib/libmpi.so");
    Path mpich = file("usr/lib/libmpich.so.12");
    var search =
        new LibrarySearch(
            Map.of("MPI_LOCALRANKID", "0"), List.of(root.resolve("usr/bin/hydra_pmi_proxy")));
    assertThat(search.candidates())
        .startsWith(mpich.toString())
        .noneMatch(name -> name.endsWith(".40"));
  }

  @Test
  void underSrunTheLoadedModuleDecides() throws IOException {
    Path module = file("cray/lib/libmpi_cray.so.12");
    var search =
        new LibrarySearch(
            Map.of("PMIX_RANK", "0", "LD_LIBRARY_PATH", module.getParent().toString()),
            List.of(Path.of("/usr/sbin/slurmstepd")));
    assertThat(search.candidates()).startsWith(module.toString());
  }

  @Test
  void craysModuleIsFoundOnItsOwnPathUnderItsCompilersName() throws IOException {
    file("cray/lib/libmpi_gtl_cuda.so.0");
    Path cray = file("cray/lib/libmpi_gnu_123.so.12");
    var search =
        new LibrarySearch(
            Map.of("PALS_RANKID", "0", "CRAY_LD_LIBRARY_PATH", "/absent:" + cray.getParent()),
            List.of(Path.of("/usr/sbin/palsd")));
    assertThat(search.candidates()).startsWith(cray.toString(), "libmpi.so.12");
    assertThat(MpiFamily.isLibrary("7f00-7f10 r-xp 0 08:01 7 " + cray + ".0.0")).isTrue();
  }

  @Test
  void aMissingOrUnusableLibraryIsExplained() throws IOException {
    for (Path bad : List.of(root.resolve("absent.so"), file("empty.so"))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ForeignBinding.load(Optional.of(bad.toString())))
          .withMessageContainingAll("cannot load an MPI library", "GCL_MPI_LIBRARY", bad + ": ");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ForeignBinding.load(Optional.of("libm.so.6")))
        .withMessageStartingWith("libm.so.6 is not an MPI library");
  }

  private Path file(String name) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.createFile(root.resolve(name));
  }
}
