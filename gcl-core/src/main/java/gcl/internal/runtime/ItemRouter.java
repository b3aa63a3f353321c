package gcl.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.runtime.SparseExchange.Packet;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Items that each go to a rank of their own, and the answers that come back the same way. What
 * arrives is in the order of the senders, and from each in the order of its items.
 */
public final class ItemRouter {
  private final GroupCommunicator comm;

  /** Where each item lies once they are sorted by rank. */
  private final int[] positions;

  private final int[] sendCounts;
  private final int[] receiveCounts;
  private final long arriving;

  /** Tells each rank how many items it gets. Collective, as are the methods that move values. */
  public ItemRouter(GroupCommunicator comm, int[] ranks) {
    this.comm = comm;
    sendCounts = new int[comm.size()];
    receiveCounts = new int[comm.size()];
    positions = new int[ranks.length];
    for (int item = 0; item < ranks.length; item++) {
      positions[item] = sendCounts[ranks[item]]++;
    }
    int[] starts = starts(sendCounts);
    Arrays.setAll(positions, item -> starts[ranks[item]] + positions[item]);
    long[] counts = Arrays.stream(sendCounts).filter(count -> count > 0).asLongStream().toArray();
    for (Packet count : deliver(counts, Arrays.stream(sendCounts).map(Integer::signum).toArray())) {
      receiveCounts[count.from()] = (int) count.words().get(JAVA_LONG, 0);
    }
    arriving = Arrays.stream(receiveCounts).asLongStream().sum();
  }

  /** Returns the number of items that come to this rank. */
  public long arriving() {
    return arriving;
  }

  /** Sends a value for each item, and returns those that arrive. */
  public long[] send(long[] values) {
    long[] out = new long[values.length];
    for (int item = 0; item < values.length; item++) {
      out[positions[item]] = values[item];
    }
    return SparseExchange.joined(deliver(out, sendCounts));
  }

  /** Answers each item that arrived, and returns the answer to each of this rank's. */
  public long[] answer(long[] answers) {
    long[] in = SparseExchange.joined(deliver(answers, receiveCounts));
    return Arrays.stream(positions).mapToLong(position -> in[position]).toArray();
  }

  /** Returns where each sender's items begin among those that arrive, and then their number. */
  public int[] senderStarts() {
    return starts(receiveCounts);
  }

  /** Returns the items that go to each rank, in order. */
  public int[][] itemsByRank() {
    int[] sorted = new int[positions.length];
    for (int item = 0; item < positions.length; item++) {
      sorted[positions[item]] = item;
    }
    int[] starts = starts(sendCounts);
    int[][] items = new int[comm.size()][];
    Arrays.setAll(items, rank -> Arrays.copyOfRange(sorted, starts[rank], starts[rank + 1]));
    return items;
  }

  /** Sends each rank so many of the words, which are sorted by rank. */
  private List<Packet> deliver(long[] words, int[] counts) {
    List<Packet> packets = new ArrayList<>();
    MemorySegment rest = MemorySegment.ofArray(words);
    for (int rank = 0; rank < counts.length; rank++) {
      if (counts[rank] > 0) {
        long bytes = (long) counts[rank] * Long.BYTES;
        packets.add(new Packet(comm.rank(), rank, rest.asSlice(0, bytes)));
        rest = rest.asSlice(bytes);
      }
    }
    return comm.deliver(packets);
  }

  private static int[] starts(int[] counts) {
    int[] starts = new int[counts.length + 1];
    for (int rank = 0; rank < counts.length; rank++) {
      starts[rank + 1] = starts[rank] + counts[rank];
    }
    return starts;
  }
}
