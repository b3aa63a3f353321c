package gcl.stencil.internal.run;

import static java.util.stream.Collectors.toSet;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.stencil.internal.analysis.Extents;
import gcl.stencil.internal.analysis.Footprint;
import gcl.stencil.internal.analysis.GhostNeed;
import gcl.stencil.internal.cpu.LoopOrder;
import gcl.stencil.internal.cpu.Thresholds;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * How some stages go over memory together. Each lags behind the one before it, so that it reads
 * only what that has written, and overwrites only what that has done with.
 *
 * @param lag by axis, how far one stage is behind the last: the furthest that any reaches
 * @param tile the size of the tiles, from the origin
 * @param exchanged the axes along which a stage but the first needs ghosts
 * @param sweeps the axes that a stage sweeps along, which are never cut
 */
record Tiling(Halo lag, Box tile, Set<Axis> exchanged, Set<Axis> sweeps) {
  static final int MOST_STAGES = 8;

  /** What lies within the total lag of an edge is done in separate, slower passes. */
  private static final int LONGEST_LAG = 8;

  private static final int SHORTEST_ROW = 256;

  /**
   * Returns the tiling of stages, if they can share a pass and that is faster.
   *
   * @param repeat all stages of the sequence
   */
  static Optional<Tiling> of(List<Stage> stages, List<Stage> repeat, Thresholds thresholds) {
    Set<GridField> changed = repeat.stream().flatMap(Stage::changed).collect(toSet());
    Grid grid = stages.getFirst().version().domain.grid();
    List<GridField> fields =
        stages.stream()
            .flatMap(stage -> stage.version().footprint.fields().stream())
            .distinct()
            .toList();
    if (fields.stream().mapToLong(field -> GridAccess.storage(field).signature().bytes()).sum()
            <= thresholds.cacheBytes()
        || !stages.stream().allMatch(stage -> canShare(stage, grid, changed))) {
      return Optional.empty();
    }
    Set<Axis> sweeps = EnumSet.noneOf(Axis.class);
    stages.forEach(
        stage -> stage.version().source.sweep().ifPresent(sweep -> sweeps.add(sweep.axis())));
    Set<Axis> exchanged = exchanged(stages.subList(1, stages.size()));

    Halo lag = lag(stages, sweeps);
    if (stages.stream().skip(1).anyMatch(Stage::callsBoundaryFunction)
        || !Collections.disjoint(sweeps, exchanged)
        || Stream.of(Axis.values())
            .anyMatch(axis -> (stages.size() - 1L) * lag.plus(axis) > LONGEST_LAG)) {
      return Optional.empty();
    }
    long cellBytes =
        fields.stream()
            .filter(field -> field.layout().axes().size() == grid.decomposition().axes().size())
            .mapToLong(field -> GridAccess.storage(field).signature().cellBytes())
            .sum();
    return tile(
            stages,
            lag,
            sweeps,
            thresholds.tileBytes() / Math.max(1, cellBytes),
            thresholds.cacheBytes() > 0)
        .map(tile -> new Tiling(lag, tile, exchanged, sweeps));
  }

  /** Returns the cells of all stages. */
  static Box extent(List<Stage> stages) {
    return stages.stream()
        .map(Stage::box)
        .filter(box -> !box.isEmpty())
        .reduce(Extents::hull)
        .orElse(Box.of(0, 0, 0));
  }

  /** Only a dependence at a constant distance can be kept by a lag. */
  private static boolean canShare(Stage stage, Grid grid, Set<GridField> changed) {
    Footprint footprint = stage.version().footprint;
    if (!stage.version().domain.grid().equals(grid) || !stage.version().domain.isPlain()) {
      return false;
    }
    List<Axis> axes = grid.decomposition().axes();
    return stage.version().onDevice.isEmpty()
        && Stream.concat(footprint.fields().stream(), stage.ghosts().keySet().stream())
            .filter(
                field ->
                    changed.contains(field)
                        || stage.ghosts().containsKey(field)
                        || footprint.ghosts().containsKey(field))
            .allMatch(
                field ->
                    field.grid().equals(grid)
                        && footprint.readsByOffsets(field)
                        && field.layout().points().levels().isEmpty()
                        && (!changed.contains(field) || field.layout().axes().containsAll(axes)));
  }

