package gcl.programs.check;

import static gcl.programs.check.Randoms.pick;

import gcl.geometry.Axis;
import gcl.geometry.Box;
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
import java.util.Random;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws random exchanges. Most are tiny and awkward; some are large enough to go round a ring. */
final class HaloCases {
  /** No grid here comes near it. */
  static final Box EVERYWHERE = Box.of(1, 1, 1).grow(Halo.of(1 << 20));

  private final Random random;
  private final boolean large;
  private final List<Axis> axes;

  private HaloCases(Random random, boolean small) {
    this.random = random;
    this.large = oneIn(16) && !small;
    this.axes =
        List.of(Axis.values()).subList(0, large ? 2 + random.nextInt(2) : pick(random, 1, 2, 3, 3));
  }

  static HaloCase draw(Random random, int ranks) {
    return new HaloCases(random, false).draw(ranks);
  }

  static HaloCase drawSmall(Random random, int ranks) {
    return new HaloCases(random, true).draw(ranks);
  }

  private HaloCase draw(int ranks) {
    List<List<Integer>> parts = IntStream.of(processGrid(ranks)).mapToObj(this::parts).toList();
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
  private int[] processGrid(int ranks) {
    int[] counts = new int[axes.size()];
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
