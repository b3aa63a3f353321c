package gcl.stencil.internal.cpu;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The loops that together do a region's work on a row.
 *
 * @param lanes the fewest cells that a row may have
 * @param haveTail whether a row's length need not be a multiple of the lanes
 * @param buffers how many row buffers they need
 */
record Loops(List<Loop> all, List<Loop> vector, int lanes, boolean haveTail, int buffers) {
  static final Loops NONE = new Loops(List.of(), List.of(), 1, false, 0);

  static Loops of(
      List<LoopPlan> plans, Variation variation, Parameters parameters, LoopOrder order) {
    List<Loop> all =
        plans.stream()
            .map(
                plan ->
                    LoopClasses.of(
                        code -> new LoopWriter(code, plan, variation, parameters, order).write()))
            .toList();
    return new Loops(
        all,
        IntStream.range(0, all.size())
            .filter(n -> plans.get(n).isVector())
            .mapToObj(all::get)
            .toList(),
        plans.stream().mapToInt(LoopPlan::lanes).max().orElse(1),
        plans.stream().allMatch(LoopPlan::hasTail),
        plans.stream().mapToInt(LoopPlan::buffers).max().orElse(0));
  }

  /** Returns how many of so many cells in a row they can do. */
  int take(int cells) {
    return haveTail && cells >= lanes ? cells : cells - cells % lanes;
  }
}
