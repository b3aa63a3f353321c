package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.geometry.Split;
import gcl.internal.plan.BoundaryRule.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A small random grid with two fields, and what each ghost must hold, found point by point. */
record Scene(Decomposition grid, List<GhostSpec> specs) {
  static final int COMPONENTS = 2;

  private static final BoundaryRule.Formula FORMULA = (i, j, k, s) -> 3 * s + i + 16 * j + 256 * k;

  static Scene draw(Random random) {
    List<Axis> axes = List.of(Axis.values()).subList(0, 1 + random.nextInt(3));
    List<Split> splits = axes.stream().map(_ -> split(random, 5 - axes.size())).toList();
    var grid = Decomposition.of(splits, Set.copyOf(some(axes, random)));
    return new Scene(grid, List.of(spec(grid, random), spec(grid, random)));
  }

  int ranks() {
    return grid.processGrid().ranks();
  }

  Scene withoutBoundaries() {
    return new Scene(grid, specs.stream().map(GhostSpec::withoutBoundaries).toList());
  }

  List<Cell> owned(int rank, int field) {
    return Cell.of(rank, field, box(rank, field));
  }

  /** Returns the ghosts that an exchange must fill. */
  List<Cell> ghosts(int rank, int field) {
    GhostSpec spec = specs.get(field);
    Box own = box(rank, field);
    return Cell.of(rank, field, own.isEmpty() ? own : own.grow(spec.widths())).stream()
        .filter(
            cell -> {
              int outside = 0;
              for (Axis axis : spec.axes()) {
                int at = cell.at(axis);
                if (at < spec.window().begin(axis)
                    || at >= spec.window().end(axis)
                    || (beyondWall(cell, axis) && rules(cell, axis).isEmpty())) {
                  return false;
                }
                outside += at < own.begin(axis) || at >= own.end(axis) ? 1 : 0;
              }
              return outside == 1 || (outside > 1 && spec.corners());
            })
        .toList();
  }

  /** Returns the owned cell that a cell is, or is a periodic image of. */
  Cell owner(Cell cell) {
    Cell image = wrapped(cell);
    int[] place = new int[3];
    for (Axis axis : Axis.values()) {
      place[axis.index()] =
          specs.get(cell.field()).axes().contains(axis)
              ? points(cell.field()).split(axis).partOf(image.at(axis))
              : grid.processGrid().coordinate(cell.rank(), axis);
    }
    int rank = grid.processGrid().rank(place[0], place[1], place[2]);
    return new Cell(rank, cell.field(), image.i(), image.j(), image.k());
  }

  /** Returns what an owned cell holds at first. All values are whole, so all sums are exact. */
  static double initial(Cell cell, int component) {
    int position = ((cell.i() * 16 + cell.j()) * 16 + cell.k()) * 32 + cell.rank();
    return (position * 2 + cell.field()) * COMPONENTS + component;
  }

  /** Returns what a cell holds after the exchange. At a corner, the last axis has the last word. */
  double expected(Cell cell, int component) {
    for (Axis axis : List.of(Axis.values()).reversed()) {
      if (beyondWall(cell, axis)) {
        return beyond(cell, axis, component);
      }
    }
    Cell owner = owner(cell);
    double value = initial(owner, component);
    for (Axis axis : Axis.values()) {
      boolean onWall = owner.at(axis) == 0 || owner.at(axis) == count(cell, axis) - 1;
      if (onWall && specs.get(cell.field()).staggered().contains(axis)) {
        List<BoundaryRule> rules = rules(owner, axis);
        value = rules.isEmpty() ? value : onWall(rules.get(component), owner, value);
      }
    }
    return value;
  }

  private static double onWall(BoundaryRule rule, Cell cell, double value) {
    return switch (rule.kind()) {
      case FIXED, ODD -> rule.value();
      case EVEN, GRADIENT -> value;
      case FORMULA -> FORMULA.at(cell.i(), cell.j(), cell.k(), value);
    };
  }

  private double beyond(Cell cell, Axis axis, int component) {
    BoundaryRule rule = rules(cell, axis).get(component);
    int at = cell.at(axis);
    int edge = at < 0 ? 0 : count(cell, axis) - 1;
    int gap = specs.get(cell.field()).staggered().contains(axis) ? 0 : at < 0 ? -1 : 1;
    Cell image = cell.with(axis, 2 * edge + gap - at);
    Cell told = wrapped(cell);
    return switch (rule.kind()) {
      case FIXED -> rule.value();
      case GRADIENT -> expected(cell.with(axis, edge), component) + rule.value() * (at - edge);
      case EVEN -> expected(image, component);
      case ODD -> 2 * rule.value() - expected(image, component);
      case FORMULA -> FORMULA.at(told.i(), told.j(), told.k(), expected(image, component));
    };
  }

