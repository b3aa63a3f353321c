package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.grid.Boundary;
import gcl.grid.Device;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.halo.HaloExchange;
import gcl.memory.ScalarType;
import java.util.List;

/** The contract of staggered fields and physical boundaries. */
final class WallChecks {
  static final List<Check> ALL =
      List.of(
          new Check("halo.walls", WallChecks::random),
          new Check("halo.faces", WallChecks::faces),
          new Check("halo.channel", WallChecks::channel),
          new Check("halo.other-walls", WallChecks::disagreement));

  private WallChecks() {}

  private static void random(Communicator comm, CheckRun run) {
    boolean withFunctions = run.device().isEmpty();
    run.device().ifPresent(device -> refusesFunctions(comm, run, device));
    run.repeat(
        () ->
            HaloChecks.bothForms(
                WallCases.draw(run.random(), comm.size(), withFunctions), comm, run));
  }

  private static void refusesFunctions(Communicator comm, CheckRun run, Device device) {
    try (Grid grid = Grid.of(10).halo(1).open(comm)) {
      run.expectBadInput(
          () ->
              grid.field("u").boundary(Boundary.of(WallCase.FORMULA)).on(device, ScalarType.FLOAT),
          "a device runs no Java");
    }
  }

  /** A bounded grid of 2x2 cells has three rows of faces, and each of them has ghosts. */
  private static void faces(Communicator comm, CheckRun run) {
    try (Grid grid = twoAcross(Grid.of(2, 2), comm).halo(1).open(comm)) {
      DoubleField v = grid.field("v").staggered(Y).doubles();
      v.allocated()
          .forEach((i, j, _) -> v.set(i, j, v.owned().contains(i, j, 0) ? 10 * j + i : -1));
      HaloExchange.plan(v).exchange();
      run.expect("the owned faces", comm.allReduce(v.owned().cells(), Reduction.SUM), 6L);
      if (!v.owned().isEmpty()) {
        v.allocated()
            .forEach(
                (i, j, _) -> {
                  boolean isFace = i >= 0 && i < 2 && j >= 0 && j < 3;
                  run.expect("face " + i + ", " + j, v.get(i, j), isFace ? 10.0 * j + i : -1.0);
                });
      }
    }
  }

  /** The corners of a channel, periodic in x with walls in y, are those of a single rank. */
  private static void channel(Communicator comm, CheckRun run) {
    int[] rowAt = {1, 0, 0, 1, 2, 3, 4, 5, 6, 7, 7, 6};
    try (Grid grid = twoAcross(Grid.of(8, 8), comm).periodic(X).halo(2).open(comm)) {
      DoubleField u = grid.field("u").boundary(Y, Boundary.even(), Boundary.odd()).doubles();
      u.owned().forEach((i, j, _) -> u.set(i, j, 1 + 10 * j + i));
      HaloExchange.plan(u).exchange();
      if (!u.owned().isEmpty()) {
        u.allocated()
            .forEach(
                (i, j, _) -> {
                  double image = 1 + 10 * rowAt[j + 2] + Math.floorMod(i, 8);
                  run.expect("cell " + i + ", " + j, u.get(i, j), j < 8 ? image : -image);
                });
      }
    }
  }

  private static void disagreement(Communicator comm, CheckRun run) {
    if (comm.size() == 1) {
      return;
    }
    boolean odd = comm.rank() == comm.size() - 1;
    try (Grid grid = Grid.of(10, 3).halo(1).open(comm)) {
      run.expectBadInput(
          () -> HaloExchange.plan(grid.field("u").staggered(odd ? X : Y).doubles()),
          "staggered in [x]",
          "staggered in [y]");
      run.expectBadInput(
          () -> HaloExchange.plan(grid.field("u").boundary(Boundary.fixed(odd ? 1 : 2)).doubles()),
          "fixed(1.0) in x",
          "fixed(2.0) in x");
    }
  }

  /** Gives four ranks the process grid 2x2. */
  private static GridSpec twoAcross(GridSpec spec, Communicator comm) {
    return spec.ranks(0, comm.size() % 2 == 0 ? 2 : 1);
  }
}
