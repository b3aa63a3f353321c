package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.DeviceField;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.io.NetcdfReader;
import gcl.io.NetcdfSpec;
import gcl.io.NetcdfWriter;
import gcl.io.Values;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("long")
class DeviceFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void fieldsOnADeviceAreSavedAndRestoredAsOnTheHost(Backend backend) throws IOException {
    Path fromHost = folder.resolve("host.nc");
    Path fromDevice = folder.resolve("device.nc");
    backend.run(
        3,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = Grid.of(101, 67, 53).halo(1).split(X, 80, 0, 21).open(comm)) {
            FieldSpec plain = grid.field("u").staggered(X);
            for (FieldSpec spec : List.of(plain.axes(Z, Y, X), plain.axes(X, Z), plain)) {
              DoubleField host = spec.doubles();
              DeviceField u = spec.on(device, ScalarType.DOUBLE);
              Values.fill(1, host);
              u.upload(host);
              Checkpoint.write(fromHost, Metadata.NONE, host);
              Checkpoint.write(fromDevice, Metadata.NONE, u);
              Values.poison(host);
              u.upload(host);
              try (Checkpoint saved = Checkpoint.open(comm, fromDevice)) {
                saved.restore(u);
              }
              u.download(host);
              Values.check(1, host);
            }
          }
        });
    assertThat(Files.mismatch(fromHost, fromDevice)).isEqualTo(-1);
  }

  @ParameterizedTest
  @EnumSource
  void aVectorIsWrittenBehindAsFloatsAndComesBackTurnedRound(Backend backend) {
    Path path = folder.resolve("out.nc");
    backend.run(
        3,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = Grid.of(41, 27, 9).halo(1).ranks(3, 1, 1).open(comm)) {
            FieldSpec spec = grid.field("u").levels(4).components(2);
            DoubleField host = spec.doubles();
            DeviceField u = spec.on(device, ScalarType.DOUBLE);
            host.owned().forEach((i, j, k) -> host.set(i, j, k, 1, i + 100 * j + 0.25 * k));
            u.upload(host);
            NetcdfSpec file = NetcdfWriter.to(path).vector(u, Metadata.NONE).writeBehind();
            try (NetcdfWriter out = file.storedAs(ScalarType.FLOAT, u).create()) {
              out.append(0);
            }
            try (NetcdfReader in = NetcdfReader.open(comm, path)) {
              in.variable("u_y").reversed("x").readInto(u, 0);
            }
            u.download(host);
            host.owned()
                .forEach(
                    (i, j, k) ->
                        assertThat(host.get(i, j, k, 0) - host.get(i, j, k, 1))
                            .isEqualTo(40 - 2 * i));
          }
        });
  }
}
