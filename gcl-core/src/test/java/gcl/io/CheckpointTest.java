package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.io.Jobs.failsAlike;
import static gcl.io.Jobs.namesIn;
import static gcl.io.Jobs.onGrid;
import static gcl.io.Jobs.onModel;
import static gcl.io.Jobs.refused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointTest {
  private static final Path VERSION_1 = Path.of("src/test/resources/gcl/io/version-1.nc");

  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void name() {
    path = folder.resolve("state.nc");
  }

  @Test
  void fourRanksWriteAndThreeRead() {
    onModel(4, model -> model.save(path, 7));
    onModel(4, model -> model.save(path, 8));
    onModel(3, model -> assertThat(model.load(path)).isEqualTo(8));
    assertThat(namesIn(folder)).containsExactly("state.nc");
  }

  @Test
  void version1OpensAndIsWhatWeWrite() {
    onModel(3, model -> assertThat(model.load(VERSION_1)).isEqualTo(40));
    onModel(2, model -> model.save(path, 40));
    assertThat(path).hasSameBinaryContentAs(VERSION_1);
  }

  @Test
  void theHeadersChecksumIsAsDocumented() throws IOException {
    byte[] bytes = Files.readAllBytes(VERSION_1);
    int at = after(bytes, "gcl_header_crc32c") + 3 + 12;
    int stored = ByteBuffer.wrap(bytes).getInt(at);
    ByteBuffer.wrap(bytes).putInt(at, 0);
    int length = (int) ByteBuffer.wrap(bytes).getLong(after(bytes, "gcl_crc32c") + 2 + 16 + 12);
    var crc = new CRC32C();
    crc.update(bytes, 0, length);
    assertThat(stored).isEqualTo((int) crc.getValue());
  }

  @Test
  void anyFlippedBitOrCutIsNoticed() throws IOException {
    onGrid(1, Grid.of(3, 2), g -> Checkpoint.write(path, Metadata.of("t", 0.5), g.doubles("u")));
    byte[] good = Files.readAllBytes(path);
    World.run(
        2,
        comm -> {
          for (int at = 0; at < good.length; at++) {
            byte[] flipped = good.clone();
            flipped[at] ^= (byte) (1 << (at % 7));
            put(comm, flipped);
            refused(comm, () -> Checkpoint.open(comm, path), "cannot read checkpoint " + path);
            put(comm, Arrays.copyOf(good, at));
            refused(comm, () -> Checkpoint.open(comm, path), "truncated");
          }
        });
  }

  @Test
  void damageIsNamed() throws IOException {
    byte[] good = Files.readAllBytes(VERSION_1);
    World.run(
        3,
        comm -> {
          put(comm, changed(good, good.length - 9));
          refused(comm, () -> Checkpoint.open(comm, path), "corrupted", "\"θ\"", "checksum");
          put(comm, changed(good, after(good, "step") + 12 + 7));
          refused(comm, () -> Checkpoint.open(comm, path), "corrupted", "header");
          int version = after(good, "gcl_checkpoint_version") + 2 + 12 + 3;
          put(comm, changed(changed(good, version), version));
          refused(comm, () -> Checkpoint.open(comm, path), "version 3", "newer GCL4J");
        });
  }

  @Test
  void aChangeAfterOpeningFailsTheRestore() throws IOException {
    byte[] good = Files.readAllBytes(VERSION_1);
    onModel(
        3,
        model -> {
          Communicator comm = model.grid.communicator();
          put(comm, good);
          try (Checkpoint saved = Checkpoint.open(comm, path)) {
            put(comm, changed(good, good.length - 9));
            refused(comm, () -> saved.restore(model.fields), "has changed", "\"θ\"");
            put(comm, Arrays.copyOf(good, good.length - 8));
            refused(comm, () -> saved.restore(model.fields), "cut short");
          }
        });
  }

  @Test
  void aMismatchChangesNoField() {
    onModel(
        3,
        model -> {
          Grid grid = model.grid;
          Communicator comm = grid.communicator();
          GridField mask = model.fields[5];
          Values.fill(1, mask);
          try (Checkpoint saved = Checkpoint.open(comm, VERSION_1);
              Grid larger = Grid.of(7, 5, 4).open(comm)) {
            for (GridField other :
                List.of(
                    grid.floats("θ"),
                    larger.doubles("θ"),
                    grid.field("θ").staggered(Y).doubles(),
                    grid.field("θ").components(2).doubles(),
                    grid.field("θ").axes(X, Y).doubles())) {
              refused(comm, () -> saved.restore(mask, other), "has double θ(z=3, y=5, x=7) but");
            }
            refused(comm, () -> saved.restore(mask, grid.doubles("w")), "no \"w\"", "counts");
            Values.check(1, mask);
            HaloExchange halo = HaloExchange.plan(mask);
            halo.begin();
            failsAlike(comm, IllegalStateException.class, () -> saved.restore(mask), "call end()");
            halo.end();
          }
        });
  }

  @Test
  void badPathsAndFilesFailAlike() throws IOException {
    Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
    onModel(
        3,
        model -> {
          Communicator comm = model.grid.communicator();
          refused(comm, () -> model.save(folder.resolve("no/a.nc"), 1), "folder", "create it");
          refused(comm, () -> model.save(folder, 1), "is a folder");
          refused(comm, () -> model.save(folder.resolve("r" + comm.rank()), 1), "ranks disagree");
          refused(comm, () -> model.save(path, comm.rank()), "step = 0", "step = 1");
          failsAlike(comm, RuntimeException.class, () -> model.save(loop, 1), "symbolic links");
          assertThat(Checkpoint.exists(comm, path)).isFalse();
          refused(comm, () -> model.load(path), "no such file");
          refused(comm, () -> model.load(folder), "is a folder");
          NetcdfWriter.to(path).fields(model.fields).create().close();
          assertThat(Checkpoint.exists(comm, path)).isTrue();
          refused(comm, () -> model.load(path), "no checkpoint");
        });
  }

  /** Under MPI each rank has a working folder of its own. */
  @Test
  void ranksAgreeOnWhereARelativePathLeads() {
    Path here = Path.of("").toAbsolutePath();
    onGrid(
        2,
        Grid.of(7, 5),
        grid -> {
          Communicator comm = grid.communicator();
          Path own = Path.of("absent" + comm.rank());
          refused(comm, () -> Checkpoint.open(comm, own), here.resolve("absent1").toString());
          Path same = comm.rank() == 0 ? Path.of("absent") : here.resolve("./absent");
          assertThatThrownBy(() -> Checkpoint.open(comm, same))
              .hasMessageContaining("no such file");
        });
  }

  @Test
  void aFailedWriteLeavesThePreviousCheckpointAndNothingElse() {
    onGrid(
        2,
        Grid.of(7, 5).ranks(1, 2),
        grid -> {
          Communicator comm = grid.communicator();
          DoubleField u = grid.doubles("u");
          Checkpoint.write(path, Metadata.of("step", 1), u);
          Metadata next = Metadata.of("step", 2);
          DoubleField edge = grid.field("v").axes(X).doubles();
          edge.set(6, 0, 0, comm.rank());
          refused(comm, () -> Checkpoint.write(path, next, u, edge), "lacks [y]", "ranks 0 and 1");
          refused(comm, () -> Checkpoint.write(path, next, u, u), "two variables", "\"u\"");
          refused(comm, () -> Checkpoint.write(path, next, Map.of("du/dt", u)), "\"du/dt\"");
          refused(comm, () -> Checkpoint.write(path, next.with("gcl_x", 1), u), "rename");
          try (Grid own = Grid.of(3).open(comm.self())) {
            refused(comm, () -> Checkpoint.write(path, next, u, own.doubles("w")), "other ranks");
          }
          Metadata huge = next.with("table", new double[1 << 21]);
          refused(comm, () -> Checkpoint.write(path, huge, u), "keep large data in fields");
          if (comm.rank() == 1) {
            u.close();
          }
          failsAlike(
              comm, IllegalStateException.class, () -> Checkpoint.write(path, next, u), "closed");
          try (Checkpoint saved = Checkpoint.open(comm, path)) {
            assertThat(saved.metadata().getInt("step")).isEqualTo(1);
          }
          assertThat(namesIn(folder)).containsExactly("state.nc");
        });
  }

  @Test
  void aFieldThatCannotBeFilledLeavesTheOthersAsTheyAre() {
    Jobs.onGrid(
        2,
        Grid.of(8, 6).halo(1),
        grid -> {
          var comm = grid.communicator();
          GridField a = grid.doubles("a");
          GridField b = grid.doubles("b");
          Checkpoint.write(path, Metadata.NONE, a, b);
          Values.fill(3, a);
          try (Checkpoint saved = Checkpoint.open(comm, path)) {
            HaloExchange halo = HaloExchange.plan(b);
            halo.begin();
            failsAlike(comm, IllegalStateException.class, () -> saved.restore(a, b), "call end()");
            halo.end();
            b.close();
            failsAlike(comm, IllegalStateException.class, () -> saved.restore(a, b), "is closed");
          }
          Values.check(3, a);
        });
  }

  @Test
  void theCheckingModeNamesAFileThatIsLeftOpen() {
    onModel(1, model -> model.save(path, 1));
    Settings checking = Settings.DEFAULTS.with(Setting.CHECKING, "on", "the test");
    assertThatThrownBy(
            () ->
                gcl.internal.runtime.Jobs.onThreads(
                    1, checking, comm -> Checkpoint.open(comm, path)))
        .hasMessageContaining("never closed a file from CheckpointTest.java");
  }

  @Test
  void gridsOfSeveralSizesShareAFileUnderAnyNames() {
    var names = List.of("x", "2 m temperature: \"max\"", "e\u0301");
    World.run(
        2,
        comm -> {
          try (Grid fine = Grid.of(8, 6).open(comm);
              Grid coarse = Grid.of(4, 3).open(comm)) {
            GridField[] all = {fine.doubles("u"), coarse.doubles("u"), coarse.floats("u")};
            var fields = Map.of(names.get(0), all[0], names.get(1), all[1], names.get(2), all[2]);
            Values.fill(3, all);
            Checkpoint.write(path, Metadata.of("notes", "a".repeat(200_000)), fields);
            Values.poison(all);
            try (Checkpoint saved = Checkpoint.open(comm, path)) {
              saved.restore(fields);
              assertThat(saved.names()).containsExactly(names.get(1), "\u00e9", "x");
              assertThat(saved.metadata().getString("notes")).hasSize(200_000);
            }
            Values.check(3, all);
          }
        });
  }

  @Test
  void aLinkAndTheOldRightsAreKept() throws IOException {
    Path real = folder.resolve("n".repeat(255));
    Files.createSymbolicLink(path, real.getFileName());
    onModel(2, model -> model.save(path, 1));
    Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
    onModel(2, model -> model.save(path, 2));
    onModel(1, model -> assertThat(model.load(real)).isEqualTo(2));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
        .isEqualTo("rw-r-----");
  }

  @Test
  void scalarsAreExactOrRefused() {
    Metadata values = Metadata.of("n", 1L << 40).with("t", -0.0).with("x", 0.5, 2).with("s", "é");
    assertThat(values.getLong("n")).isEqualTo(1L << 40);
    assertThat(Double.doubleToRawLongBits(values.getDouble("t"))).isEqualTo(Long.MIN_VALUE);
    assertThat(values.getDoubles("x")).containsExactly(0.5, 2);
    assertThat(values.with("n", 3).getInt("n")).isEqualTo(3);
    for (Runnable slip :
        List.<Runnable>of(
            () -> values.getInt("n"),
            () -> values.getLongs("x"),
            () -> values.getDouble("x"),
            () -> values.getDouble("s"),
            () -> values.getString("t"),
            () -> values.getInt("step"),
            () -> values.with("s", "a\0"))) {
      assertThatIllegalArgumentException().isThrownBy(slip::run);
    }
    for (String name : List.of("", " a", "a ", "-a", "a/b", "a\nb", "\ud800", "é".repeat(129))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Metadata.of(name, 1))
          .withMessageContaining("does not allow the name");
    }
  }

  private void put(Communicator comm, byte[] bytes) {
    comm.barrier();
    try {
      if (comm.rank() == 0) {
        Files.write(path, bytes);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    comm.barrier();
  }

  private static byte[] changed(byte[] bytes, int at) {
    byte[] copy = bytes.clone();
    copy[at]++;
    return copy;
  }

  private static int after(byte[] bytes, String name) {
    return new String(bytes, ISO_8859_1).indexOf(name) + name.length();
  }
}
