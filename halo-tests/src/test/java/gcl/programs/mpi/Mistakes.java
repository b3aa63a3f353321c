package gcl.programs.mpi;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.halo.GhostCheck;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.window.Window;
import java.util.Optional;

/**
 * The ranks' side of {@link MistakesTest}, on two ranks. The mistakes that a job survives come
 * first, and then the one that {@code args} name.
 */
final class Mistakes {
  static final String SURVIVED = "all were caught";

  private static final GridSpec GRID = Grid.of(12, 5).periodic(X).halo(2).ranks(2, 1);

  private Mistakes() {}

  public static void main(String[] args) {
    World.run(2, Mistakes::disagree);
    World.run(2, comm -> race(comm, Boolean.getBoolean("tests.full") ? 300 : 15));
    System.setProperty("gcl.checking", "on");
    World.run(2, Mistakes::misuseGhosts);
    System.out.println(SURVIVED);
    World.run(2, args[0].equals("order") ? Mistakes::swapExchanges : Mistakes::leakWindow);
  }

  private static void disagree(Communicator comm) {
    boolean first = comm.rank() == 0;
    refused(() -> Grid.of(12, first ? 5 : 6).open(comm), "12x5", "12x6");
    refused(() -> (first ? GRID : GRID.periodic(X, Y)).open(comm), "[x]", "[x, y]");
    try (Grid grid = GRID.open(comm)) {
      GridField u = grid.doubles("u");
      GridField v = grid.doubles("v");
      refused(
          () -> HaloExchange.plan(Ghosts.ALL.lines(first ? 1 : 2), u), "(1, 1, 0)", "(2, 2, 0)");
      refused(() -> HaloExchange.plan(first ? u : grid.floats("u")), "double", "float");
      refused(
          () -> HaloExchange.plan(first ? new GridField[] {u} : new GridField[] {u, v}),
          "1 field",
          "2 fields");
      refused(() -> HaloExchange.plan(first ? u : v, first ? v : u), "\"u\"", "\"v\"");
    }
  }

  private static void refused(Runnable call, String first, String second) {
    assertThat(assertThrows(IllegalArgumentException.class, call::run).getMessage())
        .containsSubsequence("ranks disagree: rank 0 has ", first, "but rank 1 has ", second);
  }

  private static void race(Communicator comm, int rounds) {
    for (int seed = 0; seed < rounds; seed++) {
      Racing.run(comm, Optional.empty(), 2L * seed + comm.rank());
      Racing.run(comm.self(), Optional.empty(), 2L * seed + comm.rank());
    }
  }

  private static void misuseGhosts(Communicator comm) {
    try (Grid grid = GRID.open(comm)) {
      DoubleField u = grid.doubles("u");
      int x0 = u.owned().x0();
      u.owned().forEach((i, j, _) -> u.set(i, j, 1.0));
      HaloExchange narrow = HaloExchange.plan(Ghosts.ALL.lines(1), u);
      narrow.exchange();
      assertThat(u.get(x0 - 1, 2)).isEqualTo(1);
      assertThat(u.get(x0 - 2, 2)).isNaN();
      assertThatIllegalStateException()
          .isThrownBy(() -> GhostCheck.verify(u))
          .withMessageContainingAll("rank 0: field \"u\" has NaN", "20 ghosts are stale");
      narrow.begin();
      u.segment().setAtIndex(JAVA_DOUBLE, u.layout().index(x0, 3, 0), 4.0);
      assertThatIllegalStateException()
          .isThrownBy(narrow::end)
          .withMessageContaining("the owned cell (%d, 3) went from 1.0 to 4.0", x0);
    }
  }

  private static void swapExchanges(Communicator comm) {
    try (Grid grid = GRID.open(comm)) {
      HaloExchange u = HaloExchange.plan(grid.doubles("u"));
      HaloExchange v = HaloExchange.plan(grid.doubles("v"));
      (comm.rank() == 0 ? u : v).exchange();
      (comm.rank() == 0 ? v : u).exchange();
    }
  }

  private static void leakWindow(Communicator comm) {
    Window window = Window.allocate(comm, 1 << 16);
    if (comm.rank() == 0) {
      window.close();
    }
  }
}
