package gcl.grid;

import static gcl.geometry.Axis.X;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import gcl.World;
import gcl.comm.Communicator;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.internal.field.GridAccess;
import gcl.internal.plan.PeerIndices;
import gcl.internal.runtime.GroupCommunicator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MeshTest {
  private static final long[] NONE = {};

  @Test
  void ownedElementsComeFirstAndGhostsInTheOrderGiven() {
    World.run(
        2,
        comm -> {
          long[] owned = comm.rank() == 0 ? new long[] {Long.MAX_VALUE, 0, Long.MIN_VALUE} : NONE;
          long[] needed = {Long.MIN_VALUE, 0, Long.MIN_VALUE};
          try (Mesh mesh = Mesh.open(comm, owned, needed)) {
            LongField ids = mesh.field("ids").longs();
            IntStream.range(0, mesh.owned()).forEach(n -> ids.set(n, mesh.id(n)));
            HaloExchange.plan(ids).exchange();
            assertThat(mesh.ghosts()).isEqualTo(3);
            assertThat(mesh.size()).isEqualTo(owned.length + 3);
            for (int n = 0; n < 3; n++) {
              assertThat(ids.get(owned.length + n)).isEqualTo(needed[n]);
              assertThat(mesh.id(owned.length + n)).isEqualTo(needed[n]);
            }
            assertThat(mesh.index(Long.MIN_VALUE)).isEqualTo(comm.rank() == 0 ? 2 : 0);
            assertThat(mesh.contains(Long.MAX_VALUE)).isEqualTo(comm.rank() == 0);
            assertThatIllegalArgumentException()
                .isThrownBy(() -> mesh.index(7))
                .withMessageContaining("has no element with id 7");
            assertThatIndexOutOfBoundsException().isThrownBy(() -> mesh.id(mesh.size()));
          }
        });
  }

  @Test
  void anEmptyMeshAndTooManyGhostsAreRefusedOnAllRanks() {
    World.run(
        2,
        comm -> {
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Mesh.open(comm, NONE, NONE))
              .withMessageContaining("no rank owns any id");
          long[] needed = new long[comm.rank() * ((1 << 24) + 1)];
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Mesh.open(comm, new long[] {comm.rank()}, needed))
              .withMessageContaining("rank 1 owns 1 ids and needs 16777217");
        });
  }

  @Test
  void ranksThatPlanOnDifferentMeshesAllFail() {
    World.run(
        2,
        comm -> {
          try (Mesh a = pair(comm, 1 - comm.rank());
              Mesh b = pair(comm, comm.rank())) {
            DoubleField u = (comm.rank() == 0 ? a : b).doubles("u");
            assertThatIllegalArgumentException()
                .isThrownBy(() -> HaloExchange.plan(u))
                .withMessageContainingAll("ranks disagree", "of 2 elements and 2 ghosts");
          }
        });
  }

  @Test
  void whatOnlyBoxesCanDoIsRefused() {
    World.run(
        1,
        comm -> {
          try (Mesh mesh = pair(comm, 0);
              Grid grid = Grid.of(4).open(comm)) {
            DoubleField u = mesh.doubles("u");
            assertRefused(() -> HaloExchange.plan(Ghosts.FACES, u), "fills all of its ghosts");
            assertRefused(
                () -> HaloExchange.plan(u, grid.doubles("v")), "another mesh than the first field");
            assertRefused(() -> HaloExchange.plan(grid.doubles("v"), u), "another grid");
            assertRefused(() -> HaloExchange.plan(mesh.field("w").halo(0).doubles()), "its halo");
            assertRefused(() -> HaloExchange.plan(mesh.field("w").staggered(X).ints()), "stagger");
          }
        });
  }

  @Test
  void listsMayChangeUnderTheSameFields() {
    World.run(
        2,
        comm -> {
          try (Grid store = GridAccess.listGrid(GroupCommunicator.of(comm), 9 + comm.rank())) {
            IntField u = store.field("u").ints();
            IntStream.range(0, 4).forEach(n -> u.set(n, 10 * comm.rank() + n));
            int other = 1 - comm.rank();
            for (int pick = 0; pick < 4; pick++) {
              GridAccess.link(
                  store,
                  List.of(
                      new PeerIndices(other, new int[] {pick, 0, pick}, new int[] {8, 4, 6}),
                      new PeerIndices(comm.rank(), new int[] {pick}, new int[] {5})));
              try (HaloExchange halo = HaloExchange.plan(u)) {
                halo.exchange();
              }
              assertThat(new int[] {u.get(4), u.get(5), u.get(6), u.get(8)})
                  .containsExactly(
                      10 * other, 10 * comm.rank() + pick, 10 * other + pick, 10 * other + pick);
            }
          }
        });
  }

  @Test
  void listsThatWouldRaceOrLeaveTheFieldAreRefused() {
    World.run(
        1,
        comm -> {
          try (Grid store = GridAccess.listGrid(GroupCommunicator.of(comm), 4)) {
            assertRefused(() -> link(store, 0, 1, 2, 2), "receive index 2 twice");
            assertRefused(() -> link(store, 0, 2, 2, 3), "both send and receive index 2");
            link(store, 0, 1, 4, 2);
            assertRefused(() -> HaloExchange.plan(store.doubles("u")), "has 4 elements");
          }
        });
  }

  private static void link(Grid store, int from, int alsoFrom, int to, int alsoTo) {
    GridAccess.link(
        store, List.of(new PeerIndices(0, new int[] {from, alsoFrom}, new int[] {to, alsoTo})));
  }

  private static Mesh pair(Communicator comm, long needed) {
    return Mesh.open(comm, new long[] {comm.rank()}, new long[] {needed});
  }

  private static void assertRefused(Runnable call, String words) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(words);
  }
}
