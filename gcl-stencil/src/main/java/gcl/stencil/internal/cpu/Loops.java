package gcl.stencil.internal.cpu;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The loops that together do a region's work on a row.
 *
 * @param lanes the number of cells that a row must be a multiple of
 * @param buffers how many row buffers they need
 */
record Loops(List<Loop> all, List<Loop> vector, int lanes, int buffers) {
  static final Loops NONE = new Loops(List.of(), List.of(), 1, 0);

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
        plans.stream().mapToInt(LoopPlan::buffers).max().orElse(0));
  }
}
