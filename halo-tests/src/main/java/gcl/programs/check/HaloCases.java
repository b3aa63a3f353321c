package gcl.programs.check;

import static gcl.programs.check.HaloCase.EVERYWHERE;
import static gcl.programs.check.Randoms.pick;

import gcl.geometry.Axis;
import gcl.geometry.Halo;
import gcl.halo.Route;
import gcl.memory.ScalarType;
import gcl.programs.check.HaloCase.Allocation;
import gcl.programs.check.HaloCase.FieldCase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws random exchanges. Most are tiny and awkward; some are large enough to go round a ring. */
final class HaloCases {

  private final Random random;
  private final boolean large;
  private final List<Axis> axes;

  private HaloCases(Random random, boolean large, List<Axis> axes) {
    this.random = random;
    this.large = large;
    this.axes = axes;
  }

  static HaloCase draw(Random random, int ranks) {
    return draw(random, ranks, /* small= */ false);
  }

  static HaloCase drawSmall(Random random, int ranks) {
    return draw(random, ranks, /* small= */ true);
  }

  /** Returns 2 MiB of doubles for each of up to 16 ranks, for {@link #rearrange} to decompose. */
  static HaloCase megabytes(int ranks) {
    var parts = List.of(List.of(101), List.of(67), List.of(39 * Math.min(ranks, 16)));
    var field = FieldCase.doubles(List.of(Axis.values()), Halo.NONE, Halo.NONE);
    return HaloCase.of(parts, Set.of(), field, List.of(), Route.MESSAGES);
  }

  /** Puts the points of a case's first field in another decomposition, layout and memory. */
  static HaloCase rearrange(HaloCase spec, Random random, int ranks) {
    var cases = new HaloCases(random, /* large= */ false, spec.axes());
    int[] counts = processGrid(random, spec.axes().size(), ranks);
    FieldCase old = spec.fields().getFirst();
    FieldCase other = cases.field(Halo.NONE, pick(random, Allocation.values()));
    List<Axis> order = new ArrayList<>(old.axes());
    Collections.shuffle(order, random);
    List<List<Integer>> parts =
        spec.axes().stream()
            .map(axis -> cut(random, spec.cells(axis), counts[axis.index()]))
            .toList();
    var field =
        new FieldCase(
            old.type(),
            order,
            old.staggered(),
            old.levels(),
            other.halo(),
            other.padding(),
            old.components(),
            other.memory(),
            Map.of());
    return HaloCase.of(parts, spec.periodic(), field, List.of(), Route.MESSAGES);
  }

  private static HaloCase draw(Random random, int ranks, boolean small) {
    boolean large = random.nextInt(16) == 0 && !small;
    int axes = large ? 2 + random.nextInt(2) : pick(random, 1, 2, 3, 3);
    return new HaloCases(random, large, List.of(Axis.values()).subList(0, axes)).draw(ranks);
  }

  private HaloCase draw(int ranks) {
    List<List<Integer>> parts =
        IntStream.of(processGrid(random, axes.size(), ranks)).mapToObj(this::parts).toList();
    Optional<Halo> lines = oneIn(3) ? Optional.of(halo(() -> random.nextInt(3))) : Optional.empty();
    Allocation common =
        pick(
            random,
            Allocation.GRID,
            Allocation.GRID,
            Allocation.ARRAY,
            Allocation.CONFINED_SEGMENT);
    List<FieldCase> fields =
        Stream.generate(
                () ->
                    field(
                        lines.orElse(Halo.NONE),
                        oneIn(4) ? pick(random, Allocation.values()) : common))
            .limit(1 + random.nextInt(3))
            .toList();
    int level = random.nextInt(-2, 4);
    return new HaloCase(
        parts,
        Set.copyOf(axes.stream().filter(_ -> !oneIn(3)).toList()),
        fields,
        !oneIn(3),
        oneIn(5) ? axes.stream().filter(_ -> oneIn(2)).toList() : axes,
        lines,
        oneIn(6) ? EVERYWHERE.with(axes.getLast(), level, level + random.nextInt(6)) : EVERYWHERE,
        pick(random, Route.values()));
  }

  /** Deals the prime factors of {@code ranks} to the axes. */
  static int[] processGrid(Random random, int axes, int ranks) {
    int[] counts = new int[axes];
    Arrays.fill(counts, 1);
    for (int factor = 2, left = ranks; left > 1; factor++) {
      for (; left % factor == 0; left /= factor) {
        counts[random.nextInt(counts.length)] *= factor;
      }
    }
    return counts;
  }

  private List<Integer> parts(int count) {
    int most = !large ? 7 : axes.size() == 2 ? 150 : 40;
    List<Integer> sizes = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      sizes.add(random.nextInt(large ? most / 2 : 0, most));
    }
    int some = random.nextInt(count);
    sizes.set(some, Math.max(1, sizes.get(some)));
    return sizes;
  }

  /** Cuts cells into uneven parts, of none up to twice the mean. */
  static List<Integer> cut(Random random, int cells, int count) {
    int[] ends = new int[count + 1];
    Arrays.setAll(ends, n -> (int) Math.round((n + random.nextDouble(-0.5, 0.5)) * cells / count));
    ends[0] = 0;
    ends[count] = cells;
    return IntStream.range(0, count).mapToObj(n -> ends[n + 1] - ends[n]).toList();
  }

  private FieldCase field(Halo least, Allocation memory) {
    List<Axis> order = new ArrayList<>(axes);
    if (oneIn(2)) {
      Collections.shuffle(order, random);
    }
    int kept = oneIn(5) ? 1 + random.nextInt(order.size()) : order.size();
    int widest = oneIn(8) ? 9 : large ? 6 : 3;
    return new FieldCase(
        pick(random, ScalarType.values()),
        order.subList(0, kept),
        Set.copyOf(order.stream().limit(kept).filter(_ -> oneIn(4)).toList()),
        order.subList(0, kept).contains(Axis.Z) && oneIn(5)
            ? OptionalInt.of(random.nextInt(1, 9))
            : OptionalInt.empty(),
        sum(least, halo(() -> random.nextInt(widest + 1))),
        oneIn(3) ? halo(() -> random.nextInt(3)) : Halo.NONE,
        oneIn(large ? 2 : 4) ? random.nextInt(2, 5) : 1,
        memory,
        Map.of());
  }

  private Halo halo(IntSupplier width) {
    boolean symmetric = oneIn(2);
    Halo halo = Halo.NONE;
    for (Axis axis : axes) {
      int minus = width.getAsInt();
      halo = halo.with(axis, minus, symmetric ? minus : width.getAsInt());
    }
    return halo;
  }

  private Halo sum(Halo a, Halo b) {
    Halo sum = a;
    for (Axis axis : axes) {
      sum = sum.with(axis, a.minus(axis) + b.minus(axis), a.plus(axis) + b.plus(axis));
    }
    return sum;
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }
}
