package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.global.CellValue;
import gcl.global.Global;
import gcl.global.Redistribution;
import gcl.grid.DeviceField;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.memory.ScalarType;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeviceReductionTest {
  @ParameterizedTest
  @EnumSource
  void deviceFieldsAreReducedButNotRedistributed(Backend backend) {
    backend.run(
        3,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = Grid.of(7, 5).halo(1).split(X, 3, 0, 4).open(comm)) {
            FloatField host = grid.floats("host");
            host.allocated().forEach((i, j, _) -> host.set(i, j, i + 7f * j));
            DeviceField u = grid.field("u").on(device, ScalarType.FLOAT);
            u.upload(host);
            assertThat(Global.sum(u)).isEqualTo(34 * 35 / 2);
            assertThat(Global.dot(host, u)).isEqualTo(34 * 35 * 69 / 6);
            assertThat(Global.max(u)).isEqualTo(new CellValue(34, 6, 4, 0, 0));
            assertThatIllegalArgumentException()
                .isThrownBy(() -> Redistribution.plan(u, host))
                .withMessageContaining("download it");
          }
        });
  }
}
