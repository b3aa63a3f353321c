package gcl.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * An all-to-all in which nobody knows who will send to it, and a rank has O(log P) peers whatever
 * the pattern. It is a crystal router: a packet has so many ranks to go, and makes the hop of each
 * bit of that number in turn.
 */
final class SparseExchange {
  /** Some whole words on their way between two ranks. */
  record Packet(int from, int to, MemorySegment words) {}

  private static final Operation OPERATION = Operation.ALL_TO_ALL;

  /** In a message, a packet's words follow its two ranks and its length in bytes. */
  private static final long HEADER = 3L * Long.BYTES;

  private SparseExchange() {}

  /** Returns the packets for this rank, by sender. A rank gives at most one for each. */
  static List<Packet> run(Group group, List<Packet> packets) {
    long kind = CallHeader.of(OPERATION, ScalarType.LONG) | CallHeader.UNEQUAL | CallHeader.ENCODED;
    group.rounds().agree(group, OPERATION, kind, 0);
    List<Packet> held = packets;
    for (int hop = 1; hop < group.size(); hop *= 2) {
      List<Packet> staying = new ArrayList<>();
      List<Packet> leaving = new ArrayList<>();
      for (Packet packet : held) {
        int distance = Math.floorMod(packet.to - group.rank(), group.size());
        ((distance & hop) == 0 ? staying : leaving).add(packet);
      }
      staying.addAll(unpack(shift(group, hop, pack(leaving))));
      held = staying;
    }
    return held.stream().sorted(Comparator.comparingInt(Packet::from)).toList();
  }

  /** Returns the words of some packets side by side. */
  static long[] joined(List<Packet> packets) {
    long[] all = room(packets.stream().mapToLong(packet -> packet.words.byteSize()).sum());
    MemorySegment rest = MemorySegment.ofArray(all);
    for (Packet packet : packets) {
      rest = rest.copyFrom(packet.words).asSlice(packet.words.byteSize());
    }
    return all;
  }

  /** Sends a message so many ranks up, and returns the one from as far below. */
  private static MemorySegment shift(Group group, int hop, MemorySegment out) {
    int to = (group.rank() + hop) % group.size();
    int from = Math.floorMod(group.rank() - hop, group.size());
    long[] length = new long[1];
    group.receive(from, MemorySegment.ofArray(length));
    group.send(to, MemorySegment.ofArray(new long[] {out.byteSize()}));
    group.await(OPERATION.method);
    MemorySegment in = MemorySegment.ofArray(room(length[0]));
    if (in.byteSize() > 0) {
      group.receive(from, in);
    }
    if (out.byteSize() > 0) {
      group.send(to, out);
    }
    group.await(OPERATION.method);
    return in;
  }

  private static MemorySegment pack(List<Packet> packets) {
    List<Packet> parts = new ArrayList<>();
    for (Packet packet : packets) {
      long[] header = {packet.from, packet.to, packet.words.byteSize()};
      parts.add(new Packet(packet.from, packet.to, MemorySegment.ofArray(header)));
      parts.add(packet);
    }
    return MemorySegment.ofArray(joined(parts));
  }

  private static List<Packet> unpack(MemorySegment message) {
    List<Packet> packets = new ArrayList<>();
    for (MemorySegment rest = message; rest.byteSize() > 0; ) {
      long[] header = rest.asSlice(0, HEADER).toArray(JAVA_LONG);
      packets.add(new Packet((int) header[0], (int) header[1], rest.asSlice(HEADER, header[2])));
      rest = rest.asSlice(HEADER + header[2]);
    }
    return packets;
  }

  private static long[] room(long bytes) {
    return new long[Math.toIntExact(bytes / Long.BYTES)];
  }
}
