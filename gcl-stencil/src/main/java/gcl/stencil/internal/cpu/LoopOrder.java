package gcl.stencil.internal.cpu;

import static java.util.stream.Collectors.toCollection;

import gcl.geometry.Axis;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.analysis.Sweep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How the loops over a box nest.
 *
 * @param row the innermost axis, along which vectors lie
 */
public record LoopOrder(Axis row, Axis middle, Axis outer, Optional<Sweep> sweep) {
  /** Follows the memory of the first output, but never puts vectors along a sweep. */
  public static LoopOrder of(IterationDomain domain, Optional<Sweep> sweep) {
    List<Axis> axes =
        Stream.of(domain.anchor().axes(), domain.axes(), List.of(Axis.values()))
            .flatMap(List::stream)
            .distinct()
            .collect(toCollection(ArrayList::new));
    if (sweep.filter(one -> one.axis() == axes.getFirst()).isPresent()) {
      Collections.swap(axes, 0, 1);
    }
    return new LoopOrder(axes.get(0), axes.get(1), axes.get(2), sweep);
  }

  public boolean sweeps(Axis axis) {
    return sweep.isPresent() && sweep.get().axis() == axis;
  }

  boolean descends(Axis axis) {
    return sweeps(axis) && !sweep.orElseThrow().ascends();
  }
}
