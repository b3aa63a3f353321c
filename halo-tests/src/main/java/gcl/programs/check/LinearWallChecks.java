package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * What follows from the forward exchange where no boundary is a function: its adjoint, and the
 * boundaries applied alone. Values are small whole numbers, so that no sum rounds.
 */
final class LinearWallChecks {
  static final List<Check> ALL =
      List.of(
          new Check("halo.adjoint", (comm, run) -> random(comm, run, LinearWallChecks::adjoint)),
          new Check("halo.walls-alone", (comm, run) -> random(comm, run, LinearWallChecks::alone)));

  private final HaloCase spec;
  private final Communicator comm;
  private final List<GridField> fields;
  private final HaloExchange halo;
  private final Random ownRandom;

  private LinearWallChecks(HaloCase spec, Grid grid, Arena arena, CheckRun run) {
    this.spec = spec;
    comm = grid.communicator();
    fields = new FieldFactory(arena, run.device()).create(spec, grid, "u");
    halo = HaloExchange.plan(spec.ghosts(), fields.toArray(GridField[]::new));
    ownRandom = new Random(run.random().nextLong() + comm.rank());
  }

  private static void random(
      Communicator comm, CheckRun run, BiConsumer<LinearWallChecks, CheckRun> check) {
    for (int n = run.costlyCases(); n > 0; n--) {
      HaloCase spec = WallCases.draw(run.random(), comm.size(), /* withFunctions= */ false);
      try (Arena arena = Arena.ofConfined();
          Grid grid = spec.grid().open(comm)) {
        check.accept(new LinearWallChecks(spec, grid, arena, run), run);
      }
    }
  }

  /** For the exchange F and its reverse R, (F u - F 0) . v equals u . R v, whatever u and v. */
  private void adjoint(CheckRun run) {
    List<double[]> u = draw(/* withGhosts= */ false);
    List<double[]> v = draw(/* withGhosts= */ true);
    List<double[]> constants = after(halo::exchange, fields.stream().map(this::zeros).toList());
    List<double[]> forward = after(halo::exchange, u);
    HaloExchange back = halo.reverse(Reduction.SUM);
    back.pin(spec.route());
    boolean split = run.random().nextBoolean();
    List<double[]> reverse = after(() -> HaloChecks.exchange(back, split), v);
    for (int n = 0; n < fields.size(); n++) {
      GridField field = fields.get(n);
      long difference = 0;
      for (int at = 0; at < u.get(n).length; at++) {
        difference +=
            Math.round(forward.get(n)[at] - constants.get(n)[at]) * Math.round(v.get(n)[at]);
        difference -= Math.round(u.get(n)[at]) * Math.round(reverse.get(n)[at]);
      }
      // Integers wrap around, so only as many bits count as the type has.
      int unusedBits = Long.SIZE - Byte.SIZE * field.type().bytes();
      long total = comm.allReduce(difference, Reduction.SUM) << unusedBits;
      run.expect("the reverse of %s is its adjoint, in %s".formatted(field, spec), total == 0);
      double[] kept = v.get(n);
      forEachValue(field, field.owned(), at -> kept[at] = 0);
      double[] ghosts = reverse.get(n);
      forEachValue(field, field.owned(), at -> ghosts[at] = 0);
      run.expect("the ghosts of %s after a reverse, in %s".formatted(field, spec), ghosts, kept);
    }
  }

  /** Given the domain's values from one exchange, the walls alone give what lay beyond them. */
  private void alone(CheckRun run) {
    List<double[]> right = after(halo::exchange, draw(/* withGhosts= */ false));
    List<double[]> mixed = after(halo::exchange, draw(/* withGhosts= */ false));
    for (int n = 0; n < fields.size(); n++) {
      copyDomain(fields.get(n), right.get(n), mixed.get(n));
    }
    List<double[]> applied;
    try {
      applied = after(halo::applyBoundaries, mixed);
    } catch (IllegalStateException e) {
      run.expect("it says why: " + e, String.valueOf(e.getMessage()).contains("does not hold"));
      return;
    }
    for (int n = 0; n < fields.size(); n++) {
      copyDomain(fields.get(n), right.get(n), applied.get(n));
      run.expect("%s, in %s".formatted(fields.get(n), spec), applied.get(n), right.get(n));
    }
  }

  private void copyDomain(GridField field, double[] from, double[] to) {
    Box inside = field.allocated();
    for (Axis axis : field.layout().axes()) {
      if (!spec.periodic().contains(axis)) {
        inside = inside.intersect(inside.with(axis, 0, field.domain().end(axis)));
      }
    }
    forEachValue(field, inside, at -> to[at] = from[at]);
  }

  private List<double[]> draw(boolean withGhosts) {
    List<double[]> all = new ArrayList<>();
    for (GridField field : fields) {
      double[] values = zeros(field);
      Box box = withGhosts ? field.allocated() : field.owned();
      forEachValue(
          field, box, at -> values[at] = ownRandom.nextInt(field.type().isUnsigned() ? 0 : -9, 10));
      all.add(values);
    }
    return all;
  }

  /** Returns what a call makes of these contents of the fields. */
  private List<double[]> after(Runnable call, List<double[]> contents) {
    for (int n = 0; n < fields.size(); n++) {
      write(contents.get(n), fields.get(n));
    }
    call.run();
    return fields.stream().map(this::read).toList();
  }

  private double[] zeros(GridField field) {
    return new double[Math.toIntExact(field.layout().length())];
  }

  private static void forEachValue(GridField field, Box box, IntConsumer action) {
    box.forEach(
        (i, j, k) -> {
          for (int component = 0; component < field.layout().components(); component++) {
            action.accept((int) field.layout().index(i, j, k) + component);
          }
        });
  }

  private static void write(double[] values, GridField field) {
    byte[] bytes = FieldBytes.zeros(field);
    for (int n = 0; n < values.length; n++) {
      FieldBytes.store(field.type(), bytes, n * field.type().bytes(), values[n]);
    }
    FieldBytes.write(bytes, field);
  }

  private double[] read(GridField field) {
    byte[] bytes = FieldBytes.read(field);
    return IntStream.iterate(0, at -> at < bytes.length, at -> at + field.type().bytes())
        .mapToDouble(at -> FieldBytes.load(field.type(), bytes, at).doubleValue())
        .toArray();
  }
}
