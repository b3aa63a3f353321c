package gcl.particle;

import static java.util.stream.Collectors.toUnmodifiableSet;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.geometry.ProcessGrid;
import gcl.geometry.Split;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * The description of a box of particles, from {@link Particles#in}. It is immutable: each method
 * returns a copy.
 */
public final class ParticleSpec {
  /** The process grid is chosen as for a grid with this many cells on the box's longest side. */
  private static final int RESOLUTION = 1 << 30;

  private final double[] lengths;
  private final double[] origin;
  private final Set<Axis> periodic;

  /** Gives the split of each axis among a number of ranks. */
  private final IntFunction<List<Split>> splits;

  /** Whether those are the splits of a solver's grid. */
  private final boolean hasCells;

  ParticleSpec(double... lengths) {
    this(
        lengths,
        new double[lengths.length],
        Set.of(),
        even(lengths, new int[lengths.length]),
        false);
  }

  private ParticleSpec(
      double[] lengths,
      double[] origin,
      Set<Axis> periodic,
      IntFunction<List<Split>> splits,
      boolean hasCells) {
    this.hasCells = hasCells;
    this.lengths = lengths;
    this.origin = origin;
    this.periodic = periodic;
    this.splits = splits;
  }

  /** Puts the box's lowest corner here. The default is 0 on every axis. */
  public ParticleSpec from(double... corner) {
    requireOneForEachAxis("from()", corner.length);
    if (!DoubleStream.of(corner).allMatch(Double::isFinite)) {
      throw new IllegalArgumentException(
          "a box cannot begin at %s; give finite numbers".formatted(Arrays.toString(corner)));
    }
    return new ParticleSpec(lengths, corner.clone(), periodic, splits, hasCells);
  }

  /** Makes these axes wrap around, and those of earlier calls. */
  public ParticleSpec periodic(Axis... axes) {
    for (Axis axis : axes) {
      if (axis.index() >= lengths.length) {
        throw new IllegalArgumentException(
            "the box has no axis %s; give Particles.in a length for it".formatted(axis));
      }
    }
    Set<Axis> all = Stream.concat(periodic.stream(), Stream.of(axes)).collect(toUnmodifiableSet());
    return new ParticleSpec(lengths, origin, all, splits, hasCells);
  }

  /**
   * Sets the number of ranks along each axis, which get equal parts of it. Those given as 0, which
   * by default all are, are chosen for the least surface.
   */
  public ParticleSpec ranks(int... counts) {
    requireOneForEachAxis("ranks()", counts.length);
    return new ParticleSpec(lengths, origin, periodic, even(lengths, counts), false);
  }

  /**
   * Takes the periodic axes and the subdomains from a grid whose cells fill the box, so that a
   * particle belongs to the rank that owns its {@linkplain Particles#cell cell}. The split may be
   * uneven.
   */
  public ParticleSpec like(Decomposition cells) {
    if (cells.axes().size() != lengths.length) {
      throw new IllegalArgumentException(
          "the box has %d axes but the grid has %d; give Particles.in a length for each of those"
              .formatted(lengths.length, cells.axes().size()));
    }
    if (!cells.edges().arePlain()) {
      throw new IllegalArgumentException(
          "particles cannot cross a fold, a pole or a shifted edge; give a grid whose axes only wrap around");
    }
    if (cells.hasGaps()) {
      throw new IllegalArgumentException(
          "particles need an owner everywhere, but a mask has left gaps in the grid; open it with weights alone");
    }
    Axis[] wrapping = cells.axes().stream().filter(cells::isPeriodic).toArray(Axis[]::new);
    List<Split> given = cells.axes().stream().map(cells::split).toList();
    return new ParticleSpec(lengths, origin, periodic, _ -> given, true).periodic(wrapping);
  }

  /**
   * Shares the box, with no particles yet, among a communicator's ranks. This is collective, and
   * fails on all ranks if they describe different boxes. The communicator must stay open as long as
   * the particles.
   */
  public Particles open(Communicator communicator) {
    var comm = GroupCommunicator.of(communicator);
    return comm.collective("Particles.open", () -> new Particles(comm, this, agree(comm)));
  }

  /** Returns the box as this rank sees it, if all ranks describe the same. Collective. */
  ParticleDomain agree(GroupCommunicator communicator) {
    var cells = Decomposition.of(splits.apply(communicator.size()), periodic);
    ProcessGrid grid = cells.processGrid();
    if (grid.ranks() != communicator.size()) {
      throw new IllegalArgumentException(
          "a process grid of %s does not fit %d ranks; open the particles on the grid's communicator"
              .formatted(grid, communicator.size()));
    }
    List<Slabs> axes = new ArrayList<>();
    for (Axis axis : cells.axes()) {
      int n = axes.size();
      axes.add(new Slabs(axis, origin[n], lengths[n], periodic.contains(axis), cells.split(axis)));
    }
    var space = new ParticleDomain(axes, hasCells, grid, communicator.rank());
    List<String> facts = new ArrayList<>();
    facts.add("particles in " + space);
    facts.add("a box of the lengths " + Arrays.toString(lengths));
    cells.axes().forEach(axis -> facts.add(axis + " split as " + cells.split(axis)));
    Agreement.require(communicator, facts);
    return space;
  }

  private void requireOneForEachAxis(String call, int given) {
    if (given != lengths.length) {
      throw new IllegalArgumentException(
          "the box has %d axes but %s got %d numbers; give one for each axis"
              .formatted(lengths.length, call, given));
    }
  }

  private static IntFunction<List<Split>> even(double[] lengths, int[] counts) {
    GridSpec likeness = gridShapedLike(lengths).ranks(counts);
    return ranks -> {
      Decomposition chosen = likeness.decompose(ranks);
      return chosen.axes().stream()
          .map(axis -> chosen.processGrid().size(axis))
          .map(parts -> Split.even(parts, parts))
          .toList();
    };
  }

  private static GridSpec gridShapedLike(double[] lengths) {
    if (!DoubleStream.of(lengths).allMatch(length -> length > 0 && Double.isFinite(length))) {
      throw new IllegalArgumentException(
          "a box cannot have the lengths %s; give finite ones above 0"
              .formatted(Arrays.toString(lengths)));
    }
    double longest = DoubleStream.of(lengths).max().orElseThrow();
    int[] cells =
        DoubleStream.of(lengths)
            .mapToInt(length -> (int) Math.max(1, length / longest * RESOLUTION))
            .toArray();
    return switch (cells.length) {
      case 1 -> Grid.of(cells[0]);
      case 2 -> Grid.of(cells[0], cells[1]);
      default -> Grid.of(cells[0], cells[1], cells[2]);
    };
  }
}
