package gcl;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.memory.ScalarType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import gcl.PortableCases.Case;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Box;
import gcl.global.Global;
import gcl.global.Redistribution;
import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import gcl.halo.GhostCheck;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.io.NetcdfWriter;
import gcl.particle.ParticleAttribute;
import gcl.particle.ParticleExchange;
import gcl.particle.Particles;
import gcl.window.Window;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** What an exchange holds between begin and end is refused to other calls, and nothing else is. */
final class OpenExchangeCases {
  static final List<Case> ALL =
      List.of(
          new Case("a reverse exchange holds its owned cells", OpenExchangeCases::reverse),
          new Case("a forward exchange holds its ghosts", OpenExchangeCases::forward),
          new Case("files keep off what is held", OpenExchangeCases::files),
          new Case("exchanges share a field but no ghost", OpenExchangeCases::twoExchanges),
          new Case("the accessors keep off what is held", OpenExchangeCases::accessors),
          new Case("so do they under two exchanges", OpenExchangeCases::twoHolds),
          new Case("a second field on an array is held too", OpenExchangeCases::alias),
          new Case("only a sum holds the cells at a wall", OpenExchangeCases::wall),
          new Case("meshes and particles are held too", OpenExchangeCases::lists),
          new Case("a boundary's function cannot call the library", OpenExchangeCases::reentry));

  private static final String HELD = "which has begun and not ended";

  private OpenExchangeCases() {}

  private static Grid open(Communicator comm) {
    return Grid.of(6 * comm.size(), 5).periodic(X).halo(1).ranks(0, 1).open(comm);
  }

  private static DoubleField ones(Grid grid, String name) {
    DoubleField u = grid.doubles(name);
    u.allocated().forEach((i, j, _) -> u.set(i, j, 1));
    return u;
  }

  private static void refused(String words, Runnable... calls) {
    for (Runnable call : calls) {
      assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining(words);
    }
  }

  private static void reverse(Communicator comm) {
    try (Grid grid = open(comm)) {
      DoubleField u = ones(grid, "u");
      DoubleField v = ones(grid, "v");
      HaloExchange halo = HaloExchange.plan(u);
      HaloExchange back = halo.reverse(Reduction.SUM);
      Redistribution copy = Redistribution.plan(u, v);
      back.begin();
      refused(
          "field \"u\" is held by the reverse exchange of \"u\"",
          () -> Global.sum(u),
          () -> Global.dot(v, u),
          () -> Global.min(u),
          () -> Global.gather(0, u),
          () -> GhostCheck.verify(u),
          () -> comm.broadcast(0, Span.of(u.segment(), DOUBLE)),
          () ->
              comm.allReduce(
                  Span.of(u.segment(), DOUBLE).slice(u.layout().index(u.owned().x0(), 2, 0), 1),
                  Reduction.SUM),
          () -> halo.accumulate(Reduction.MAX),
          halo::exchange,
          halo::begin,
          copy::run);
      assertThat(Global.sum(v)).isEqualTo(30 * comm.size());
      back.end();
      assertThat(Global.sum(u)).isEqualTo(40 * comm.size());
    }
  }

  private static void forward(Communicator comm) {
    try (Grid grid = open(comm);
        Window window = Window.allocate(comm, 4096)) {
      DoubleField u = ones(grid, "u");
      DoubleField v = grid.doubles("v");
      HaloExchange halo = HaloExchange.plan(u);
      HaloExchange again = HaloExchange.plan(u);
      Redistribution copy = Redistribution.plan(u, v);
      Span row = Span.of(u.segment(), DOUBLE).slice(u.layout().index(u.owned().x0(), 2, 0), 6);
      halo.begin();
      double[] all = Global.gather(0, u);
      refused(
          HELD,
          () -> Global.scatter(0, all, u),
          () -> Global.combineCopies(v, u, Reduction.SUM),
          () -> copy.run(v, u),
          () -> u.swap(v),
          () -> v.swap(u),
          () -> comm.allReduce(row, Reduction.SUM),
          () -> comm.receive(0, 0, row),
          () -> window.get(0, 0, row),
          () -> again.accumulate(Reduction.SUM),
          again::applyBoundaries,
          again::tune);
      copy.run();
      window.put(row, comm.rank(), 0);
      assertThat(Global.sum(u)).isEqualTo(30 * comm.size()).isEqualTo(Global.sum(v));
      halo.end();
      u.swap(v);
    }
  }

