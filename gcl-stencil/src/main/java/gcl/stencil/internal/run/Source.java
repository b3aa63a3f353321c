package gcl.stencil.internal.run;

import gcl.geometry.Box;
import gcl.stencil.internal.analysis.Sweep;
import gcl.stencil.internal.cpu.Thresholds;
import gcl.stencil.internal.lift.Lifter;
import java.util.Optional;

/**
 * A body as the user has given it.
 *
 * @param type its interface, whose method {@code at} takes the three indices
 * @param result what that returns: nothing, or the term of a reduction
 * @param position where in the user's code the stencil is made
 * @param limit the box outside which it does nothing
 */
public record Source(
    Object body,
    Class<?> type,
    Class<?> result,
    String position,
    Box limit,
    Optional<Sweep> sweep,
    Thresholds thresholds) {
  Lifter lifter() {
    return new Lifter(body, type, result, position);
  }
}
