package gcl.particle;

import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A random box with all its particles, which every rank draws alike and knows whole. */
final class Scene {
  final List<Axis> axes;
  final double[] origin;
  final double[] lengths;
  final Set<Axis> periodic = new HashSet<>();
  final int count;
  private final SplittableRandom random;
  private final ParticleSpec spec;

  Scene(long seed, int ranks) {
    random = new SplittableRandom(seed);
    axes = List.of(Axis.values()).subList(0, 1 + random.nextInt(3));
    lengths = random.doubles(axes.size(), 0.1, 7).toArray();
    origin =
        random.nextBoolean()
            ? new double[axes.size()]
            : random.doubles(axes.size(), -9, 9).toArray();
    axes.stream().filter(_ -> random.nextInt(3) > 0).forEach(periodic::add);
    count = random.nextInt(4) == 0 ? random.nextInt(3) : random.nextInt(40);
    ParticleSpec box =
        switch (axes.size()) {
          case 1 -> Particles.in(lengths[0]);
          case 2 -> Particles.in(lengths[0], lengths[1]);
          default -> Particles.in(lengths[0], lengths[1], lengths[2]);
        };
    ParticleSpec placed = box.from(origin).periodic(periodic.toArray(Axis[]::new));
    int[] parts = processGrid(ranks);
    spec =
        switch (random.nextInt(3)) {
          case 0 -> placed;
          case 1 -> placed.ranks(parts);
          default -> placed.like(uneven(parts));
        };
  }

  ParticleSpec spec() {
    return spec;
  }

  /** Returns no cutoff, one within a subdomain, or one beyond the box. */
  double cutoff() {
    double shortest = Arrays.stream(lengths).min().orElseThrow();
    return shortest * new double[] {0, 0.1, 0.25, 0.5, 1, 1.7}[random.nextInt(6)];
  }

  /** Returns who adds each particle: anybody, or one rank for all. */
  int[] makers(int ranks) {
    int only = random.nextBoolean() ? random.nextInt(ranks) : -1;
    return IntStream.range(0, count).map(_ -> only < 0 ? random.nextInt(ranks) : only).toArray();
  }

  /** Returns a position for each particle: all in one spot, or anywhere, many on some edge. */
  double[][] positions(List<double[]> edges) {
    double[][] all = new double[count][axes.size()];
    boolean crowded = random.nextInt(4) == 0;
    for (int id = 0; id < count; id++) {
      Arrays.setAll(all[id], axis -> coordinate(axis, edges.get(axis)));
      all[id] = crowded ? all[0] : all[id];
    }
    return all;
  }

  boolean isPeriodic(int axis) {
    return periodic.contains(axes.get(axis));
  }

  private double coordinate(int axis, double[] edges) {
    double edge = edges[random.nextInt(edges.length)];
    double x =
        switch (random.nextInt(8)) {
          case 0 -> edge;
          case 1 -> Math.nextDown(edge);
          case 2 -> Math.nextUp(edge);
          case 3 -> edge - 1e-17;
          default -> origin[axis] + random.nextDouble(lengths[axis]);
        };
    if (!isPeriodic(axis)) {
      return Math.clamp(x, origin[axis], origin[axis] + lengths[axis]);
    }
    return random.nextInt(3) > 0 ? x : x + random.nextInt(-1000, 1000) * lengths[axis];
  }

  private int[] processGrid(int ranks) {
    int[] parts = new int[axes.size()];
    Arrays.fill(parts, 1);
    for (int rest = ranks, factor = 2; rest > 1; factor++) {
      for (; rest % factor == 0; rest /= factor) {
        parts[random.nextInt(parts.length)] *= factor;
      }
    }
    return parts;
  }

  private Decomposition uneven(int[] parts) {
    List<int[]> sizes = IntStream.of(parts).mapToObj(this::sizes).toList();
    int[] cells = sizes.stream().mapToInt(each -> IntStream.of(each).sum()).toArray();
    GridSpec grid =
        switch (cells.length) {
          case 1 -> Grid.of(cells[0]);
          case 2 -> Grid.of(cells[0], cells[1]);
          default -> Grid.of(cells[0], cells[1], cells[2]);
        };
    for (Axis axis : axes) {
      grid = grid.split(axis, sizes.get(axis.index()));
    }
    return grid.periodic(periodic.toArray(Axis[]::new))
        .decompose(IntStream.of(parts).reduce(1, (a, b) -> a * b));
  }

  /** Returns parts of which some are empty. */
  private int[] sizes(int parts) {
    int[] sizes = random.ints(parts, 0, 4).toArray();
    sizes[random.nextInt(parts)]++;
    return sizes;
  }

  /** Returns every shift that could bring a particle within a cutoff of the box, and more. */
  List<int[]> shifts(double cutoff) {
    List<int[]> shifts = List.of(new int[axes.size()]);
    for (int axis = 0; axis < axes.size(); axis++) {
      int most = isPeriodic(axis) ? (int) Math.ceil(cutoff / lengths[axis]) + 1 : 0;
      List<int[]> longer = new ArrayList<>();
      for (int[] shift : shifts) {
        for (int step = -most; step <= most; step++) {
          longer.add(shift.clone());
          longer.getLast()[axis] = step;
        }
      }
      shifts = longer;
    }
    return shifts;
  }
}
