package gcl.stencil.internal.run;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.internal.field.Replicas;
import gcl.internal.os.Hash;
import gcl.stencil.internal.analysis.Extents;
import gcl.stencil.internal.analysis.Footprint;
import gcl.stencil.internal.analysis.GhostNeed;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.cpu.Thresholds;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.run.Action.Swap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some repeats of a sequence that one wide exchange serves. Each stencil also computes the ghosts
 * that the later ones read. That gives the owner's bits only where a ghost is computed just as its
 * owner is: so there must be no wall, no use of the indices as numbers, and no field of which each
 * rank has its own copy.
 *
 * @param saved how many exchanges fewer these repeats need
 */
record DeepHalo(List<Stage> stages, int repeats, int saved) {
  private static final int MOST_STAGES = 32;

  /** Returns the depth that saves most, if the fields have the lines for any that saves time. */
  static Optional<DeepHalo> choose(List<Stage> repeat, Thresholds thresholds) {
    if (repeat.stream().allMatch(stage -> stage.ghosts().isEmpty())
        || !repeat.stream().allMatch(stage -> isPossible(stage, repeat.getFirst()))) {
      return Optional.empty();
    }
    Optional<DeepHalo> best = Optional.empty();
    double bestGain = 0;
    for (int repeats = 1; repeats * repeat.size() <= MOST_STAGES; repeats++) {
      Optional<DeepHalo> deep = of(repeat, repeats);
      if (deep.isEmpty()) {
        break;
      }
      double gain =
          ((double) deep.get().saved * thresholds.exchangeCost() - deep.get().extraOperations())
              / repeats;
      if (gain > bestGain) {
        best = deep;
        bestGain = gain;
      }
    }
    return best;
  }

  /** Returns the fewest repeats that save more than it costs the ranks to compare their numbers. */
  int fewestRepeats() {
    return saved > 1 ? repeats : 2 * repeats;
  }

  /** Returns a hash that is the same on ranks which do the same arithmetic on the same numbers. */
  long fingerprint() {
    long hash = repeats;
    for (Version version : stages.stream().map(Stage::version).distinct().toList()) {
      for (Node node : version.regions().flatMap(region -> region.nodes().stream()).toList()) {
        String detail =
            switch (node.op()) {
              case LOAD, STORE -> node.cell() + " " + node.cell().component();
              case CALL -> node.method().toString();
              default -> node.isLiteral() ? Long.toString(node.bits()) : "";
            };
        boolean isConstant = node.isUniform() && !version.uniforms.canChange(node);
        hash =
            Hash.mix(hash)
                + Hash.of(node.op() + detail + node.dependencies().stream().map(Node::id).toList())
                + (isConstant ? version.uniforms.number(node) : 0);
      }
    }
    return hash;
  }

  /** Works back from the end, where no ghost is needed. */
  private static Optional<DeepHalo> of(List<Stage> repeat, int repeats) {
    List<Stage> stages =
        new ArrayList<>(
            Collections.nCopies(repeats, repeat).stream().flatMap(List::stream).toList());
    long exchanges = stages.stream().filter(stage -> !stage.ghosts().isEmpty()).count();
    SequencedMap<GridField, Halo> needed = new LinkedHashMap<>();
    for (int n = stages.size() - 1; n >= 0; n--) {
      Stage stage = stages.get(n);
      for (Swap swap : stage.swaps().reversed()) {
        Halo one = needed.getOrDefault(swap.one(), Halo.NONE);
        needed.put(swap.one(), needed.getOrDefault(swap.other(), Halo.NONE));
        needed.put(swap.other(), one);
      }
      Footprint footprint = stage.version().footprint;
      Halo margin =
          footprint.written().stream()
              .map(field -> needed.getOrDefault(field, Halo.NONE))
              .reduce(Halo.NONE, Extents::max);
      // A stencil may write only some components of a field, so the others are still needed.
      footprint.written().stream()
          .filter(field -> field.layout().components() == 1)
          .forEach(needed::remove);
      footprint
          .reach()
          .forEach(
              (field, reach) ->
                  needed.merge(field, onAxes(Extents.sum(margin, reach), field), Extents::max));
      if (!footprint.written().stream().allMatch(field -> hasGhostLines(field, margin))
          || !needed.entrySet().stream()
              .allMatch(need -> hasGhostLines(need.getKey(), need.getValue()))) {
        return Optional.empty();
      }
      stages.set(n, stage.with(new LinkedHashMap<>(), margin));
    }
    needed.values().removeIf(Halo.NONE::equals);
    needed.forEach(
        (field, lines) ->
            stages
                .getFirst()
                .ghosts()
                .put(field, new GhostNeed(lines, true, IterationDomain.EVERYWHERE)));
    return Optional.of(new DeepHalo(stages, repeats, (int) exchanges - 1));
  }

  private static boolean isPossible(Stage stage, Stage first) {
    Version version = stage.version();
    Grid grid = first.version().domain.grid();
    if (!version.domain.grid().equals(grid) || !version.domain.isPlain()) {
      return false;
    }
    List<Axis> axes = grid.decomposition().axes();
    return !version.domain.isLimited()
        && version.source.sweep().isEmpty()
        && version.extent.equals(IterationDomain.EVERYWHERE)
        && version
            .regions()
            .allMatch(
                region ->
                    region.nodes().stream()
                            .noneMatch(node -> node.op() == Op.INDEX || node.op() == Op.LOOKUP)
                        && region.indexBounds().stream()
                            .allMatch(bound -> axes.stream().noneMatch(bound.index()::follows)))
        && stage
            .changed()
            .allMatch(field -> field.grid().equals(grid) && field.layout().axes().containsAll(axes))
        && version.footprint.fields().stream()
            .allMatch(
                field ->
                    version.footprint.readsByOffsets(field)
                        && field.layout().points().levels().isEmpty()
                        && Footprint.boundaries(field).isEmpty()
                        && !new Replicas(GridAccess.storage(field)).exist()
                        && field.staggered().stream().allMatch(grid.decomposition()::isPeriodic));
  }

  /** Returns whether a field has so many ghost lines, and an owner for each. */
  private static boolean hasGhostLines(GridField field, Halo lines) {
    return Extents.covers(field.layout().halo(), lines)
        && Stream.of(Axis.values())
            .allMatch(
                axis -> Extents.width(lines, axis) == 0 || field.decomposition().isPeriodic(axis));
  }

  private static Halo onAxes(Halo lines, GridField field) {
    for (Axis axis : Axis.values()) {
      lines = field.layout().axes().contains(axis) ? lines : lines.with(axis, 0, 0);
    }
    return lines;
  }

  /** Returns the operations that the margins add on the largest rank. */
  private double extraOperations() {
    Decomposition grid = stages.getFirst().version().domain.points();
    Box largest =
        Box.of(
            largestPart(grid.split(Axis.X)),
            largestPart(grid.split(Axis.Y)),
            largestPart(grid.split(Axis.Z)));
    return stages.stream()
        .mapToDouble(
            stage ->
                (double) (largest.grow(stage.margin()).cells() - largest.cells())
                    * stage.version().operations)
        .sum();
  }

  private static int largestPart(Split split) {
    return IntStream.range(0, split.parts())
        .map(part -> split.end(part) - split.begin(part))
        .max()
        .orElseThrow();
  }
}
