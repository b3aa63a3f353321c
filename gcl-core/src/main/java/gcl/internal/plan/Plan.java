package gcl.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One rank's share of a movement of data.
 *
 * @param local the copies within the rank
 * @param remote the copies to and from each other rank, by ascending rank
 * @param stages more copies within the rank, list after list, which read what all before have set
 * @param boundaries the physical boundaries, which come before and after all that
 */
public record Plan(
    List<Copy> local, List<PeerCopies> remote, List<List<Copy>> stages, BoundaryPlan boundaries) {
  /** Says which field of an exchange a copy into another one reads. */
  public interface Sources {
    /** Each field reads itself. */
    Sources OWN = (field, _) -> field;

    int of(int field, Copy copy);
  }

  /** Leaves out the ranks and the stages that have no copies. */
  public Plan {
    remote = remote.stream().filter(copies -> !copies.isEmpty()).toList();
    stages = stages.stream().filter(stage -> !stage.isEmpty()).toList();
  }

  /** Describes copies that may run in any order. */
  public Plan(List<Copy> local, List<PeerCopies> remote) {
    this(local, remote, List.of(), BoundaryPlan.NONE);
  }

  /**
   * Joins the copies of one plan for each of {@code n} fields. Block {@code b} of field {@code f}
   * gets the place {@code b * n + f}.
   */
  public static Plan together(List<Plan> ofFields, Sources sources) {
    int fields = ofFields.size();
    return concatenated(
        IntStream.range(0, fields)
            .mapToObj(
                field ->
                    ofFields
                        .get(field)
                        .map(
                            copy ->
                                copy.between(
                                    copy.source().field() * fields + sources.of(field, copy),
                                    copy.target().field() * fields + field)))
            .toList());
  }

  /** Returns the copies of a plan for each component, which are given as if for whole cells. */
  public static Plan ofComponents(int count, IntFunction<Plan> plans) {
    return concatenated(
        IntStream.range(0, count)
            .mapToObj(n -> plans.apply(n).map(copy -> copy.ofComponent(n)))
            .toList());
  }

  /** Returns the local and remote copies of several plans, one plan after the other. */
  public static Plan concatenated(List<Plan> plans) {
    List<Copy> local = new ArrayList<>();
    SortedMap<Integer, PeerCopies> byPeer = new TreeMap<>();
    for (Plan plan : plans) {
      local.addAll(plan.local);
      for (PeerCopies copies : plan.remote) {
        PeerCopies.in(byPeer, copies.peer()).outgoing().addAll(copies.outgoing());
        PeerCopies.in(byPeer, copies.peer()).incoming().addAll(copies.incoming());
      }
    }
    return new Plan(local, List.copyOf(byPeer.values()));
  }

  /** Returns these copies with stages and boundaries. */
  public Plan with(List<List<Copy>> laterStages, BoundaryPlan withBoundaries) {
    return new Plan(local, remote, laterStages, withBoundaries);
  }

  /** Returns these copies with other boundaries, and without the stages of a reverse exchange. */
  public Plan withoutCombining(BoundaryPlan withBoundaries) {
    return with(
        stages.stream()
            .filter(
                stage ->
                    stage.stream()
                        .noneMatch(copy -> copy.source().indexing() instanceof Indexing.Packed))
            .toList(),
        withBoundaries);
  }

  /** Returns the local and remote copies into this rank's fields. */
  public List<Copy> arriving() {
    return Stream.concat(local.stream(), remote.stream().flatMap(peer -> peer.incoming().stream()))
        .toList();
  }

  /** Returns the other ranks, ascending. */
  public int[] peers() {
    return remote.stream().mapToInt(PeerCopies::peer).toArray();
  }

  /** Returns the share of this rank's fields in some places. */
  public Plan only(IntPredicate places) {
    UnaryOperator<List<Copy>> bySource =
        copies -> filter(copies, copy -> places.test(copy.source().field()));
    UnaryOperator<List<Copy>> byTarget =
        copies -> filter(copies, copy -> places.test(copy.target().field()));
    return change(bySource, byTarget)
        .with(stages.stream().map(bySource).toList(), boundaries.only(places));
  }

  /** Returns the local and remote copies, each of them changed. */
  public Plan map(UnaryOperator<Copy> change) {
    UnaryOperator<List<Copy>> each = copies -> copies.stream().map(change).toList();
    return change(each, each);
  }

  /** Returns the local and remote copies, less those of cells onto themselves. */
  Plan withoutCopiesInPlace() {
    return new Plan(filter(local, copy -> !copy.source().equals(copy.target())), remote);
  }

  private Plan change(UnaryOperator<List<Copy>> fromHere, UnaryOperator<List<Copy>> fromPeers) {
    return new Plan(
        fromHere.apply(local),
        remote.stream()
            .map(
                t ->
                    new PeerCopies(
                        t.peer(), fromHere.apply(t.outgoing()), fromPeers.apply(t.incoming())))
            .toList());
  }

  private static List<Copy> filter(List<Copy> copies, Predicate<Copy> kept) {
    return copies.stream().filter(kept).toList();
  }
}
