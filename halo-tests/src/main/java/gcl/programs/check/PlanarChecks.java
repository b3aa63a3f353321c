package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.global.CellValue;
import gcl.global.Global;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.IntField;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Components in planes of their own, each of which is exchanged at its own offset. */
final class PlanarChecks {
  static final List<Check> ALL = List.of(new Check("halo.planar", PlanarChecks::random));

  private static final int UNTOUCHED = -1;

  private final CheckRun run;
  private final Box cells;
  private final boolean wrapsInY;
  private final int[][] offsets = new int[3][];
  private final IntField f;

  private interface Value {
    int at(int i, int j, int k, int component);
  }

  private PlanarChecks(CheckRun run, Grid grid, int components) {
    this.run = run;
    cells = grid.decomposition().domain();
    wrapsInY = grid.decomposition().isPeriodic(Y);
    Arrays.setAll(offsets, _ -> run.random().ints(components, -2, 3).toArray());
    Axis[] order = run.random().nextBoolean() ? new Axis[] {X, Y, Z} : new Axis[] {Y, Z, X};
    f = grid.field("f").axes(order).components(components).planar().ints();
  }

  private static void random(Communicator comm, CheckRun run) {
    Random random = run.random();
    for (int n = 0; n < run.costlyCases(); n++) {
      GridSpec spec =
          Grid.of(random.nextInt(1, 12), random.nextInt(1, 9), random.nextInt(1, 6))
              .periodic(X, Z, random.nextBoolean() ? Y : X)
              .halo(2)
              .ranks(HaloCases.processGrid(random, 3, comm.size()));
      try (Grid grid = (run.device().isPresent() ? spec.accelerated() : spec).open(comm)) {
        run.device().ifPresent(like -> grid.device().orElseThrow().use(like.mode()));
        new PlanarChecks(run, grid, random.nextInt(1, 6)).check();
      }
    }
  }

  private void check() {
    HaloExchange halo = HaloExchange.plan(Ghosts.ALL.at(offsets[0], offsets[1], offsets[2]), f);
    halo.pin(Randoms.pick(run.random(), Route.values()));
    boolean split = run.random().nextBoolean();
    Value ownedAlone = (i, j, k, c) -> f.owned().contains(i, j, k) ? number(i, j, k, c) : UNTOUCHED;

    write(ownedAlone);
    HaloChecks.exchange(halo, split);
    expect(
        "a pull",
        f.allocated(),
        (i, j, k, c) ->
            isReached(i, j, k, c) && exists(j) ? number(i, j, k, c) : ownedAlone.at(i, j, k, c));

    Value pushed =
        (i, j, k, c) -> number(i - offsets[0][c], j - offsets[1][c], k - offsets[2][c], c);
    write((i, j, k, c) -> isReached(i, j, k, c) ? pushed.at(i, j, k, c) : UNTOUCHED);
    HaloChecks.exchange(halo.reverseReplacing(), split);
    expect(
        "a push",
        f.owned(),
        (i, j, k, c) -> exists(j - offsets[1][c]) ? pushed.at(i, j, k, c) : UNTOUCHED);

    write((i, j, k, c) -> isReached(i, j, k, c) ? c + 1 : 0);
    HaloChecks.exchange(halo.reverse(Reduction.SUM), !split);
    expect("a sum", f.owned(), (_, j, _, c) -> exists(j - offsets[1][c]) ? c + 1 : 0);

    write(ownedAlone);
    HaloExchange.plan(f).exchange();
    expect(
        "a whole exchange",
        f.allocated(),
        (i, j, k, c) -> exists(j) && !f.owned().isEmpty() ? number(i, j, k, c) : UNTOUCHED);
    int last = f.layout().components() - 1;
    run.expect(
        "the maximum of " + this,
        Global.max(f),
        new CellValue(
            number(-1, cells.y1() - 1, -1, last),
            cells.x1() - 1,
            cells.y1() - 1,
            cells.z1() - 1,
            last));
  }

  /** Returns whether a value lies at its component's offset from an owned cell. */
  private boolean isReached(int i, int j, int k, int c) {
    return f.owned().contains(i - offsets[0][c], j - offsets[1][c], k - offsets[2][c]);
  }

  private boolean exists(int j) {
    return wrapsInY || (j >= 0 && j < cells.y1());
  }

  private int number(int i, int j, int k, int component) {
    return Math.floorMod(i, cells.x1())
        + 20 * Math.floorMod(j, cells.y1())
        + 400 * Math.floorMod(k, cells.z1())
        + 8000 * component;
  }

  private void write(Value value) {
    for (int n = 0; n < f.layout().components(); n++) {
      int c = n;
      f.allocated().forEach((i, j, k) -> f.set(i, j, k, c, value.at(i, j, k, c)));
    }
  }

  private void expect(String after, Box box, Value right) {
    for (int n = 0; n < f.layout().components(); n++) {
      int c = n;
      box.forEach(
          (i, j, k) -> {
            if (f.get(i, j, k, c) != right.at(i, j, k, c)) {
              run.expect(
                  "(%d, %d, %d, %d) of %s after %s".formatted(i, j, k, c, this, after),
                  f.get(i, j, k, c),
                  right.at(i, j, k, c));
            }
          });
    }
  }

  @Override
  public String toString() {
    return "%s on the %s with the offsets %s".formatted(f, f.grid(), Arrays.deepToString(offsets));
  }
}