  private static void files(Communicator comm) {
    try (var folder = new SharedFolder(comm);
        Grid grid = open(comm)) {
      DoubleField u = ones(grid, "u");
      Path state = folder.file("state.nc");
      Checkpoint.write(state, Metadata.NONE, u);
      HaloExchange halo = HaloExchange.plan(u);
      HaloExchange back = halo.reverse(Reduction.SUM);
      try (NetcdfWriter out = NetcdfWriter.to(folder.file("out.nc")).fields(u).create();
          Checkpoint saved = Checkpoint.open(comm, state)) {
        halo.begin();
        out.append(0);
        refused(HELD, () -> saved.restore(u));
        halo.end();
        back.begin();
        refused(HELD, () -> out.append(1), () -> Checkpoint.write(state, Metadata.NONE, u));
        back.end();
        out.append(1);
        assertThat(out.records()).isEqualTo(2);
      }
    }
  }

  private static void twoExchanges(Communicator comm) {
    try (Grid grid = Grid.of(6 * comm.size(), 5).periodic(X, Y).halo(1).open(comm)) {
      DoubleField u = grid.doubles("u");
      u.owned().forEach((i, j, _) -> u.set(i, j, 100 * i + j));
      HaloExchange low = HaloExchange.plan(Ghosts.FACES.along(X).levels(Y, 0, 2), u);
      HaloExchange high = HaloExchange.plan(Ghosts.FACES.along(X).levels(Y, 2, 5), u);
      HaloExchange across = HaloExchange.plan(Ghosts.FACES.along(Y), u);
      List<HaloExchange> apart = List.of(low, high, across);
      apart.forEach(HaloExchange::begin);
      refused(HELD, HaloExchange.plan(Ghosts.FACES.along(X).levels(Y, 1, 3), u)::begin);
      apart.forEach(HaloExchange::end);
      GhostCheck.verify(Ghosts.FACES, u);
    }
  }

  private static void accessors(Communicator comm) {
    try (Grid grid = open(comm)) {
      DoubleField dense = ones(grid, "dense");
      DoubleField columns = grid.field("columns").axes(Y, X).doubles();
      HaloExchange halo = HaloExchange.plan(dense, columns);
      Box own = grid.owned();
      halo.begin();
      for (DoubleField u : List.of(dense, columns)) {
        refused("in the ghost (%d, 2, 0)".formatted(own.x1()), () -> u.get(own.x1(), 2));
        refused("in the owned cell (%d, 2, 0)".formatted(own.x0()), () -> u.set(own.x0(), 2, 5));
        u.set(own.x0() + 1, -1, 7); // beyond an edge with no boundary, and so the solver's
        assertThat(u.get(own.x0() + 1, -1)).isEqualTo(7);
      }
      assertThat(dense.get(own.x0(), 2)).isEqualTo(1);
      halo.end();
      assertThat(dense.get(own.x1(), 2)).isEqualTo(1);

      HaloExchange back = halo.reverse(Reduction.SUM);
      back.begin();
      refused(
          "between begin() and end()",
          () -> dense.set(own.x1(), 2, 5),
          () -> dense.get(own.x0(), 2));
      dense.set(own.x0() + 1, 2, dense.get(own.x0() + 2, 2) + 1);
      back.end();
      assertThat(dense.get(own.x0() + 1, 2)).isEqualTo(2).isEqualTo(dense.get(own.x0(), 2));
    }
  }

