package gcl.programs.check;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.halo.Ghosts;
import gcl.halo.Route;
import gcl.memory.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * One exchange to check: a grid, its fields and the ghosts to fill. It is plain data, from which
 * the right value of every cell follows with no help from the library.
 *
 * @param parts for each axis of the grid, the cells of each rank along it
 * @param lines the lines to exchange, if not all that each field has
 * @param window the box outside which no ghost is filled
 */
record HaloCase(
    List<List<Integer>> parts,
    Set<Axis> periodic,
    List<FieldCase> fields,
    boolean corners,
    List<Axis> along,
    Optional<Halo> lines,
    Box window,
    Route route) {

  /** A window that no grid here comes near. */
  static final Box EVERYWHERE = Box.of(1, 1, 1).grow(Halo.of(1 << 20));

  /** Whose memory a field lies in. */
  enum Allocation {
    GRID,
    ARRAY,
    CONFINED_SEGMENT
  }

  /** One field, whose axes are listed fastest first. */
  record FieldCase(
      ScalarType type,
      List<Axis> axes,
      Set<Axis> staggered,
      OptionalInt levels,
      Halo halo,
      Halo padding,
      int components,
      Allocation memory,
      Map<Axis, WallCase> walls) {
    /** Returns a field of doubles at the cells' centres, with no boundaries. */
    static FieldCase doubles(List<Axis> axes, Halo halo, Halo padding) {
      return new FieldCase(
          ScalarType.DOUBLE,
          axes,
          Set.of(),
          OptionalInt.empty(),
          halo,
          padding,
          1,
          Allocation.GRID,
          Map.of());
    }

    FieldCase with(Map<Axis, WallCase> boundaries) {
      return new FieldCase(
          type, axes, staggered, levels, halo, padding, components, memory, boundaries);
    }
  }

  /** Returns the case of one field, all of whose ghosts are filled along these axes. */
  static HaloCase of(
      List<List<Integer>> parts,
      Set<Axis> periodic,
      FieldCase field,
      List<Axis> along,
      Route route) {
    return new HaloCase(
        parts, periodic, List.of(field), true, along, Optional.empty(), EVERYWHERE, route);
  }

  HaloCase with(List<FieldCase> others) {
    return new HaloCase(parts, periodic, others, corners, along, lines, window, route);
  }

  /** Returns the axes that the grid has. */
  List<Axis> axes() {
    return List.of(Axis.values()).subList(0, parts.size());
  }

  /** Returns the cells of each rank along any axis. */
  List<Integer> parts(Axis axis) {
    return axes().contains(axis) ? parts.get(axis.index()) : List.of(1);
  }

  /** Returns the cells before the rank at this place along an axis. */
  int cellsBefore(Axis axis, int place) {
    return parts(axis).stream().limit(place).mapToInt(Integer::intValue).sum();
  }

  int cells(Axis axis) {
    return cellsBefore(axis, Integer.MAX_VALUE);
  }

  /** Returns a field's cells along an axis, which in z may be its own levels. */
  int cells(FieldCase field, Axis axis) {
    return axis == Axis.Z ? field.levels().orElse(cells(axis)) : cells(axis);
  }

  /** Returns a field's points before the rank at this place along an axis. */
  int pointsBefore(FieldCase field, Axis axis, int place) {
    int cells = cellsBefore(axis, place);
    if (cells(field, axis) != cells(axis)) {
      int busy = (int) parts(axis).stream().filter(size -> size > 0).count();
      int before = (int) parts(axis).stream().limit(place).filter(size -> size > 0).count();
      cells = before == 0 ? 0 : Split.even(cells(field, axis), busy).end(before - 1);
    }
    boolean oneMore = field.staggered().contains(axis) && !periodic.contains(axis);
    return oneMore && cells == cells(field, axis) ? cells + 1 : cells;
  }

  int points(FieldCase field, Axis axis) {
    return pointsBefore(field, axis, Integer.MAX_VALUE);
  }

  /** Returns the ghost lines of a field that the exchange fills along an axis. */
  Halo asked(FieldCase field, Axis axis) {
    return along.contains(axis) ? lines.orElse(field.halo()) : Halo.NONE;
  }

  /** Returns a rank's place along an axis. */
  int place(int rank, Axis axis) {
    int nz = parts(Axis.Z).size();
    int[] strides = {parts(Axis.Y).size() * nz, nz, 1};
    return rank / strides[axis.index()] % parts(axis).size();
  }

  GridSpec grid() {
    GridSpec spec =
        switch (parts.size()) {
          case 1 -> Grid.of(cells(Axis.X));
          case 2 -> Grid.of(cells(Axis.X), cells(Axis.Y));
          default -> Grid.of(cells(Axis.X), cells(Axis.Y), cells(Axis.Z));
        };
    for (Axis axis : axes()) {
      spec = spec.split(axis, parts(axis).stream().mapToInt(Integer::intValue).toArray());
    }
    return spec.periodic(periodic.toArray(Axis[]::new));
  }

  Ghosts ghosts() {
    Ghosts ghosts = (corners ? Ghosts.ALL : Ghosts.FACES).along(along.toArray(Axis[]::new));
    for (Axis axis : axes()) {
      ghosts = ghosts.levels(axis, window.begin(axis), window.end(axis));
    }
    return lines.isPresent() ? ghosts.lines(lines.get()) : ghosts;
  }
}
