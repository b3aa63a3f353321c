package gcl.internal.checking;

import gcl.internal.field.FieldSignature;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.Plan;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings each ghost its owner's value for a comparison, without touching the ghost. It runs a plan
 * one cell at a time, and so shares no kernel or route with the exchange that it checks.
 */
final class OwnerValues {
  /** Is shown a ghost, whose owner's value lies in {@code values} from {@code at}. */
  interface Visitor {
    void visit(Ghost ghost, MemorySegment values, long at);
  }

  /**
   * One ghost cell.
   *
   * @param field its field's place in the exchange
   * @param offset where it begins in the field's memory
   */
  record Ghost(int field, int i, int j, int k, long offset, int owner) {}

  private final List<FieldSignature> signatures;
  private final List<PeerCopies> byPeer;

  /** Takes a plan whose every copy goes straight from an owner to a ghost. */
  OwnerValues(Plan plan, List<FieldSignature> signatures, int rank) {
    this.signatures = signatures;
    byPeer = new ArrayList<>(plan.remote());
    byPeer.add(new PeerCopies(rank, plan.local(), plan.local()));
  }

  /** Returns one that has these peers, and no ghosts. */
  static OwnerValues none(int[] peers, int rank) {
    var none = new OwnerValues(new Plan(List.of(), List.of()), List.of(), rank);
    for (int n = 0; n < peers.length; n++) {
      none.byPeer.add(n, new PeerCopies(peers[n], List.of(), List.of()));
    }
    return none;
  }

  /** Returns the ranks that this one has traffic with. The last is this one itself. */
  int[] peers() {
    return byPeer.stream().mapToInt(PeerCopies::peer).toArray();
  }

  /** Returns this rank's values for the nth peer's ghosts, in as many words as come back. */
  long[] pack(int n, List<CellAccess> fields) {
    long bytes = Math.max(bytes(ends(n, false)), bytes(ends(n, true)));
    long[] words = new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))];
    MemorySegment values = MemorySegment.ofArray(words);
    long[] at = {0};
    for (Copy copy : byPeer.get(n).outgoing()) {
      FieldSignature signature = signatures.get(copy.source().field());
      CellAccess field = fields.get(copy.source().field());
      CellAccess.forEach(
          copy.source(),
          (i, j, k) -> {
            field.copyCell(CellAccess.offset(signature, copy.source(), i, j, k), values, at[0]);
            for (int c = 0; c < copy.factors().size(); c++) {
              if (copy.factors().get(c) < 0) {
                field.negate(values, at[0] + (long) c * signature.type().bytes());
              }
            }
            at[0] += signature.runBytes();
          });
    }
    return words;
  }

  /** Visits the ghosts of the nth peer's cells, given what that peer has packed. */
  void visit(int n, MemorySegment values, Visitor visitor) {
    int owner = byPeer.get(n).peer();
    long[] at = {0};
    for (CopyRegion region : ends(n, true)) {
      FieldSignature signature = signatures.get(region.field());
      CellAccess.forEach(
          region,
          (i, j, k) -> {
            var ghost =
                new Ghost(
                    region.field(), i, j, k, CellAccess.offset(signature, region, i, j, k), owner);
            visitor.visit(ghost, values, at[0]);
            at[0] += signature.runBytes();
          });
    }
  }

  /** Returns this rank's ends of the copies from or to the nth peer. */
  private List<CopyRegion> ends(int n, boolean incoming) {
    PeerCopies copies = byPeer.get(n);
    return incoming
        ? copies.incoming().stream().map(Copy::target).toList()
        : copies.outgoing().stream().map(Copy::source).toList();
  }

  private long bytes(List<CopyRegion> regions) {
    return regions.stream().mapToLong(region -> signatures.get(region.field()).bytes(region)).sum();
  }
}
