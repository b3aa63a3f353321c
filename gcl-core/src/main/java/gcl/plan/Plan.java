package gcl.plan;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/**
 * One rank's share of a movement of data.
 *
 * @param local the copies within the rank
 * @param remote the traffic with each other rank that it has any with, by ascending rank
 */
public record Plan(List<Copy> local, List<Traffic> remote) {
  /** Returns the share of the fields in some places, without the ranks that it does not touch. */
  public Plan only(IntPredicate places) {
    UnaryOperator<List<Copy>> kept =
        copies -> copies.stream().filter(copy -> places.test(copy.field())).toList();
    return new Plan(
        kept.apply(local),
        remote.stream()
            .map(t -> new Traffic(t.peer(), kept.apply(t.outgoing()), kept.apply(t.incoming())))
            .filter(t -> !t.outgoing().isEmpty() || !t.incoming().isEmpty())
            .toList());
  }
}
