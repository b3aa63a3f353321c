package gcl.gpu.exchange;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import gcl.gpu.driver.ExchangeKernel;
import gcl.internal.plan.IndexList;
import gcl.internal.plan.StridedCopy;
import gcl.internal.plan.StridedView;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What one launch does, in the rows that {@code exchange.cl} declares. */
final class LaunchTable {
  /** One pass for a group of {@link ExchangeKernel#LANES} lanes, each with four loads in flight. */
  static final int TILE_WORDS = 4 * ExchangeKernel.LANES;

  private static final int ROW_LENGTH = 16;
  private static final int REAL = 8;
  private static final int UNSIGNED = REAL;

  final List<long[]> packs = new ArrayList<>();
  private final List<long[]> signals = new ArrayList<>();
  final List<long[]> waits = new ArrayList<>();
  final List<long[]> unpacks = new ArrayList<>();
  private final SequencedMap<Slot, Integer> slots = new LinkedHashMap<>();

  /** Where each list begins among the indices that follow the rows. Many fields share one. */
  private final Map<IndexList, Integer> lists = new HashMap<>();

  /** Where the two halves of each boundary's number lie among them. */
  private final Map<Long, Integer> operands = new HashMap<>();

  private int listed = 1;

  /** Returns whether there is room for the three slots that one more entry can need. */
  boolean hasRoom() {
    return slots.size() + 3 <= ExchangeKernel.SLOTS;
  }

  boolean isEmpty() {
    return slots.isEmpty();
  }

  /**
   * Cuts a chain of moves, as a rule just one, into tiles, which it adds to {@link #packs} or
   * {@link #unpacks}. Those that begin at the same word lie side by side, and one group runs them
   * in turn.
   */
  void add(List<long[]> tiles, List<DeviceMove> chain) {
    int length = chain.size();
    for (long first = 0; first < chain.getFirst().words(); first += TILE_WORDS) {
      while (chain.get(length - 1).words() <= first) {
        length--;
      }
      for (int n = 0; n < length; n++) {
        tiles.add(tile(chain.get(n), first, n == 0 ? length : 0, operation(chain.get(n))));
      }
    }
  }

  /** Cuts a line of a boundary into tiles, which it adds to {@link #unpacks}. */
  void add(BoundaryMove wall) {
    if (operands.putIfAbsent(wall.operand(), listed) == null) {
      listed = Math.addExact(listed, 2);
    }
    int operation = wall.operation() == 0 ? 0 : wall.operation() | real(wall.move());
    for (long first = 0; first < wall.move().words(); first += TILE_WORDS) {
      unpacks.add(tile(wall.move(), first, operands.get(wall.operand()), operation));
    }
  }

  void signal(Flags.Direction link) {
    signals.add(row(link));
  }

  void await(Flags.Direction link) {
    waits.add(row(link));
  }

  /** Returns the slots, in the order of their numbers. */
  List<Slot> slots() {
    return List.copyOf(slots.keySet());
  }

  long[] words() {
    long[] header = {packs.size(), signals.size(), waits.size(), unpacks.size()};
    int rows = 1 + packs.size() + signals.size() + waits.size() + unpacks.size();
    long[] words = new long[Math.addExact(rows * ROW_LENGTH, Math.ceilDiv(listed, 2))];
    int at = 0;
    for (List<long[]> part : List.of(List.of(header), packs, signals, waits, unpacks)) {
      for (long[] row : part) {
        System.arraycopy(row, 0, words, at, row.length);
        at += ROW_LENGTH;
      }
    }
    MemorySegment indices = MemorySegment.ofArray(words).asSlice((long) at * Long.BYTES);
    lists.forEach(
        (list, start) ->
            indices
                .asSlice((long) start * Integer.BYTES)
                .copyFrom(MemorySegment.ofArray(list.indices())));
    operands.forEach(
        (bits, start) -> indices.set(JAVA_LONG_UNALIGNED, (long) start * Integer.BYTES, bits));
    return words;
  }

  private long[] tile(DeviceMove move, long first, int chain, int operation) {
    StridedCopy values = move.values();
    StridedView from = values.from();
    StridedView to = values.to();
    long line = first / values.width();
    long plane = line / values.rows();
    Divisor width = Divisor.of((int) values.width());
    Divisor rows = Divisor.of(values.rows());
    return new long[] {
      halves(
          move.type().bytes() | move.wordsPerWideAccess() << Short.SIZE,
          Math.min(TILE_WORDS, move.words() - first)),
      halves(first % values.width(), line % values.rows()),
      halves(width.value(), width.factor()),
      width.shift(),
      halves(rows.value(), rows.factor()),
      rows.shift(),
      number(move.from()),
      from.start() + plane * from.stride(1),
      from.stride(0),
      from.stride(1),
      number(move.to()),
      to.start() + plane * to.stride(1),
      to.stride(0),
      to.stride(1),
      halves(listStart(from), listStart(to)),
      halves(chain, operation)
    };
  }

  /** Returns where a side's indices begin among the table's, or 0 if it has none. */
  private int listStart(StridedView side) {
    IndexList list = side.list();
    if (list == null) {
      return 0;
    }
    if (lists.putIfAbsent(list, listed) == null) {
      listed = Math.addExact(listed, list.indices().length);
    }
    return lists.get(list) + side.firstListed();
  }

  private static int operation(DeviceMove move) {
    int kind = move.type().isUnsigned() ? UNSIGNED : real(move);
    return switch (move.operator()) {
      case REPLACE -> 0;
      case SUM -> 1 | kind;
      case PRODUCT -> 2 | kind;
      case MIN -> 3 | kind;
      case MAX -> 4 | kind;
    };
  }

  private static int real(DeviceMove move) {
    return move.type().isFloating() ? REAL : 0;
  }

  private static long halves(long low, long high) {
    return low | high << Integer.SIZE;
  }

  private long[] row(Flags.Direction link) {
    return Stream.of(link.page(), link.flag(), link.steps())
        .flatMapToLong(word -> LongStream.of(number(word.slot()), word.offset()))
        .toArray();
  }

  private int number(Slot slot) {
    return slots.computeIfAbsent(slot, _ -> slots.size());
  }
}
