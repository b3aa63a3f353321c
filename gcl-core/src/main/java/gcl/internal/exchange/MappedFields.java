package gcl.internal.exchange;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.field.FieldSignature;
import gcl.internal.os.SharedSlab;
import gcl.internal.plan.PeerCopies;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fields of another process, which this one maps when it first meets them. A swap, or a call
 * with other fields, changes the memory from step to step. So each rank keeps a table in shared
 * memory, with the four words of a {@link SharedSlab.Location} for each place. It writes that
 * before it publishes a step, and its neighbour reads it after claiming a task.
 */
final class MappedFields implements PeerFields {
  private static final int WORDS = 4;
  private static final int SERIAL = 0;
  private static final int HANDLE = 1;
  private static final int FILE_BYTES = 2;
  private static final int OFFSET = 3;

  /** The least size of {@link #known}, so that two fields hardly ever want the same entry. */
  private static final int FEWEST_KNOWN = 1024;

  /** Beside two for each place, so many slabs are kept mapped. The peer may have closed them. */
  private static final int SPARE_SLABS = 64;

  /**
   * A field's memory.
   *
   * @param slab keeps its mapping alive, to which {@link PeerSlabs} refers only weakly
   */
  private record Known(long serial, MemorySegment slab, MemorySegment memory) {}

  private final BoundFields own;
  private final int[] ownPlaces;
  private final int[] peerPlaces;
  private final List<FieldSignature> signatures;
  private final MemorySegment ownTable;
  private final MemorySegment peerTable;
  private final PeerSlabs slabs;
  private final int peer;

  /**
   * The fields met so far, by their serials modulo its length. A step finds them with no
   * allocation.
   */
  private final @Nullable Known[] known;

  private final Set<Long> knownSlabs = new HashSet<>();
  private final MemorySegment[] memory;
  private boolean isCurrent;

  /** Takes two tables of {@link #tableBytes}. Both ranks have equally many places. */
  MappedFields(
      BoundFields own,
      PeerCopies copies,
      List<FieldSignature> signatures,
      MemorySegment ownTable,
      MemorySegment peerTable) {
    this.own = own;
    this.signatures = signatures;
    this.ownTable = ownTable;
    this.peerTable = peerTable;
    peer = copies.peer();
    ownPlaces = copies.ownPlaces();
    peerPlaces = copies.peerPlaces();
    slabs = PeerSlabs.of(own.grids().getFirst());
    known = new Known[Math.max(FEWEST_KNOWN, 4 * signatures.size())];
    memory = new MemorySegment[signatures.size()];
    Arrays.fill(memory, MemorySegment.NULL);
  }

  static long tableBytes(int places) {
    return (long) places * WORDS * Long.BYTES;
  }

  @Override
  public List<FieldSignature> signatures() {
    return signatures;
  }

  @Override
  public void publishOwn() {
    isCurrent = false;
    for (int place : ownPlaces) {
      SharedSlab.Location location = own.location(place).orElseThrow();
      // A store would take the line from the neighbour.
      if (word(ownTable, place, SERIAL) != location.serial()) {
        store(place, SERIAL, location.serial());
        store(place, HANDLE, location.handle());
        store(place, FILE_BYTES, location.fileBytes());
        store(place, OFFSET, location.offset());
      }
    }
  }

  @Override
  public MemorySegment[] memory() {
    for (int n = 0; !isCurrent && n < peerPlaces.length; n++) {
      memory[peerPlaces[n]] = find(peerPlaces[n]);
    }
    isCurrent = true;
    return memory;
  }

  private MemorySegment find(int place) {
    long serial = word(peerTable, place, SERIAL);
    int entry = (int) (serial % known.length);
    Known field = known[entry];
    if (field == null || field.serial != serial) {
      long handle = word(peerTable, place, HANDLE);
      if (knownSlabs.add(handle) && knownSlabs.size() > SPARE_SLABS + 2 * signatures.size()) {
        Arrays.fill(known, null);
        knownSlabs.clear();
      }
      MemorySegment slab = slabs.map(peer, handle, word(peerTable, place, FILE_BYTES));
      field =
          new Known(
              serial,
              slab,
              slab.asSlice(word(peerTable, place, OFFSET), signatures.get(place).bytes()));
      known[entry] = field;
    }
    return field.memory;
  }

  private void store(int place, int word, long value) {
    ownTable.setAtIndex(JAVA_LONG, (long) place * WORDS + word, value);
  }

  private static long word(MemorySegment table, int place, int word) {
    return table.getAtIndex(JAVA_LONG, (long) place * WORDS + word);
  }
}
