package gcl.internal.transport.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiRequest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.stream.IntStream;

/** An all-gather under way, of the same number of words from each rank. */
final class Gathering {
  private final MpiRequest request;
  private final MemorySegment mine;
  private final MemorySegment all;
  private boolean complete;

  Gathering(MpiRequest request, MpiComm comm, long... words) {
    this.request = request;
    this.mine = Arena.ofAuto().allocateFrom(JAVA_LONG, words);
    this.all = Arena.ofAuto().allocate(JAVA_LONG, (long) words.length * comm.size());
    request.allGather(comm, mine.address(), all.address(), (int) mine.byteSize());
  }

  boolean test() {
    complete = complete || request.test();
    return complete;
  }

  int ranks() {
    return (int) (all.byteSize() / mine.byteSize());
  }

  /** Returns a word that {@code rank} gave, once the gathering is complete. */
  long word(int rank, int index) {
    return all.get(JAVA_LONG, rank * mine.byteSize() + (long) index * Long.BYTES);
  }

  /** Returns the ranks that gave this value as their word at {@code index}. */
  BitSet ranksWith(int index, long value) {
    return IntStream.range(0, ranks())
        .filter(rank -> word(rank, index) == value)
        .collect(BitSet::new, BitSet::set, BitSet::or);
  }
}
