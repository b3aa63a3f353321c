package gcl.halo;

import gcl.internal.field.FieldSignature;
import gcl.internal.plan.Copy;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.Plan;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings each ghost its owner's value for a comparison, without touching the ghost. It runs a plan
 * one cell at a time, and so shares no kernel or route with the exchange that it checks.
 */
final class Owners {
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
  private final List<PeerCopies> traffic;

  /** Takes a plan whose every copy goes straight from an owner to a ghost. */
  Owners(Plan plan, List<FieldSignature> signatures, int rank) {
    this.signatures = signatures;
    traffic = new ArrayList<>(plan.remote());
    traffic.add(new PeerCopies(rank, plan.local(), plan.local()));
  }

  /** Returns the ranks that this one has traffic with. The last is this one itself. */
  int[] peers() {
    return traffic.stream().mapToInt(PeerCopies::peer).toArray();
  }

  /** Returns this rank's values for the nth peer's ghosts, in as many words as come back. */
  long[] pack(int n, List<Image> fields) {
    long bytes = Math.max(bytes(traffic.get(n).outgoing()), bytes(traffic.get(n).incoming()));
    long[] words = new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))];
    MemorySegment values = MemorySegment.ofArray(words);
    long[] at = {0};
    for (Copy copy : traffic.get(n).outgoing()) {
      FieldSignature signature = signatures.get(copy.field());
      Image.forEach(
          copy.source(),
          (i, j, k) -> {
            fields.get(copy.field()).copyCell(Image.offset(signature, i, j, k), values, at[0]);
            at[0] += signature.cellBytes();
          });
    }
    return words;
  }

  /** Visits the ghosts of the nth peer's cells, given what that peer has packed. */
  void visit(int n, MemorySegment values, Visitor visitor) {
    int owner = traffic.get(n).peer();
    long[] at = {0};
    for (Copy copy : traffic.get(n).incoming()) {
      FieldSignature signature = signatures.get(copy.field());
      Image.forEach(
          copy.target(),
          (i, j, k) -> {
            var ghost = new Ghost(copy.field(), i, j, k, Image.offset(signature, i, j, k), owner);
            visitor.visit(ghost, values, at[0]);
            at[0] += signature.cellBytes();
          });
    }
  }

  private long bytes(List<Copy> copies) {
    return copies.stream()
        .mapToLong(copy -> copy.from().cells() * signatures.get(copy.field()).cellBytes())
        .sum();
  }
}
