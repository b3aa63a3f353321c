package gcl.programs.check;

import gcl.programs.check.Ledger.Arrival;
import gcl.programs.check.Ledger.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A random mesh, all of which every rank knows: who owns which ids, and who needs which. */
final class MeshCase {
  /** An element, by its owner and its index there. */
  private record Element(int rank, int index) {}

  private final long[][] owned;
  private final List<List<Element>> needed = new ArrayList<>();

  /** Most are tiny, with empty ranks; some fill many chunks and tiles. */
  MeshCase(Random random, int ranks) {
    int most = random.nextInt(10) == 0 ? 6000 : 12;
    long stride = random.nextBoolean() ? 1 : random.nextLong() | 1; // odd, so no two ids are equal
    long id = random.nextLong();
    owned = new long[ranks][];
    List<Element> all = new ArrayList<>();
    int sure = random.nextInt(ranks);
    for (int rank = 0; rank < ranks; rank++) {
      owned[rank] = new long[rank == sure || random.nextInt(5) > 0 ? 1 + random.nextInt(most) : 0];
      for (int index = 0; index < owned[rank].length; index++) {
        id += stride;
        owned[rank][index] = id;
        all.add(new Element(rank, index));
      }
    }
    for (int rank = 0; rank < ranks; rank++) {
      boolean consecutive = random.nextInt(4) == 0;
      int first = random.nextInt(all.size());
      List<Element> ghosts = new ArrayList<>();
      for (int n = random.nextInt(5) == 0 ? 0 : random.nextInt(2 * most); n > 0; n--) {
        int pick = consecutive ? (first + ghosts.size()) % all.size() : random.nextInt(all.size());
        ghosts.add(all.get(pick));
      }
      needed.add(ghosts);
    }
  }

  long[] owned(int rank) {
    return owned[rank].clone();
  }

  long[] needed(int rank) {
    return needed.get(rank).stream().mapToLong(ghost -> owned[ghost.rank][ghost.index]).toArray();
  }

  /** Returns what comes to a rank's ghosts. */
  List<Arrival> forward(int rank) {
    List<Arrival> arrivals = new ArrayList<>();
    for (Element ghost : needed.get(rank)) {
      int index = owned[rank].length + arrivals.size();
      arrivals.add(new Arrival(ghost.rank, cell(ghost.index), cell(index)));
    }
    return arrivals;
  }

  /** Returns what comes to a rank's owned elements, from the ranks in this order. */
  List<Arrival> reverse(int owner, int[] ranks) {
    List<Arrival> arrivals = new ArrayList<>();
    for (int rank : ranks) {
      for (Arrival sent : forward(rank)) {
        if (sent.rank() == owner) {
          arrivals.add(new Arrival(rank, sent.to(), sent.from()));
        }
      }
    }
    return arrivals;
  }

  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    for (int rank = 0; rank < owned.length; rank++) {
      parts.add(owned[rank].length + "+" + needed.get(rank).size());
    }
    return "a mesh with the owned elements and ghosts " + parts;
  }

  private static Cell cell(int index) {
    return new Cell(index, 0, 0);
  }
}