  private static void twoHolds(Communicator comm) {
    try (Grid grid = Grid.of(6 * comm.size(), 5).periodic(X, Y).halo(1).ranks(0, 1).open(comm)) {
      DoubleField u = ones(grid, "u");
      HaloExchange alongX = HaloExchange.plan(Ghosts.FACES.along(X), u);
      HaloExchange alongY = HaloExchange.plan(Ghosts.FACES.along(Y), u);
      int i = grid.owned().x0();
      alongX.begin();
      alongY.begin();
      refused(
          "between begin() and end()",
          () -> u.get(i - 1, 2),
          () -> u.get(i, -1),
          () -> u.set(i, 2, 5),
          () -> u.set(i + 1, 4, 5));
      u.set(i + 1, 3, u.get(i, 0));
      alongX.end();
      refused("between begin() and end()", () -> u.get(i, 5));
      assertThat(u.get(i - 1, 2)).isEqualTo(1);
      alongY.end();
    }
  }

  private static void alias(Communicator comm) {
    try (Grid grid = open(comm)) {
      double[] array = new double[8 * 7];
      Arrays.fill(array, 1);
      DoubleField u = grid.field("u").in(array).doubles();
      DoubleField same = grid.field("same").in(array).doubles();
      HaloExchange back = HaloExchange.plan(u).reverse(Reduction.SUM);
      back.begin();
      refused(
          HELD,
          () -> Global.sum(same),
          () -> Global.combineCopies(grid.doubles("v"), same, Reduction.SUM));
      back.end();
      assertThat(Global.sum(same)).isEqualTo(40 * comm.size());
    }
  }

  private static void wall(Communicator comm) {
    try (Grid grid = Grid.of(6 * comm.size(), 5).halo(1).ranks(0, 1).open(comm)) {
      DoubleField u = grid.field("u").boundary(Y, Boundary.even()).doubles();
      HaloExchange halo = HaloExchange.plan(u);
      int i = grid.owned().x0() + 1;
      halo.reverse(Reduction.MAX).begin();
      u.set(i, 0, 3);
      halo.reverse(Reduction.MAX).end();
      halo.reverse(Reduction.SUM).begin();
      refused("in the owned cell", () -> u.set(i, 0, 4));
      halo.reverse(Reduction.SUM).end();
      assertThat(u.get(i, 0)).isEqualTo(3);
    }
  }

  private static void lists(Communicator comm) {
    long next = (comm.rank() + 1L) % comm.size();
    try (Mesh mesh = Mesh.open(comm, new long[] {comm.rank()}, new long[] {next});
        Particles atoms = Particles.in(comm.size()).periodic(X).open(comm)) {
      DoubleField u = mesh.doubles("u");
      HaloExchange halo = HaloExchange.plan(u);
      halo.begin();
      refused("in the ghost (1, 0, 0)", () -> u.get(1));
      halo.end();

      ParticleAttribute<double[]> force = atoms.doubles("force", 1);
      ParticleExchange refresh = ParticleExchange.plan(force);
      ParticleExchange back = ParticleExchange.plan(force).reverse(Reduction.SUM);
      atoms.findGhosts(0.5);
      back.begin();
      refused(HELD, refresh::exchange);
      back.end();
      refresh.exchange();
    }
  }

  private static void reentry(Communicator comm) {
    try (Grid grid = Grid.of(6 * comm.size(), 5).halo(1).ranks(0, 1).open(comm)) {
      DoubleField v = ones(grid, "v");
      Boundary mean = Boundary.of((_, _, _, _) -> Global.sum(v));
      HaloExchange halo = HaloExchange.plan(grid.field("u").boundary(Y, mean).doubles());
      refused("a boundary's function has called the library", halo::exchange);
      assertThat(Global.sum(v)).isEqualTo(30 * comm.size());
    }
  }
}
