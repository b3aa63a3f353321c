package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.plan.BoundaryRule.Kind;
import gcl.internal.plan.Mirror.Hop;
import gcl.internal.plan.Mirror.Run;
import gcl.internal.plan.Mirror.Trail;
import gcl.internal.topology.CartesianPartition;
import gcl.internal.topology.Direction;
import gcl.internal.topology.GridSeams;
import gcl.internal.topology.Partition;
import gcl.internal.topology.Seam;
import gcl.internal.topology.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * Plans one field's physical boundaries on one rank. The axes take turns, x first, and each works
 * on the ghosts that the earlier ones have set, which settles edges and corners.
 */
final class BoundaryPlanner {
  private final Box domain;

  /** Tells which ghosts have an owner, and their images if they just wrap around. */
  private final Topology.Single wraps;

  private final Box owned;
  private final int field;
  private final GhostSpec spec;
  private long fills;

  BoundaryPlanner(Blocks blocks, Partition.Block block, int field, GhostSpec ghosts) {
    int tile = block.lattice().tile();
    Decomposition points = ghosts.points().on(blocks.tiles().get(tile));
    this.domain = CartesianPartition.onAxes(points.domain(), ghosts.axes());
    this.owned = block.box();
    this.field = field;
    this.spec = ghosts.onTile(blocks, tile);
    List<Axis> wrapping = spec.axes().stream().filter(points.edges()::wrapsPlainly).toList();
    Halo joined = Halo.NONE;
    for (Axis axis : spec.axes()) {
      if (!wrapping.contains(axis)) {
        joined =
            joined.with(
                axis,
                blocks.connectivity().isJoined(tile, new Direction(axis, true))
                    ? spec.widths().minus(axis)
                    : 0,
                blocks.connectivity().isJoined(tile, new Direction(axis, false))
                    ? spec.widths().plus(axis)
                    : 0);
      }
    }
    this.wraps = GridSeams.periodic(domain.grow(joined), wrapping);
  }

  /** Returns the stages that set the owned points on the walls. */
  List<List<Fill>> onWalls() {
    return onWalls(this::owned);
  }

  /** Returns the stages that set those, and the ghosts of other ranks' points on the walls. */
  List<List<Fill>> onWallsWithGhosts() {
    GhostSpec allLevels = spec.widenedTo(spec.widths());
    return onWalls(axis -> joined(inDomain(axis, allLevels)));
  }

  private List<List<Fill>> onWalls(Function<Axis, List<Run>> held) {
    List<List<Fill>> stages = new ArrayList<>();
    for (Axis axis : Axis.values()) {
      if (spec.staggered().contains(axis)) {
        List<Fill> stage = new ArrayList<>();
        onWall(stage, axis, 0, spec.boundaries().along(axis).minus(), held);
        onWall(stage, axis, domain.size(axis) - 1, spec.boundaries().along(axis).plus(), held);
        stages.add(stage);
      }
    }
    stages.removeIf(List::isEmpty);
    return stages;
  }

  /** Returns the stages that set the ghosts beyond the walls, once all others are filled. */
  List<List<Fill>> beyondWalls() {
    List<List<Fill>> stages = new ArrayList<>();
    for (Axis axis : Axis.values()) {
      Mirror mirror = mirror(axis);
      List<Trail> trails = mirror.trails(owned);
      List<Patch> patches =
          trails.isEmpty() ? List.of() : patches(axis, other -> filled(other, axis));
      int firstStage = stages.size();
      for (Trail trail : trails) {
        int source = trail.source().orElse(trail.ghost());
        int from = mirror.holds(owned, source) ? source : trail.ghost(); // else it was fetched
        int stage = firstStage;
        for (Hop hop : trail.hops()) {
          if (from != trail.ghost() || hop.rule().kind() != Kind.EVEN) {
            if (stage == stages.size()) {
              stages.add(new ArrayList<>());
            }
            add(stages.get(stage++), patches, trail.component(), from, trail.ghost(), hop);
          }
          from = trail.ghost();
        }
      }
    }
    stages.removeIf(List::isEmpty);
    return stages;
  }

