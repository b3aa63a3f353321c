package gcl.internal.plan;

import gcl.internal.plan.Copy.Operator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A plan run backwards. Plain copies, which may come in any order and by any route, collect the
 * ghosts of each field side by side in a <em>staging buffer</em> on their owner's rank. They are
 * then combined with the owned cells in a fixed order: the rank's own ghosts first, then the
 * others' by ascending rank.
 *
 * <p>With {@code n} fields, the staging buffer of the one at place {@code f} is at place {@code n +
 * f}.
 */
public final class Reversal {
  private final Plan forward;

  private final long[] stagedCells;
  private final long[][] starts;
  private final List<Copy> local;
  private final List<List<Copy>> incoming = new ArrayList<>();

  /**
   * Lays out the staging buffers.
   *
   * @param forward fills each ghost straight from its owner
   * @param fields how many there are
   */
  public Reversal(Plan forward, int fields) {
    this.forward = forward;

    stagedCells = new long[fields];
    starts = new long[forward.remote().size()][];
    local = intoStaging(forward.local(), stagedCells);
    for (int n = 0; n < starts.length; n++) {
      starts[n] = stagedCells.clone();
      incoming.add(intoStaging(forward.remote().get(n).outgoing(), stagedCells));
    }
  }

  /** Returns the cells that a field's staging buffer must hold. */
  public long stagedCells(int field) {
    return stagedCells[field];
  }

  /**
   * Returns, for each of the plan's peers, where its ghosts begin in each of this rank's staging
   * buffers.
   */
  public long[][] starts() {
    return starts;
  }

  /**
   * Returns the copies into the staging buffers, given what each peer's {@link #starts} has for
   * this rank.
   */
  public Plan plan(long[][] theirStarts) {
    List<PeerCopies> remote = new ArrayList<>();
    for (int n = 0; n < starts.length; n++) {
      PeerCopies copies = forward.remote().get(n);
      List<Copy> outgoing = intoStaging(copies.incoming(), theirStarts[n].clone());
      remote.add(new PeerCopies(copies.peer(), outgoing, incoming.get(n)));
    }
    return new Plan(local, remote);
  }

  /**
   * Returns the copies that combine the ghosts into the owned cells, in the order they must keep.
   */
  public List<Copy> combines(Operator operator) {
    List<Copy> combines = new ArrayList<>();
    forEachArrival(
        (sent, staged) -> combines.add(new Copy(staged, sent.reversed().target(), operator)));
    combines.sort(
        Comparator.comparingInt(copy -> copy.target().field())); // stable, and kinder to the cache
    return combines;
  }

  /** Returns whether two ghosts have the same owner among this rank's values. */
  public boolean hasSharedOwners() {
    return Chains.of(combines(Operator.REPLACE)).stream().anyMatch(chain -> chain.size() > 1);
  }

  /** Visits each forward copy out of this rank's cells, with the place where its ghosts arrive. */
  void forEachArrival(BiConsumer<Copy, CopyRegion> visitor) {
    forEachArrival(forward.local(), local, visitor);
    for (int n = 0; n < starts.length; n++) {
      forEachArrival(forward.remote().get(n).outgoing(), incoming.get(n), visitor);
    }
  }

  private static void forEachArrival(
      List<Copy> sent, List<Copy> collecting, BiConsumer<Copy, CopyRegion> visitor) {
    for (int n = 0; n < sent.size(); n++) {
      visitor.accept(sent.get(n), collecting.get(n).target());
    }
  }

  /** Reverses copies into the staging buffers from the cells {@code next} on, which it advances. */
  private List<Copy> intoStaging(List<Copy> copies, long[] next) {
    List<Copy> reversed = new ArrayList<>();
    for (Copy copy : copies) {
      int field = copy.source().field();
      Copy back = copy.reversed();
      reversed.add(
          new Copy(back.source(), back.target().packedIn(stagedCells.length + field, next[field]))
              .times(copy.factors()));
      next[field] += copy.from().cells();
    }
    return reversed;
  }
}
