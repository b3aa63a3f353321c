package gcl.gpu.route;

import gcl.gpu.driver.Kernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** What one launch does, in the rows that {@code exchange.cl} declares. */
final class Table {
  /** One pass for a group of {@link Kernel#LANES} lanes, each with four loads in flight. */
  private static final int TILE_WORDS = 4 * Kernel.LANES;

  private static final int ROW_LENGTH = 16;

  final List<long[]> packs = new ArrayList<>();
  final List<long[]> signals = new ArrayList<>();
  final List<long[]> waits = new ArrayList<>();
  final List<long[]> unpacks = new ArrayList<>();
  private final SequencedMap<Slot, Integer> slots = new LinkedHashMap<>();

  /** Returns whether there is room for the two slots that one more entry can need. */
  boolean hasRoom() {
    return slots.size() + 2 <= Kernel.SLOTS;
  }

  boolean isEmpty() {
    return slots.isEmpty();
  }

  /** Cuts a move into tiles, which it adds to {@link #packs} or {@link #unpacks}. */
  void add(List<long[]> tiles, Move move) {
    int source = number(move.from().slot());
    int target = number(move.to().slot());
    for (long first = 0; first < move.words(); first += TILE_WORDS) {
      long line = first / move.width();
      long plane = line / move.rows();
      tiles.add(
          new long[] {
            move.wordBytes(),
            Math.min(TILE_WORDS, move.words() - first),
            move.width(),
            move.rows(),
            first % move.width(),
            line % move.rows(),
            source,
            move.from().start() + plane * move.from().plane(),
            move.from().row(),
            move.from().plane(),
            target,
            move.to().start() + plane * move.to().plane(),
            move.to().row(),
            move.to().plane()
          });
    }
  }

  /** Adds one side of a board to {@link #signals} or {@link #waits}. */
  void add(List<long[]> flags, Slot page, long offset) {
    flags.add(new long[] {number(page), offset});
  }

  /** Returns the slots, in the order of their numbers. */
  List<Slot> slots() {
    return List.copyOf(slots.keySet());
  }

  long[] words() {
    long[] header = {packs.size(), signals.size(), waits.size(), unpacks.size()};
    return Stream.of(List.of(header), packs, signals, waits, unpacks)
        .flatMap(List::stream)
        .flatMapToLong(row -> Arrays.stream(Arrays.copyOf(row, ROW_LENGTH)))
        .toArray();
  }

  private int number(Slot slot) {
    return slots.computeIfAbsent(slot, _ -> slots.size());
  }
}