  private void onWall(
      List<Fill> stage,
      Axis axis,
      int wall,
      List<BoundaryRule> rules,
      Function<Axis, List<Run>> held) {
    if (held.apply(axis).stream()
        .anyMatch(run -> wall >= run.to() && wall < run.to() + run.length())) {
      List<Patch> patches = patches(axis, held);
      for (int component = 0; component < rules.size(); component++) {
        BoundaryRule rule = rules.get(component);
        if (rule.bindsWall()) {
          add(stage, patches, component, wall, wall, new Hop(wall, rule.onWall()));
        }
      }
    }
  }

  private void add(
      List<Fill> stage, List<Patch> patches, int component, int from, int to, Hop hop) {
    fills += patches.size();
    Topology.requireFew((double) fills);
    for (Patch patch : patches) {
      Box at = patch.at.shift(patch.normal, hop.index());
      stage.add(new Fill(field, component, patch.line(from), patch.line(to), at, hop.rule()));
    }
  }

  /** Returns the products of the other axes' runs. */
  private List<Patch> patches(Axis normal, Function<Axis, List<Run>> runsAlong) {
    List<Patch> patches = List.of(new Patch(normal, Box.of(1, 1, 1), Box.of(1, 1, 1)));
    for (Axis axis : spec.axes()) {
      if (axis != normal) {
        List<Run> runs = runsAlong.apply(axis);
        Topology.requireFew((double) patches.size() * runs.size());
        patches = patches.stream().flatMap(p -> runs.stream().map(r -> p.with(axis, r))).toList();
      }
    }
    return patches;
  }

  private List<Run> owned(Axis axis) {

    int begin = owned.begin(axis);
    return owned.size(axis) == 0
        ? List.of()
        : List.of(new Run(begin, begin, owned.size(axis), false));
  }

  /** Returns the lines along an axis that hold values when the turn of {@code normal} comes. */
  private List<Run> filled(Axis axis, Axis normal) {
    List<Run> runs = new ArrayList<>(inDomain(axis, spec));
    if (axis.compareTo(normal) < 0) {
      mirror(axis).ghosts(owned).forEach(n -> runs.add(new Run(n, n, 1, true)));
    } else {
      runs.addAll(mirror(axis).fetches(owned));
    }
    runs.removeIf(run -> run.ghost() && !spec.corners());
    runs.sort(Comparator.comparingInt(Run::to));
    return joined(runs);
  }

  /** Joins the runs that follow each other, both in the field and in what they are images of. */
  private static List<Run> joined(List<Run> runs) {
    List<Run> joined = new ArrayList<>();
    for (Run run : runs) {
      if (!joined.isEmpty() && continues(joined.getLast(), run)) {
        Run last = joined.removeLast();
        joined.add(new Run(last.from(), last.to(), last.length() + run.length(), true));
      } else {
        joined.add(run);
      }
    }
    return joined;
  }

  private Mirror mirror(Axis axis) {
    return new Mirror(domain.size(axis), axis, spec);
  }

  private static boolean continues(Run run, Run next) {
    return next.from() == run.from() + run.length() && next.to() == run.to() + run.length();
  }

  /** Returns the block's own lines and the wanted ghosts that have owners, by ascending index. */
  private List<Run> inDomain(Axis axis, GhostSpec wanted) {
    List<Run> runs = new ArrayList<>();
    for (Run run : new Mirror(domain.size(axis), axis, wanted).around(owned)) {
      Box line = Box.of(1, 1, 1).with(axis, run.to(), run.to() + run.length());
      for (Seam piece : wraps.resolve(Seam.identity(line))) {
        Box box = piece.box();
        runs.add(new Run(piece.source().begin(axis), box.begin(axis), box.size(axis), run.ghost()));
      }
    }
    runs.sort(Comparator.comparingInt(Run::to));
    return runs;
  }

  /**
   * A piece of a wall, at index 0 of its normal.
   *
   * @param at the points that those of {@code box} are images of
   */
  private record Patch(Axis normal, Box box, Box at) {
    Patch with(Axis axis, Run run) {
      return new Patch(
          normal,
          box.with(axis, run.to(), run.to() + run.length()),
          at.with(axis, run.from(), run.from() + run.length()));
    }

    Box line(int index) {
      return box.shift(normal, index);
    }
  }
}
