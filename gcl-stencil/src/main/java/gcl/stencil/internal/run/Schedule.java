package gcl.stencil.internal.run;

import gcl.stencil.internal.cpu.Thresholds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Some stages in order, as passes and single steps. */
final class Schedule implements Runnable {
  /** Stages that share a pass, or a single one with no tiling. */
  record Group(List<Stage> stages, Optional<Tiling> tiling) {}

  private final Runnable[] parts;

  /** Plans the exchanges of the stages. That is collective, unless the grid has them already. */
  Schedule(List<Group> groups) {
    parts = groups.stream().map(Schedule::part).toArray(Runnable[]::new);
  }

  /**
   * Puts as many stages in each pass as can share it.
   *
   * @param repeat all stages of the sequence
   */
  static List<Group> group(List<Stage> stages, List<Stage> repeat, Thresholds thresholds) {
    List<Group> groups = new ArrayList<>();
    for (int first = 0; first < stages.size(); first += groups.getLast().stages().size()) {
      var group = new Group(stages.subList(first, first + 1), Optional.empty());
      for (int end = first + 2; end <= Math.min(stages.size(), first + Tiling.MOST_STAGES); end++) {
        Optional<Tiling> tiling = Tiling.of(stages.subList(first, end), repeat, thresholds);
        if (tiling.isPresent()) {
          group = new Group(stages.subList(first, end), tiling);
        }
      }
      groups.add(group);
    }
    return groups;
  }

  @Override
  public void run() {
    for (Runnable part : parts) {
      part.run();
    }
  }

  private static Runnable part(Group group) {
    List<StencilStep> steps = group.stages().stream().map(StencilStep::new).toList();
    return group.tiling().isPresent()
        ? new Pass(steps, group.tiling().get())::run
        : steps.getFirst()::run;
  }
}
