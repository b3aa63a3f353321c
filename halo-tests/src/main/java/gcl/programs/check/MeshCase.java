package gcl.programs.check;

import gcl.programs.check.TransferOracle.CellTransfer;
import gcl.programs.check.TransferOracle.LocalCell;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A random mesh, all of which every rank knows: who owns which ids, and who needs which. */
final class MeshCase {
  /** An element, by its owner and its index there. */
  private record OwnedElement(int rank, int index) {}

  private final long[][] owned;
  private final List<List<OwnedElement>> needed = new ArrayList<>();

  /** Most are tiny, with empty ranks; some fill many chunks and tiles. */
  MeshCase(Random random, int ranks) {
    int most = random.nextInt(10) == 0 ? 6000 : 12;
    long stride = random.nextBoolean() ? 1 : random.nextLong() | 1; // odd, so no two ids are equal
    long id = random.nextLong();
    owned = new long[ranks][];
    List<OwnedElement> all = new ArrayList<>();
    int sure = random.nextInt(ranks);
    for (int rank = 0; rank < ranks; rank++) {
      owned[rank] = new long[rank == sure || random.nextInt(5) > 0 ? 1 + random.nextInt(most) : 0];
      for (int index = 0; index < owned[rank].length; index++) {
        id += stride;
        owned[rank][index] = id;
        all.add(new OwnedElement(rank, index));
      }
    }
    for (int rank = 0; rank < ranks; rank++) {
      boolean consecutive = random.nextInt(4) == 0;
      int first = random.nextInt(all.size());
      List<OwnedElement> ghosts = new ArrayList<>();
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
  List<CellTransfer> forward(int rank) {
    List<CellTransfer> transfers = new ArrayList<>();
    for (OwnedElement ghost : needed.get(rank)) {
      int index = owned[rank].length + transfers.size();
      transfers.add(new CellTransfer(ghost.rank, cell(ghost.index), cell(index)));
    }
    return transfers;
  }

  /** Returns what comes to a rank's owned elements, from the ranks in this order. */
  List<CellTransfer> reverse(int owner, int[] ranks) {
    List<CellTransfer> transfers = new ArrayList<>();
    for (int rank : ranks) {
      for (CellTransfer sent : forward(rank)) {
        if (sent.rank() == owner) {
          transfers.add(new CellTransfer(rank, sent.to(), sent.from()));
        }
      }
    }
    return transfers;
  }

  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    for (int rank = 0; rank < owned.length; rank++) {
      parts.add(owned[rank].length + "+" + needed.get(rank).size());
    }
    return "a mesh with the owned elements and ghosts " + parts;
  }

  private static LocalCell cell(int index) {
    return new LocalCell(index, 0, 0);
  }
}
