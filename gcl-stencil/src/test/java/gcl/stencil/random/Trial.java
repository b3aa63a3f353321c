package gcl.stencil.random;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.error.RankFailedException;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.global.ExactSum;
import gcl.global.Global;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.internal.field.GridAccess;
import gcl.internal.field.HostView;
import gcl.stencil.Cells;
import gcl.stencil.ForcedPaths;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;
import gcl.stencil.StencilReduction;
import gcl.stencil.StencilSpec;
import gcl.stencil.internal.cpu.Thresholds;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Runs a scenario on one rank, through the library and as plain loops, and compares the bits. */
public final class Trial {
  /** The numbers, tables and cells change from one round to the next. */
  private static final int ROUNDS = 2;

  private final Scenario scenario;
  private final Thresholds thresholds;
  private final Communicator comm;
  private final Twin compiled;
  private final Twin plain;
  private final Optional<HaloExchange> fullExchange;
  private final Dice dice;

  Trial(
      Scenario scenario,
      Programs programs,
      Thresholds thresholds,
      Grid grid,
      Grid plainGrid,
      Arena arena) {
    this.scenario = scenario;
    this.thresholds = thresholds;
    comm = grid.communicator();
    compiled = new Twin(scenario, programs, grid, arena);
    plain = new Twin(scenario, programs, plainGrid, arena);
    GridField[] read =
        scenario.fields.stream().filter(this::isRead).map(plain::field).toArray(GridField[]::new);
    fullExchange = read.length == 0 ? Optional.empty() : Optional.of(HaloExchange.plan(read));
    dice = new Dice(scenario.seed);
    fill(0);
  }

  /** Runs a scenario with its own tuning, and returns what {@code describe()} says on each rank. */
  public static String run(Scenario scenario, Programs programs) {
    return run(scenario, programs, scenario.thresholds);
  }

  /** Runs a scenario with another tuning. If that awaits the JIT, so does the trial. */
  public static String run(Scenario scenario, Programs programs, Thresholds thresholds) {
    String[] descriptions = new String[scenario.ranks()];
    try (Arena arena = Arena.ofShared()) {
      World.run(
          scenario.ranks(),
          comm -> {
            try (Grid grid = scenario.grid.spec().open(comm)) {
              descriptions[comm.rank()] =
                  new Trial(scenario, programs, thresholds, grid, grid, arena).check();
            }
          });
    } catch (RankFailedException e) {
      throw new AssertionError(e.getMessage() + "\n" + thresholds + "\n" + scenario, e);
    }
    return String.join("\n", descriptions);
  }

  String check() {
    return switch (scenario.kind) {
      case RUN -> checkRun();
      case BOX -> checkBox();
      case REDUCTION -> checkReduction();
      case SEQUENCE -> checkSequence();
    };
  }

  private String checkRun() {
    Stencil stencil = stencil(0);
    for (int round = 0; round < ROUNDS; round++) {
      fill(round);
      if (thresholds.awaitsJit()) {
        stencil.warmUp();
      }
      stencil.run();
      loop(0);
      compare(this::keepsGhosts);
    }
    return stencil.describe();
  }

  private String checkBox() {
    Stencil stencil = stencil(0);
    Cover cover = cover(0);
    for (int round = 0; round < ROUNDS; round++) {
      fill(round);
      if (!owned(cover).isEmpty()) {
        Box box = owned(cover).grow(cover.margin());
        for (Axis axis : dice.some(List.of(Axis.values()), 40)) {
          int cut = cover.sweeps(axis) ? 0 : box.size(axis) / 2;
          box =
              box.with(
                  axis,
                  box.begin(axis) + dice.between(0, cut),
                  box.end(axis) - dice.between(0, cut));
        }
        stencil.run(box);
        cover.forEach(box, plain.body(0)::at);
      }
      compare(_ -> true);
    }
    return stencil.describe();
  }

  private String checkReduction() {
    StencilSpec spec = cover(0).applyTo(ForcedPaths.spec(thresholds));
    Reduction kind =
        dice.among(List.of(Reduction.SUM, Reduction.SUM, Reduction.MIN, Reduction.MAX));
    StencilReduction reduction =
        switch (kind) {
          case MIN -> spec.min(compiled.expression());
          case MAX -> spec.max(compiled.expression());
          default -> spec.sum(compiled.expression());
        };
    for (int round = 0; round < ROUNDS; round++) {
      fill(round);
      if (thresholds.awaitsJit()) {
        reduction.warmUp();
      }
      Double actual = reduction.run();
      assertThat(actual).as("%s in round %d", kind, round).isEqualTo(Double.valueOf(reduce(kind)));
      compare(this::keepsGhosts);
    }
    return reduction.describe();
  }

