package gcl.group;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;

/** Reductions. Short and long ones combine in the order of the {@link Pairing}. */
final class Reducer {
  /** Long arrays go a slab at a time, which bounds the scratch memory and keeps it in cache. */
  private static final long SLAB = 1 << 20;

  private final Group group;
  private final Rounds rounds;

  Reducer(Group group) {
    this.group = group;
    this.rounds = group.local().rounds;
  }

  void barrier() {
    rounds.agree(group, Operation.BARRIER, Call.of(Operation.BARRIER), 0);
  }

  double allReduce(double value, Reduction reduction) {
    rounds.values().set(JAVA_DOUBLE, 0, value);
    return reduceOne(ScalarType.DOUBLE, reduction).get(JAVA_DOUBLE, 0);
  }

  long allReduce(long value, Reduction reduction) {
    rounds.values().set(JAVA_LONG, 0, value);
    return reduceOne(ScalarType.LONG, reduction).get(JAVA_LONG, 0);
  }

  int allReduce(int value, Reduction reduction) {
    rounds.values().set(JAVA_INT, 0, value);
    return reduceOne(ScalarType.INT, reduction).get(JAVA_INT, 0);
  }

  void allReduce(Span values, Reduction reduction) {
    MemorySegment data = values.segment();
    long kind = Call.of(Operation.ALL_REDUCE, values.type(), reduction);
    var arithmetic = Arithmetic.of(values.type(), reduction);
    long bytes = data.byteSize();
    if (bytes <= Rounds.CAPACITY) {
      rounds.values().copyFrom(data);
      rounds.run(group, Operation.ALL_REDUCE, kind, values.count(), bytes, arithmetic);
      MemorySegment.copy(rounds.values(), 0, data, 0, bytes);
      return;
    }
    rounds.agree(group, Operation.ALL_REDUCE, kind, values.count());
    for (long at = 0; at < bytes; at += SLAB) {
      allReduceSlab(data.asSlice(at, Math.min(SLAB, bytes - at)), arithmetic, Operation.ALL_REDUCE);
    }
  }

  private MemorySegment reduceOne(ScalarType type, Reduction reduction) {
    long kind = Call.of(Operation.ALL_REDUCE, type, reduction);
    rounds.run(group, Operation.ALL_REDUCE, kind, 1, type.bytes(), Arithmetic.of(type, reduction));
    return rounds.values();
  }

  private void allReduceSlab(MemorySegment data, Arithmetic arithmetic, Operation operation) {
    int rank = group.rank();
    boolean shares = new Pairing(group.size()).shares(rank);
    if (shares && rank % 2 == 1) {
      group.send(rank - 1, data);
      group.await(operation.method);
      group.receive(rank - 1, data);
      group.await(operation.method);
      return;
    }
    if (shares) {
      receiveAndCombine(rank + 1, data, arithmetic, operation);
    }
    halve(data, 1, arithmetic, operation);
    if (shares) {
      group.send(rank + 1, data);
      group.await(operation.method);
    }
  }

  /**
   * Reduces one half of {@code data} while a peer reduces the other, and then swaps the results.
   */
  private void halve(MemorySegment data, int distance, Arithmetic arithmetic, Operation operation) {
    var pairing = new Pairing(group.size());
    if (distance == pairing.seats()) {
      return;
    }
    int peer = pairing.rank(pairing.seat(group.rank()) ^ distance);
    int width = arithmetic.type().bytes();
    long middle = data.byteSize() / width / 2 * width;
    MemorySegment kept = group.rank() < peer ? data.asSlice(0, middle) : data.asSlice(middle);
    MemorySegment given = group.rank() < peer ? data.asSlice(middle) : data.asSlice(0, middle);
    group.send(peer, given);
    receiveAndCombine(peer, kept, arithmetic, operation);
    halve(kept, 2 * distance, arithmetic, operation);
    group.receive(peer, given);
    group.send(peer, kept);
    group.await(operation.method);
  }

  private void receiveAndCombine(
      int peer, MemorySegment data, Arithmetic arithmetic, Operation operation) {
    MemorySegment theirs = group.local().scratch.take(data.byteSize());
    group.receive(peer, theirs);
    group.await(operation.method);
    boolean lower = group.rank() < peer;
    arithmetic.combine(lower ? data : theirs, lower ? theirs : data, data, data.byteSize());
  }
}