  private static Set<Axis> exchanged(List<Stage> stages) {
    Set<Axis> axes = EnumSet.noneOf(Axis.class);
    for (Stage stage : stages) {
      stage
          .ghosts()
          .forEach(
              (field, need) -> {
                Stream.of(Axis.values())
                    .filter(axis -> Extents.width(need.lines(), axis) > 0)
                    .forEach(axes::add);
                field.staggered().stream()
                    .filter(Footprint.boundaries(field)::bounds)
                    .forEach(axes::add);
              });
    }
    return axes;
  }

  /** A staggered field has one more point at a wall, so its boundary reaches one further in. */
  private static Halo lag(List<Stage> stages, Set<Axis> sweeps) {
    Halo reach =
        stages.stream()
            .flatMap(
                stage ->
                    Stream.concat(
                        stage.version().footprint.reach().values().stream(),
                        stage.ghosts().values().stream().map(GhostNeed::lines)))
            .reduce(Halo.NONE, Extents::max);
    List<GridField> fields =
        stages.stream()
            .flatMap(
                stage ->
                    Stream.concat(
                        stage.version().footprint.fields().stream(),
                        stage.ghosts().keySet().stream()))
            .toList();
    Halo lag = Halo.NONE;
    for (Axis axis : Axis.values()) {
      boolean extraPoint =
          fields.stream()
              .anyMatch(
                  field ->
                      field.staggered().contains(axis) && !field.decomposition().isPeriodic(axis));
      int lines =
          sweeps.contains(axis)
              ? 0
              : Math.min(Extents.width(reach, axis), LONGEST_LAG + 1) + (extraPoint ? 1 : 0);
      lag = lag.with(axis, lines, lines);
    }
    return lag;
  }

  /** Makes the tile as long as fits along each axis in turn, from the fastest on. */
  private static Optional<Box> tile(
      List<Stage> stages, Halo lag, Set<Axis> sweeps, long cells, boolean refusesThinTiles) {
    Box extent = extent(stages);
    LoopOrder order = stages.getFirst().version().order;
    ToIntFunction<Axis> margin = axis -> (stages.size() + 1) * lag.plus(axis);
    Box tile = Box.of(1, 1, 1);
    for (Axis axis : sweeps) {
      tile = tile.with(axis, 0, extent.size(axis));
    }
    for (Axis axis : List.of(order.row(), order.middle(), order.outer())) {
      long across = 1;
      for (Axis other : Axis.values()) {
        across *=
            other == axis
                ? 1
                : Math.max(
                    1,
                    Math.min(
                        tile.size(other) + margin.applyAsInt(other),
                        extent.size(other) + 2 * lag.plus(other)));
      }
      long fits = cells / across - margin.applyAsInt(axis);
      int whole = extent.size(axis) + margin.applyAsInt(axis);
      int least =
          sweeps.contains(axis) ? whole : axis == order.row() ? Math.min(whole, SHORTEST_ROW) : 1;
      // A tile reloads its margin from memory, so one that is thinner than that saves nothing.
      if (axis == order.middle()
          && !sweeps.contains(axis)
          && lag.plus(axis) > 0
          && fits < Math.min(margin.applyAsInt(axis), extent.size(axis))
          && refusesThinTiles) {
        return Optional.empty();
      }
      tile = tile.with(axis, 0, Math.clamp(fits, Math.max(1, least), Math.max(1, whole)));
    }
    return extent.isEmpty() ? Optional.empty() : Optional.of(tile);
  }
}
