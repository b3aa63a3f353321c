package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.global.Global;
import gcl.grid.DistributedField;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.programs.AnyGrid;
import gcl.programs.check.SeamFields.Point;
import gcl.programs.check.Surface.Spot;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Exchanges across folds, poles, shifted edges, the cubed sphere and any joined tiles. */
final class SeamChecks {
  static final List<Check> ALL =
      List.of(
          new Check("halo.seams", (comm, run) -> random(comm, run, false, SeamChecks::forward)),
          new Check(
              "halo.seams-adjoint", (comm, run) -> random(comm, run, true, SeamChecks::adjoint)));

  private static final int POISON = 99_999;
  private static final int MOST_TAG = 7;

  private final Communicator comm;
  private final CheckRun run;
  private final SeamFields fields;
  private final Ghosts ghosts;
  private final HaloExchange halo;
  private final boolean split;

  private SeamChecks(Communicator comm, CheckRun run, SeamFields fields) {
    this.comm = comm;
    this.run = run;
    this.fields = fields;
    ghosts = run.random().nextInt(4) == 0 ? Ghosts.FACES : Ghosts.ALL;
    halo = HaloExchange.plan(ghosts, fields.fields.toArray(DistributedField[]::new));
    halo.pin(Randoms.pick(run.random(), Route.values()));
    split = run.random().nextBoolean();
  }

  private static void random(
      Communicator comm, CheckRun run, boolean mayHaveWalls, Consumer<SeamChecks> check) {
    for (int n = 0; n < run.costlyCases(); n++) {
      Surface surface = Surface.draw(run.random(), n);
      boolean withWalls = mayHaveWalls && run.random().nextBoolean();
      try (Arena arena = Arena.ofConfined();
          AnyGrid grid = surface.open(comm, run.random())) {
        var factory = new FieldFactory(arena, run.device());
        check.accept(
            new SeamChecks(
                comm, run, new SeamFields(surface, grid, factory, run.random(), withWalls)));
      }
    }
  }

  /**
   * Each owned point gets its value times a tag of its own. Afterwards all places of one value,
   * owned or ghost, must have that value times one and the same tag.
   */
  private void forward() {
    fields.write(
        point ->
            point.axesBeyond() > 0
                ? POISON
                : fields.value(fields.spot(point).orElseThrow()) * random(point, 1, MOST_TAG));
    HaloChecks.exchange(halo, split);
    Map<Point, Double> values = fields.read();
    Map<List<?>, Integer> identities = fields.identities();
    int[] least = IntStream.generate(() -> MOST_TAG).limit(identities.size()).toArray();
    int[] most = new int[identities.size()];
    values.forEach(
        (point, found) -> {
          Optional<Spot> spot =
              fields.spot(point).filter(_ -> point.axesBeyond() < 2 || ghosts.equals(Ghosts.ALL));
          if (spot.isEmpty()) {
            expect(found == POISON, point, found, "its old value");
          } else if (!fields.isUndefined(spot.get())) {
            int value = fields.value(spot.get());
            int tag = value == 0 ? 1 : Math.clamp((long) (found / value), 1, MOST_TAG);
            expect(found == value * tag, point, found, "a multiple of " + value);
            int number = Objects.requireNonNull(identities.get(fields.identity(spot.get())));
            least[number] = Math.min(least[number], tag);
            most[number] = Math.max(most[number], tag);
          }
        });
    comm.allReduce(Span.of(least), Reduction.MIN);
    comm.allReduce(Span.of(most), Reduction.MAX);
    run.expect(
        "all places of each value are equal, for " + fields,
        IntStream.range(0, most.length).allMatch(n -> most[n] <= least[n]));

    HaloChecks.exchange(halo, !split);
    run.expect("a second exchange changes nothing, for " + fields, fields.read().equals(values));
    if (fields.isScalar()) {
      fields.write(_ -> 1);
      run.expect(
          "the points that a sum counts of " + fields,
          Global.sum(fields.fields.getFirst()),
          (double) identities.size());
    }
  }

  /** For the exchange F and its reverse R, F u . v equals u . R v, whatever u and v. */
  private void adjoint() {
    ToDoubleFunction<Point> u = point -> point.axesBeyond() > 0 ? 0 : random(point, 2, 9) - 5;
    ToDoubleFunction<Point> v = point -> random(point, 3, 9) - 5;
    fields.write(u);
    HaloChecks.exchange(halo, split);
    double forward = dot(v);
    fields.write(v);
    HaloChecks.exchange(halo.reverse(Reduction.SUM), split);
    run.expect("the product of the reverse of " + fields, dot(u), forward);
  }

  private double dot(ToDoubleFunction<Point> other) {
    double own =
        fields.read().entrySet().stream()
            .mapToDouble(each -> each.getValue() * other.applyAsDouble(each.getKey()))
            .sum();
    return comm.allReduce(own, Reduction.SUM) + 0.0;
  }

  private void expect(boolean holds, Point point, double found, String right) {
    if (!holds) {
      run.fail("%s has %s, not %s, for %s".formatted(point, found, right, fields));
    }
  }

  /** Returns a number from 1 up to {@code most}. */
  private static int random(Point point, int salt, int most) {
    return 1 + Math.floorMod(Randoms.mix(point.hashCode() * 31L + salt), most);
  }
}
