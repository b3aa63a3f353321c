package gcl;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.grid.Boundary.even;
import static gcl.grid.Boundary.odd;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import gcl.PortableCases.Case;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.global.Global;
import gcl.global.Grids;
import gcl.global.Redistribution;
import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.IntField;
import gcl.grid.Mesh;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.io.NetcdfReader;
import gcl.io.NetcdfWriter;
import gcl.memory.ScalarType;
import gcl.particle.ParticleAttribute;
import gcl.particle.Particles;
import gcl.window.Region;
import gcl.window.Scale;
import gcl.window.Window;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Programs as a user would first write them, on two ranks or more, with their right values. */
final class ObviousCases {
  static final List<Case> ALL =
      List.of(
          new Case("columns stay whole", ObviousCases::wholeColumns),
          new Case("copies that differ are refused", ObviousCases::splitColumns),
          new Case("idle ranks have no say in a profile", ObviousCases::profile),
          new Case("an exchange follows a swap", ObviousCases::swap),
          new Case("output and checkpoints follow a swap", ObviousCases::swapAndWrite),
          new Case("unlike fields do not swap", ObviousCases::unlikeFields),
          new Case("calls that name axes add up", ObviousCases::specsAddUp),
          new Case("deposits are conserved at walls", ObviousCases::deposits),
          new Case("an index that is left out is refused", ObviousCases::missingIndex),
          new Case("a wide halo has its walls at every step", ObviousCases::wideHalo),
          new Case("a mesh has no interior and no domain", ObviousCases::mesh),
          new Case("a window is shifted within itself", ObviousCases::window),
          new Case("ghosts have every attribute", ObviousCases::attributes),
          new Case("a particle's cell is its rank's", ObviousCases::cells));

  private ObviousCases() {}

  private static DoubleField columnTotals(Grid grid) {
    DoubleField totals = grid.field("totals").axes(X, Y).doubles();
    grid.owned().forEach((i, j, _) -> totals.set(i, j, totals.get(i, j) + 1));
    return totals;
  }

  private static void wholeColumns(Communicator comm) {
    try (Grid grid = Grid.of(52, 35, 60).halo(Halo.of(3, 3, 0)).open(comm)) {
      DoubleField totals = columnTotals(grid);
      totals.owned().forEach((i, j, _) -> assertThat(totals.get(i, j)).isEqualTo(60));
      assertThat(Global.sum(totals)).isEqualTo(52 * 35 * 60);
    }
  }

  private static void splitColumns(Communicator comm) {
    try (Grid grid = Grid.of(8, 8, 8).halo(1).ranks(1, 1, 0).open(comm);
        Grid single = Grids.onRank(grid, 0).open(comm)) {
      DoubleField flux = grid.field("flux").axes(X, Y).doubles();
      DoubleField gathered = single.field("gathered").axes(X, Y).doubles();
      if (grid.owned().z1() == 8) {
        flux.owned().forEach((i, j, _) -> flux.set(i, j, 3));
      }
      List<Runnable> readers =
          List.of(
              () -> Global.sum(flux),
              () -> Global.max(flux),
              () -> Global.dot(grid.field("zeros").axes(X, Y).doubles(), flux),
              () -> Global.gather(0, flux),
              () -> Redistribution.plan(flux, gathered).run());
      for (Runnable reader : readers) {
        assertThatIllegalArgumentException()
            .isThrownBy(reader::run)
            .withMessageContainingAll("\"flux\" lacks [z]", "ranks(0, 0, 1)", "combineCopies");
      }
      DoubleField whole = grid.field("whole").axes(Y, X).halo(0).doubles();
      Global.combineCopies(flux, whole, Reduction.SUM);
      assertThat(Global.sum(whole)).isEqualTo(3 * 64);
      for (DoubleField unfit : List.of(flux, gathered, grid.doubles("solid"))) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> Global.combineCopies(flux, unfit, Reduction.SUM));
      }

