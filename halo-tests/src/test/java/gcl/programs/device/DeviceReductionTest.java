package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.geometry.Axis;
import gcl.global.CellValue;
import gcl.global.Global;
import gcl.global.Redistribution;
import gcl.grid.DeviceField;
import gcl.grid.DeviceMode;
import gcl.grid.FieldSpec;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.IntField;
import gcl.memory.ScalarType;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeviceReductionTest {
  @ParameterizedTest
  @EnumSource
  void deviceFieldsAreReducedButNotRedistributedToTheHost(Backend backend) {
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
                .withMessageContaining("floats on a device");
            DeviceField alias =
                grid.field("alias").axes(Y, X).on(device, ScalarType.FLOAT, u.handle(Object.class));
            Redistribution copy = Redistribution.plan(u, alias);
            if (!u.owned().isEmpty()) {
              assertThatIllegalArgumentException()
                  .isThrownBy(copy::run)
                  .withMessageContaining("overlaps field \"u\"");
            }
          }
        });
  }

  /** A transpose between pencils, in which the fastest axis changes. */
  @ParameterizedTest
  @EnumSource
  void deviceFieldsAreRedistributedInEveryModeAndForm(Backend backend) {
    backend.run(
        2,
        Map.of(),
        (comm, device) -> {
          GridSpec cells = Grid.of(7, 5, 3).halo(1);
          try (Grid alongX = cells.split(Axis.Y, 2, 3).open(comm);
              Grid alongY = cells.split(X, 4, 3).open(comm)) {
            FieldSpec from = alongX.field("a").components(2);
            FieldSpec to = alongY.field("b").components(2).axes(Axis.Y, Axis.Z, X);
            IntField a = from.ints();
            IntField b = to.ints();
            DeviceField source = from.on(device, ScalarType.INT);
            DeviceField target = to.on(device, ScalarType.INT);
            int runs = 0;
            for (DeviceMode mode : DeviceMode.values()) {
              device.use(mode);
              Redistribution turn = Redistribution.plan(source, target);
              for (int step = 1; step <= 4; step++) {
                int factor = ++runs;
                a.allocated()
                    .forEach((i, j, k) -> a.set(i, j, k, 1, factor * (1 + i + 10 * j + 100 * k)));
                source.upload(a);
                if (step % 2 == 0) {
                  turn.run();
                } else {
                  turn.begin();
                  turn.end();
                }
                target.download(b);
                b.allocated()
                    .forEach(
                        (i, j, k) ->
                            assertThat(b.get(i, j, k, 1))
                                .as("%s", mode)
                                .isEqualTo(
                                    b.owned().contains(i, j, k)
                                        ? factor * (1 + i + 10 * j + 100 * k)
                                        : 0));
              }
              turn.close();
            }
          }
        });
  }
}
