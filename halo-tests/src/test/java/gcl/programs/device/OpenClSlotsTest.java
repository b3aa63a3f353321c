package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.memory.ScalarType.INT;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.DeviceField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exchanges on either side of the sizes in which OpenCL's kernel is built. */
@Tag("long")
class OpenClSlotsTest {
  @ParameterizedTest
  @ValueSource(ints = {20, 21, 60, 61})
  void oneLaunchServesEveryField(int count) {
    Backend.OPENCL.run(
        1,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = Grid.of(3).periodic(X).halo(1).open(comm)) {
            List<DeviceField> fields =
                IntStream.range(0, count)
                    .mapToObj(n -> grid.field("u" + n).on(device, INT))
                    .toList();
            for (int n = 0; n < count; n++) {
              fields.get(n).upload(MemorySegment.ofArray(new int[] {-1, n, 100 + n, 200 + n, -1}));
            }
            HaloExchange halo = HaloExchange.plan(fields.toArray(GridField[]::new));
            halo.exchange();
            assertThat(halo.describe()).contains("1 launch a step");
            int[] found = new int[5];
            for (int n = 0; n < count; n++) {
              fields.get(n).download(MemorySegment.ofArray(found));
              assertThat(found).containsExactly(200 + n, n, 100 + n, 200 + n, n);
            }
          }
        });
  }
}
