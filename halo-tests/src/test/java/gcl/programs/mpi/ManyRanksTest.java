package gcl.programs.mpi;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import gcl.halo.HaloExchange;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Settings;
import gcl.internal.transport.threads.ThreadJob;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A rank's share of planning hardly grows with the job. It is counted in messages. */
class ManyRanksTest {
  private static final int FEW = Mpi.FULL ? 160 : 40;
  private static final int MANY = Mpi.FULL ? 1000 : 250;

  @Test
  void onAGrid() {
    requireLinear(
        comm -> {
          try (Grid grid = Grid.of(300, 200).periodic(X, Y).halo(1).open(comm)) {
            HaloExchange.plan(grid.doubles("u"));
          }
        });
  }

  @Test
  void onAMesh() {
    requireLinear(
        comm -> {
          long[] next = {(comm.rank() + 1L) % comm.size()};
          try (Mesh ring = Mesh.open(comm, new long[] {comm.rank()}, next)) {
            HaloExchange.plan(ring.doubles("u"));
          }
        });
  }

  private static void requireLinear(Consumer<Communicator> planning) {
    assertThat(messagesOfARank(MANY, planning)).isLessThan(2 * messagesOfARank(FEW, planning));
  }

  private static long messagesOfARank(int ranks, Consumer<Communicator> planning) {
    var all = new LongAdder();
    ThreadJob.run(
        ranks,
        Settings.DEFAULTS,
        transport -> {
          var counting = new FaultyTransport();
          Jobs.run(counting.wrap(transport), Settings.DEFAULTS, planning);
          all.add(counting.sends());
        });
    return all.sum() / ranks;
  }
}