      DoubleField totals = columnTotals(grid);
      Global.combineCopies(totals, whole, Reduction.SUM);
      Global.combineCopies(totals, whole, Reduction.SUM); // as for a running total
      assertThat(Global.sum(whole)).isEqualTo(512);
      assertThat(Arrays.stream(Global.gather(0, whole)).sum())
          .isEqualTo(comm.rank() == 0 ? 512 : 0);
    }
  }

  private static void profile(Communicator comm) {
    int[] parts = IntStream.range(0, comm.size()).map(rank -> rank == 0 ? 0 : 3).toArray();
    try (Grid grid = Grid.of(3 * comm.size() - 3, 4, 5).split(X, parts).open(comm)) {
      IntField partial = grid.field("parts").axes(Z).components(2).ints();
      IntField least = grid.field("least").axes(Z).components(2).ints();
      if (!grid.owned().isEmpty()) {
        partial.owned().forEach((_, _, k) -> partial.set(0, 0, k, 1, 10 * k + comm.rank()));
      }
      Global.combineCopies(partial, least, Reduction.MIN);
      least.owned().forEach((_, _, k) -> assertThat(least.get(0, 0, k, 1)).isEqualTo(10 * k + 1));
      assertThat(Global.of(least).longSum()).isEqualTo(105);
    }
  }

  private static void swap(Communicator comm) {
    try (Grid grid = Grid.of(4 * comm.size(), 3).periodic(X).halo(1).ranks(0, 1).open(comm)) {
      for (Route route : Route.values()) {
        DoubleField u = grid.field("u").boundary(Y, odd()).doubles();
        DoubleField next = grid.doubles("next");
        HaloExchange halo = HaloExchange.plan(u);
        halo.pin(route);
        for (int step = 1; step <= 3; step++) {
          next.owned().forEach((i, j, _) -> next.set(i, j, u.get(i, j) + 1));
          u.swap(next);
          halo.exchange();
          assertThat(u.get(u.owned().x0() - 1, 1)).isEqualTo(step);
          assertThat(u.get(u.owned().x1(), -1)).isEqualTo(-step);
          assertThat(Global.max(next).value()).isEqualTo(step - 1);
        }
        next.close();
        assertThat(Global.min(u).value()).isEqualTo(3);
      }
    }
  }

  private static void swapAndWrite(Communicator comm) {
    try (var folder = new SharedFolder(comm);
        Grid grid = Grid.of(7, 5).open(comm)) {
      DoubleField u = grid.doubles("u");
      DoubleField next = grid.doubles("next");
      try (NetcdfWriter out = NetcdfWriter.to(folder.file("out.nc")).fields(u).create()) {
        for (int step = 1; step <= 3; step++) {
          next.owned().forEach((i, j, _) -> next.set(i, j, u.get(i, j) + 1));
          u.swap(next);
          out.append(step);
        }
      }
      Checkpoint.write(folder.file("state.nc"), Metadata.NONE, u, next);
      try (NetcdfReader out = NetcdfReader.open(comm, folder.file("out.nc"));
          NetcdfReader state = NetcdfReader.open(comm, folder.file("state.nc"))) {
        assertThat(out.variable("u").at("x", 6).at("y", 4).values()).containsExactly(1, 2, 3);
        assertThat(state.variable("u").at("y", 4).values()).containsOnly(3);
        assertThat(state.variable("next").at("y", 4).values()).containsOnly(2);
      }
    }
  }

  private static void unlikeFields(Communicator comm) {
    try (Grid grid = Grid.of(12, 5).halo(1).open(comm);
        Grid other = Grid.of(12, 5).halo(1).open(comm)) {
      DoubleField u = grid.field("u").boundary(Boundary.of((_, _, _, _) -> 1)).doubles();
      DoubleField v = grid.field("v").boundary(Boundary.of((_, _, _, _) -> 2)).doubles();
      HaloExchange halo = HaloExchange.plan(u);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> halo.exchange(v))
          .withMessageContainingAll("\"v\" has another function in its boundary", "swap()");
      u.swap(v);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> u.swap(grid.floats("f")))
          .withMessageContainingAll("\"u\" is (double", "\"f\" is (float");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> u.swap(grid.field("wide").halo(2).doubles()))
          .withMessageContainingAll("halo (1, 1, 0)", "halo (2, 2, 0)");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> u.swap(other.doubles("w")))
          .withMessageContaining("different grids");
    }
  }

  private static void specsAddUp(Communicator comm) {
    try (Grid grid = Grid.of(12, 7, 3).periodic(X).periodic(Y).halo(1).open(comm);
        Particles atoms = Particles.in(1, 1).periodic(X).periodic(Y).open(comm)) {
      assertThat(List.of(X, Y, Z))
          .filteredOn(grid.decomposition()::isPeriodic)
          .containsExactly(X, Y);
      assertThat(grid.field("e").staggered(X).staggered(Y).layout().staggered())
          .containsExactly(X, Y);
      assertThat(grid.field("s").axes(Z).axes(X).layout().axes()).containsExactly(Z, X);
      assertThat(atoms.owner(1.1, -0.9)).isEqualTo(atoms.owner(0.1, 0.1));

      DoubleField u = grid.doubles("u");
      u.owned().forEach((i, j, k) -> u.set(i, j, k, 1));
      HaloExchange.plan(Ghosts.ALL.along(X).along(Y), u).exchange();
      assertThat(u.get(u.owned().x0() - 1, u.owned().y1(), u.owned().z0())).isEqualTo(1);

      int cells = grid.owned().size(X);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> grid.field("late").extent(X, 1, 1, 1, cells, cells + 2).staggered(X))
          .withMessageContaining("call staggered() first");
    }
  }

  private static void deposits(Communicator comm) {
    try (Grid grid = Grid.of(8).halo(1).open(comm)) {
      DoubleField charge = grid.field("charge").boundary(even()).doubles();
      DoubleField current = grid.field("current").staggered(X).boundary(odd()).doubles();
      grid.owned()
          .forEach(
              (i, _, _) -> {
                for (int side = -1; side <= 1; side++) {
                  charge.set(i + side, charge.get(i + side) + (side == 0 ? 0.5 : 0.25));
                  current.set(i + side, current.get(i + side) + i + 1);
                }
              });
      HaloExchange.plan(charge, current).accumulate(Reduction.SUM);
      assertThat(Global.sum(charge)).isEqualTo(8);
      // Face 1 gets 1 + 2 + 3, less the 1 at its mirror image. The walls carry none.
      double[] faces = {0, 5, 9, 12, 15, 18, 21, 15, 0};
      current.owned().forEach((i, _, _) -> assertThat(current.get(i)).isEqualTo(faces[i]));

      DoubleField open = grid.field("open").boundary(Boundary.of((_, _, _, m) -> m)).doubles();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> HaloExchange.plan(open).accumulate(Reduction.SUM))
          .withMessageContaining("cannot be run backwards");
    }
  }

  private static void missingIndex(Communicator comm) {
    try (Grid grid = Grid.of(12, 5, 3).halo(1).ranks(0, 1, 1).open(comm)) {
      int i = grid.owned().x0();
      DoubleField u = grid.doubles("u");
      IntField section = grid.field("section").axes(Z, X).ints();
      IntField surface = grid.field("surface").axes(X, Y).ints();
      List<Runnable> noZ =
          List.of(
              () -> u.get(i, 2),
              () -> u.set(i, 2, 1.5),
              () -> section.get(i, 0),
              () -> section.set(i, 7));
      for (Runnable access : noZ) {
        assertThatIndexOutOfBoundsException()
            .isThrownBy(access::run)
            .withMessageContaining("got no index in z");
      }
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> surface.get(i))
          .withMessageContaining("got no index in y");
      surface.set(i, 2, 7);
      assertThat(surface.get(i, 2, 0)).isEqualTo(7);
    }
  }

  /** Smooths with an exchange at every step, and then with one at every fourth. */
  private static void wideHalo(Communicator comm) {
    GridSpec spec = Grid.of(9, 5 * comm.size()).halo(4).ranks(1, 0);
    try (Grid grid = spec.open(comm)) {
      assertThat(smoothed(grid, 4)).isEqualTo(smoothed(grid, 1));
    }
  }

  private static double[] smoothed(Grid grid, int stepsPerExchange) {
    Boundary inflow = Boundary.of((i, j, _, mirror) -> 0.5 * mirror + i + j);
    DoubleField u =
        grid.field("u").staggered(X).boundary(X, inflow, odd(3)).boundary(Y, even()).doubles();
    DoubleField next = grid.field("next").staggered(X).doubles();
    u.owned().forEach((i, j, _) -> u.set(i, j, (i * 7 + j * j) % 11));
    HaloExchange halo = HaloExchange.plan(u);
    for (int step = 0; step < 8; step++) {
      if (step % stepsPerExchange == 0) {
        halo.exchange();
      } else {
        halo.applyBoundaries();
      }
      Box valid = u.owned().grow(Halo.of(3 - step % stepsPerExchange)).intersect(u.domain());
      valid.forEach(
          (i, j, _) -> {
            double around = u.get(i - 1, j) + u.get(i + 1, j) + u.get(i, j - 1) + u.get(i, j + 1);
            next.set(i, j, 0.5 * u.get(i, j) + 0.125 * around);
          });
      u.swap(next);
    }
    return Global.gather(0, u);
  }

  private static void mesh(Communicator comm) {
    long next = (comm.rank() + 1L) % comm.size();
    try (Mesh mesh =
        Mesh.open(comm, new long[] {comm.rank(), -1L - comm.rank()}, new long[] {next})) {
      DoubleField u = mesh.doubles("u");
      assertThat(u.interior().isEmpty()).isTrue();
      assertThat(u.rim()).containsExactly(u.owned());
      assertThatIllegalStateException().isThrownBy(u::domain).withMessageContaining("on a mesh");
    }
  }

  private static void window(Communicator comm) {
    long count = 5000;
    try (Window window = Window.allocate(comm, 8 * (count + 2))) {
      MemorySegment own = window.segment();
      Span all = Span.of(own, ScalarType.LONG);
      Region evens = Region.of(0, 8).repeated(count / 2, 16);
      Region laterEvens = Region.of(16, 8).repeated(count / 2, 16);
      List<Runnable> shiftsByTwo =
          List.of(
              () -> window.put(all, evens, comm.rank(), laterEvens),
              () -> window.get(comm.rank(), evens, all, laterEvens),
              () -> window.accumulate(Scale.of(-1), all.slice(0, count), comm.rank(), 16));
      for (Runnable shift : shiftsByTwo) {
        own.copyFrom(MemorySegment.ofArray(LongStream.range(0, count + 2).toArray()));
        window.barrier();
        shift.run();
        window.barrier();
        assertThat(own.getAtIndex(JAVA_LONG, count))
            .isEqualTo(shift.equals(shiftsByTwo.getLast()) ? 2 : count - 2);
      }
    }
  }

  private static void attributes(Communicator comm) {
    try (Particles atoms = Particles.in(comm.size()).periodic(X).open(comm)) {
      ParticleAttribute<double[]> charge = atoms.doubles("charge", 1);
      ParticleAttribute<int[]> kind = atoms.ints("kind", 1);
      double[] beforeGrowing = charge.array();
      atoms.add(1);
      atoms.positions().array()[0] = comm.rank() + 0.5;
      charge.array()[0] = -1;
      kind.array()[0] = 7;
      atoms.findGhosts(0.75);
      assertThat(Arrays.copyOf(charge.array(), atoms.size())).containsExactly(-1, -1, -1);
      assertThat(Arrays.copyOf(kind.array(), atoms.size())).containsExactly(7, 7, 7);
      assertThat(beforeGrowing[0]).isNaN();
      atoms.findGhosts(0.75, kind);
      assertThat(Arrays.copyOf(charge.array(), atoms.size())).containsExactly(-1, 0, 0);
      assertThat(Arrays.copyOf(kind.array(), atoms.size())).containsExactly(7, 7, 7);
    }
  }

  /** Particles lie on each edge between cells, as a solver computes it, and a hair to each side. */
  private static void cells(Communicator comm) {
    for (int count : new int[] {7, 30, 49, 500}) {
      IntUnaryOperator alone = cellsOf(comm.self(), count);
      IntUnaryOperator shared = cellsOf(comm, count);
      for (int id = 0; id < 3 * count; id++) {
        assertThat(shared.applyAsInt(id)).isIn(-1, alone.applyAsInt(id));
        assertThat(Math.floorMod(id / 3 - alone.applyAsInt(id), count)).isIn(0, 1);
      }
    }
  }

  /** Returns the cell of each particle that this rank owns, by its id, and -1 for the others. */
  private static IntUnaryOperator cellsOf(Communicator comm, int count) {
    double length = 0.7;
    try (Grid grid = Grid.of(count).periodic(X).open(comm);
        Particles atoms = Particles.in(length).like(grid.decomposition()).open(comm)) {
      ParticleAttribute<int[]> id = atoms.ints("id", 1);
      atoms.add(comm.rank() == 0 ? 3 * count : 0);
      for (int n = 0; n < atoms.owned(); n++) {
        int cell = n / 3;
        double edge = cell * (length / count);
        atoms.positions().array()[n] = edge + (n % 3 - 1) * Math.ulp(edge);
        id.array()[n] = n;
      }
      if (comm.rank() == 0) {
        assertThatIllegalStateException()
            .isThrownBy(() -> atoms.cell(0, X))
            .withMessageContaining("call migrate() first");
      }
      atoms.migrate();
      int[] cells = new int[3 * count];
      Arrays.fill(cells, -1);
      for (int n = 0; n < atoms.owned(); n++) {
        assertThat(atoms.cell(n, X)).isBetween(grid.owned().x0(), grid.owned().x1() - 1);
        cells[id.array()[n]] = atoms.cell(n, X);
      }
      return n -> cells[n];
    }
  }
}