  private double reduce(Reduction kind) {
    fullExchange.ifPresent(HaloExchange::exchange);
    DoubleStream.Builder terms = DoubleStream.builder();
    owned(cover(0)).forEach((i, j, k) -> terms.add(plain.expression().at(i, j, k)));
    if (kind == Reduction.SUM) {
      ExactSum sum = new ExactSum();
      terms.build().forEach(sum::add);
      return Global.sum(comm, sum);
    }
    DoubleBinaryOperator pick = kind == Reduction.MIN ? Math::min : Math::max;
    double none = kind == Reduction.MIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    return DoubleStream.of(comm.allGather(terms.build().reduce(none, pick))).reduce(none, pick);
  }

  private String checkSequence() {
    Sequence sequence = Sequence.of(stencil(0));
    for (int step = 0; step < scenario.bodies(); step++) {
      sequence = step == 0 ? sequence : sequence.then(stencil(step));
      for (FieldShape shape : scenario.steps.get(step).swaps()) {
        sequence = sequence.thenSwap(compiled.field(shape), compiled.partner(shape));
      }
    }
    List<Runnable> singleCalls =
        IntStream.range(0, scenario.bodies()).mapToObj(this::singleCall).toList();
    for (int round = 0; round < ROUNDS; round++) {
      fill(round);
      int times = dice.oneOf(0, 1, 2, 3, 3, 4, 5, 7, 9);
      if (times == 1) {
        sequence.run();
      } else {
        sequence.repeat(times);
      }
      for (int n = 0; n < times * scenario.bodies(); n++) {
        int step = n % scenario.bodies();
        singleCalls.get(step).run();
        scenario
            .steps
            .get(step)
            .swaps()
            .forEach(shape -> plain.field(shape).swap(plain.partner(shape)));
      }
      compare(_ -> false);
    }
    return sequence.describe();
  }

  /**
   * Where an exchange sets points on a wall, the result depends on which fields are exchanged. A
   * sequence must then match single runs, which the other kinds of scenario test.
   */
  private Runnable singleCall(int step) {
    if (scenario.fields.stream().anyMatch(FieldShape::setsWalls)) {
      return cover(step).applyTo(ForcedPaths.vectors(0)).of(plain.body(step))::run;
    }
    return () -> loop(step);
  }

  private Stencil stencil(int step) {
    return cover(step).applyTo(ForcedPaths.spec(thresholds)).of(compiled.body(step));
  }

  private void loop(int step) {
    fullExchange.ifPresent(HaloExchange::exchange);
    cover(step).forEach(owned(cover(step)), plain.body(step)::at);
  }

  private Cover cover(int step) {
    return scenario.steps.get(step).cover();
  }

  private Box owned(Cover cover) {
    Box owned = plain.field(cover.anchor()).owned();
    return cover.within().map(owned::intersect).orElse(owned);
  }

  private boolean isRead(FieldShape shape) {
    return scenario.steps.stream().anyMatch(step -> step.reads().contains(shape));
  }

  /**
   * A field with points on a wall is exchanged even if the body reads only its own cell, and the
   * checking mode then poisons stale ghosts.
   */
  private boolean keepsGhosts(FieldShape shape) {
    boolean mayBePoisoned =
        "on".equals(System.getProperty("gcl.checking"))
            && shape.staggered().stream().anyMatch(shape.walls()::containsKey);
    return !isRead(shape) && !mayBePoisoned;
  }

  private void fill(int round) {
    compiled.fill(scenario.seed * ROUNDS + round);
    plain.fill(scenario.seed * ROUNDS + round);
  }

  /** Compares the owned cells and the padding, and the ghosts of some fields. */
  private void compare(Predicate<FieldShape> ghostsToo) {
    for (FieldShape shape : scenario.fields) {
      GridField actual = compiled.field(shape);
      GridField expected = plain.field(shape);
      Cells.assertSame(
          actual, expected, ghostsToo.test(shape) ? actual.allocated() : actual.owned());
    }
    if (scenario.fields.stream().anyMatch(shape -> !shape.padding().equals(Halo.NONE))) {
      fill(0);
      for (FieldShape shape : scenario.fields) {
        try (HostView view = HostView.of(GridAccess.storage(compiled.field(shape)))) {
          long mismatch = view.all(false).mismatch(plain.field(shape).segment());
          assertThat(mismatch).as("a byte of the padding of %s", shape.name()).isEqualTo(-1);
        }
      }
    }
  }
}
