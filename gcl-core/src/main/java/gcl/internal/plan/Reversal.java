package gcl.internal.plan;

import gcl.geometry.Axis;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * A plan run backwards. Plain copies, which may come in any order and by any route, collect the
 * ghosts of each field side by side in a <em>tray</em> on their owner's rank. Folds then combine
 * them with the owned cells in a fixed order: the rank's own ghosts first, then the others' by
 * ascending rank.
 *
 * <p>With {@code n} fields, the tray of the one at place {@code f} is at place {@code n + f}.
 */
public final class Reversal {
  private final Plan forward;
  private final List<List<Axis>> axes;
  private final long[] trayCells;
  private final long[][] starts;
  private final List<Copy> local;
  private final List<List<Copy>> incoming = new ArrayList<>();

  /**
   * Lays out the trays.
   *
   * @param forward fills each ghost straight from its owner
   * @param axes of each field, fastest first
   */
  public Reversal(Plan forward, List<List<Axis>> axes) {
    this.forward = forward;
    this.axes = axes;
    trayCells = new long[axes.size()];
    starts = new long[forward.remote().size()][];
    local = intoTrays(forward.local(), trayCells);
    for (int n = 0; n < starts.length; n++) {
      starts[n] = trayCells.clone();
      incoming.add(intoTrays(forward.remote().get(n).outgoing(), trayCells));
    }
  }

  /** Returns the cells that a field's tray must hold. */
  public long trayCells(int field) {
    return trayCells[field];
  }

  /** Returns, for each of the plan's peers, where its ghosts begin in each of this rank's trays. */
  public long[][] starts() {
    return starts;
  }

  /**
   * Returns the copies into the trays, given what each peer's {@link #starts} has for this rank.
   */
  public Plan plan(long[][] theirStarts) {
    List<PeerCopies> remote = new ArrayList<>();
    for (int n = 0; n < starts.length; n++) {
      PeerCopies traffic = forward.remote().get(n);
      List<Copy> outgoing = intoTrays(traffic.incoming(), theirStarts[n].clone());
      remote.add(new PeerCopies(traffic.peer(), outgoing, incoming.get(n)));
    }
    return new Plan(local, remote);
  }

  /** Returns the folds from the trays into the owned cells, in the order that they must keep. */
  public List<Copy> folds(Operator operator) {
    List<Copy> folds = new ArrayList<>();
    forEachArrival((sent, inTray) -> folds.add(new Copy(inTray, sent.source(), operator)));
    folds.sort(Comparator.comparingInt(Copy::field)); // stable, and kinder to the cache
    return folds;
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

  /** Reverses copies into the trays from the cells {@code next} on, which it advances. */
  private List<Copy> intoTrays(List<Copy> copies, long[] next) {
    List<Copy> reversed = new ArrayList<>();
    for (Copy copy : copies) {
      int field = copy.field();
      var packed = new Indexing.Packed(copy.from(), axes.get(field), next[field]);
      reversed.add(
          new Copy(copy.target(), new CopyRegion(axes.size() + field, copy.from(), packed)));
      next[field] += copy.from().cells();
    }
    return reversed;
  }
}
