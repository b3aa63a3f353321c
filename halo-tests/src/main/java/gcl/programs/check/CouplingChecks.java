package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.global.Redistribution;
import gcl.global.RedistributionSpec;
import gcl.grid.DistributedField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.grid.IntField;
import gcl.programs.AnyGrid;
import java.util.List;
import java.util.Random;

/** Redistributions between boxes of two grids, which may lie on different ranks. */
final class CouplingChecks {
  static final List<Check> ALL = List.of(Check.repeated("global.coupling", CouplingChecks::random));

  private static final int UNTOUCHED = -1;

  private CouplingChecks() {}

  /** On a device both grids have all ranks. Otherwise they may be apart, or overlap. */
  private static void random(Communicator world, CheckRun run) {
    Random random = run.random();
    int sourceEnd = run.device().isPresent() ? world.size() : random.nextInt(1, world.size() + 1);
    int targetBegin =
        run.device().isPresent() ? 0 : random.nextInt(Math.min(sourceEnd + 1, world.size()));
    Box size = Box.of(random.nextInt(1, 12), random.nextInt(1, 7), random.nextInt(1, 4));
    GridCase source = GridCase.draw(random, size, true);
    GridCase target = GridCase.draw(random, size, false);
    boolean split = random.nextBoolean();
    boolean isSource = world.rank() < sourceEnd;
    boolean isTarget = world.rank() >= targetBegin;
    try (Communicator first = world.split(isSource ? 0 : 1, -world.rank());
        Communicator second = world.split(isTarget ? 0 : 1, world.rank());
        AnyGrid from = source.open(run.device().isPresent() ? world : first, run);
        AnyGrid to = target.open(run.device().isPresent() ? world : second, run)) {
      DistributedField sent = from.field("sent", spec -> spec.components(2).ints());
      DistributedField got = to.field("got", spec -> spec.axes(Y, X, Z).components(2).ints());
      forEach(sent, (part, i, j, k) -> part.set(i, j, k, 1, number(i, j, k)));
      forEach(got, (part, i, j, k) -> part.set(i, j, k, 1, UNTOUCHED));

      RedistributionSpec spec = Redistribution.among(world);
      spec = isSource ? spec.from(sent, source.box) : spec;
      try (Redistribution copy = (isTarget ? spec.to(got, target.box) : spec).plan()) {
        if (split) {
          copy.begin();
          copy.end();
        } else {
          copy.run();
        }
      }
      forEach(
          got,
          (part, i, j, k) ->
              run.expect(
                  "(%d, %d, %d) in a copy from %s to %s".formatted(i, j, k, source, target),
                  part.get(i, j, k, 1),
                  isTarget && target.box.contains(i, j, k)
                      ? number(
                          Math.floorMod(i - target.box.x0() + source.box.x0(), source.cells.x1()),
                          j - target.box.y0() + source.box.y0(),
                          k - target.box.z0() + source.box.z0())
                      : UNTOUCHED));
    }
  }

  private static int number(int i, int j, int k) {
    return i + 100 * j + 10_000 * k;
  }

  private static void forEach(DistributedField field, CellVisitor visitor) {
    for (GridField part : AnyGrid.parts(field)) {
      part.owned().forEach((i, j, k) -> visitor.visit((IntField) part, i, j, k));
    }
  }

  private interface CellVisitor {
    void visit(IntField part, int i, int j, int k);
  }

  /** A grid that is periodic in x, and a box of it. */
  private record GridCase(Box cells, Box box, boolean inBlocks) {
    static GridCase draw(Random random, Box size, boolean mayWrap) {
      Box cells = size;
      Box box = size;
      for (Axis axis : Axis.values()) {
        int spare = random.nextInt(5);
        boolean wraps = mayWrap && axis == X;
        cells = cells.with(axis, 0, wraps ? random.nextInt(1, 15) : size.size(axis) + spare);
        box = box.shift(axis, wraps ? random.nextInt(-9, 9) : random.nextInt(spare + 1));
      }
      return new GridCase(cells, box, random.nextInt(3) == 0);
    }

    AnyGrid open(Communicator comm, CheckRun run) {
      GridSpec spec = Grid.of(cells.x1(), cells.y1(), cells.z1()).periodic(X).halo(1);
      spec = run.device().isPresent() ? spec.accelerated() : spec;
      AnyGrid grid =
          inBlocks
              ? new AnyGrid.OfBlocks(spec.inBlocks().blocks(3, 2, 1).open(comm))
              : new AnyGrid.OfGrid(spec.open(comm));
      run.device().ifPresent(like -> grid.device().orElseThrow().use(like.mode()));
      return grid;
    }
  }
}
