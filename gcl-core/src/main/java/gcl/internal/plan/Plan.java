package gcl.internal.plan;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/**
 * One rank's share of a movement of data.
 *
 * @param local the copies within the rank
 * @param remote the traffic with each other rank that it has any with, by ascending rank
 */
public record Plan(List<Copy> local, List<PeerCopies> remote) {
  /** Returns the share of the fields in some places, without the ranks that it does not touch. */
  public Plan only(IntPredicate places) {
    return map(copies -> copies.stream().filter(copy -> places.test(copy.field())).toList());
  }

  /** Returns the plan with each list of copies changed, without the ranks that are left none. */
  Plan map(UnaryOperator<List<Copy>> change) {
    return new Plan(
        change.apply(local),
        remote.stream()
            .map(
                t ->
                    new PeerCopies(
                        t.peer(), change.apply(t.outgoing()), change.apply(t.incoming())))
            .filter(t -> !t.outgoing().isEmpty() || !t.incoming().isEmpty())
            .toList());
  }
}
