package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.comm.Communicator;
import gcl.global.Global;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.BlockGridSpec;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.stencil.BlockStencil;
import gcl.stencil.Stencil;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The blocks of a rank share a kernel, but each has its own fields, numbers and tables. */
@Tag("long")
class DeviceBlockStencilTest {
  @ParameterizedTest
  @CsvSource({"OPENCL,1,async", "OPENCL,5,sync", "CUDA,2,gpu", "CUDA,4,async"})
  void stencilsOnASphereGiveTheHostsBits(Backend backend, int ranks, String mode) {
    backend.require();
    BlockGridSpec sphere = BlockGrid.cubedSphere(7, 3).halo(2);
    Backend.runUnder(
        ranks,
        Map.of("device", backend.api, "mode", mode),
        comm -> assertThat(solve(sphere.accelerated(), comm)).isEqualTo(solve(sphere, comm)));
  }

  /** Returns reductions of each step's fields. */
  private static List<Double> solve(BlockGridSpec spec, Communicator comm) {
    try (BlockGrid sphere = spec.open(comm)) {
      BlockField<DoubleField> q = sphere.doubles("q");
      BlockField<DoubleField> next = sphere.doubles("next");
      BlockField<DoubleField> u = sphere.field("u", f -> f.staggered(X).vector(X).doubles());
      BlockField<DoubleField> v = sphere.field("v", f -> f.staggered(Y).vector(Y).doubles());
      sphere.partners(u, v);
      for (Grid block : sphere.blocks()) {
        int tile = block.tile();
        for (DoubleField part : List.of(q.on(block), u.on(block), v.on(block))) {
          part.owned()
              .forEach((i, j, k) -> part.set(i, j, k, 1.0 / (2 + tile + 7 * i + j * j + k)));
        }
      }
      BlockStencil step =
          Stencil.of(sphere, b -> body(q.on(b), u.on(b), v.on(b), next.on(b), b.tile()));
      List<Double> results = new ArrayList<>();
      for (int n = 0; n < 3; n++) {
        step.run();
        q.swap(next);
        results.add(Global.sum(q));
        results.add(Stencil.sum(sphere, b -> (i, j, k) -> i * q.on(b).get(i, j + 1, k)).run());
        results.add(Stencil.max(sphere, b -> (i, j, k) -> q.on(b).get(i - 1, j, k) + j).run());
      }
      assertThat(results).doesNotHaveDuplicates();
      return results;
    }
  }

  private static Stencil.Body body(
      DoubleField q, DoubleField u, DoubleField v, DoubleField next, int tile) {
    double rate = 1.0 / (3 + tile);
    double[] ofLevel = {tile, 2 * tile + 1, -tile};
    return (i, j, k) -> {
      double alongX = u.get(i - 1, j, k) * q.get(i + 2, j, k);
      double alongY = v.get(i, j + 2, k) * q.get(i, j - 2, k);
      next.set(i, j, k, rate * (alongX - alongY) + ofLevel[k] * q.get(i, j, k));
    };
  }
}