  private Cell wrapped(Cell cell) {
    Cell image = cell;
    for (Axis axis : grid.axes()) {
      if (grid.isPeriodic(axis)) {
        image = image.with(axis, Math.floorMod(cell.at(axis), count(cell, axis)));
      }
    }
    return image;
  }

  private boolean beyondWall(Cell cell, Axis axis) {
    return !grid.isPeriodic(axis) && (cell.at(axis) < 0 || cell.at(axis) >= count(cell, axis));
  }

  private List<BoundaryRule> rules(Cell cell, Axis axis) {
    BoundarySet.Pair pair = specs.get(cell.field()).boundaries().pairs().get(axis);
    return pair == null ? List.of() : cell.at(axis) <= 0 ? pair.minus() : pair.plus();
  }

  private int count(Cell cell, Axis axis) {
    boolean extra = specs.get(cell.field()).staggered().contains(axis) && !grid.isPeriodic(axis);
    return grid.split(axis).cells() + (extra ? 1 : 0);
  }

  private Decomposition points(int field) {
    return grid.staggered(specs.get(field).staggered());
  }

  private Box box(int rank, int field) {
    Box box = points(field).owned(rank);
    for (Axis axis : Axis.values()) {
      box = specs.get(field).axes().contains(axis) ? box : box.with(axis, 0, 1);
    }
    return box;
  }

  private static Split split(Random random, int mostParts) {
    int[] sizes = random.ints(1 + random.nextInt(mostParts), 0, 4).toArray();
    sizes[random.nextInt(sizes.length)] = 1 + random.nextInt(3);
    return Split.of(sizes);
  }

  private static GhostSpec spec(Decomposition grid, Random random) {
    List<Axis> axes = new ArrayList<>(grid.axes());
    Collections.shuffle(axes, random);
    if (axes.size() > 1 && random.nextInt(6) == 0) {
      axes.removeLast();
    }
    Halo widths = Halo.NONE;
    Box window = GhostSpec.EVERYWHERE;
    Map<Axis, BoundarySet.Pair> walls = new HashMap<>();
    for (Axis axis : axes) {
      int most = axes.size() == 1 ? 8 : 6 - axes.size();
      widths = widths.with(axis, random.nextInt(most), random.nextInt(most));
      if (random.nextInt(8) == 0) {
        int level = random.nextInt(-3, 5);
        window = window.with(axis, level, level + random.nextInt(6));
      }
      if (!grid.isPeriodic(axis) && random.nextInt(4) > 0) {
        int widest = Math.max(widths.minus(axis), widths.plus(axis));
        int open = widest > grid.split(axis).cells() ? -1 : random.nextInt(6);
        walls.put(
            axis,
            new BoundarySet.Pair(
                open == 0 ? List.of() : rules(random), open == 1 ? List.of() : rules(random)));
      }
    }
    boolean corners = random.nextInt(4) > 0;
    return new GhostSpec(
        axes,
        new Points(Set.copyOf(some(axes, random)), OptionalInt.empty()),
        widths,
        corners,
        window,
        new BoundarySet(walls));
  }

  /** The components of one side take their values from one line, as a lopsided halo requires. */
  private static List<BoundaryRule> rules(Random random) {
    List<Kind> kinds =
        random.nextInt(4) == 0
            ? List.of(Kind.GRADIENT, Kind.GRADIENT, Kind.FIXED)
            : List.of(Kind.EVEN, Kind.ODD, Kind.FORMULA, Kind.FIXED);
    return Stream.generate(() -> kinds.get(random.nextInt(kinds.size())))
        .limit(COMPONENTS)
        .map(
            kind ->
                new BoundaryRule(kind, random.nextInt(4), kind == Kind.FORMULA ? FORMULA : null))
        .toList();
  }

  private static List<Axis> some(List<Axis> axes, Random random) {
    return IntStream.range(0, axes.size())
        .filter(_ -> random.nextBoolean())
        .mapToObj(axes::get)
        .toList();
  }
}
