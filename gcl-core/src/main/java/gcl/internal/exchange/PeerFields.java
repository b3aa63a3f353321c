package gcl.internal.exchange;

import gcl.internal.field.FieldSignature;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** How a rank reaches a neighbour's fields on the straight route, and lets it reach its own. */
interface PeerFields {
  /** Returns those of the neighbour's fields, by their places in its plan. */
  List<FieldSignature> signatures();

  /** Tells the neighbour which fields are now bound, before this rank begins a step. */
  void publishOwn();

  /** Returns the neighbour's memory in this step. The caller has claimed a task of the step. */
  MemorySegment[] memory();

  /** A thread's fields, in the very array that follows its {@link BoundFields#bind}. */
  @SuppressWarnings("ArrayRecordComponent") // walked at every step, and never compared
  record InProcess(List<FieldSignature> signatures, MemorySegment[] memory) implements PeerFields {
    @Override
    public void publishOwn() {}
  }
}
