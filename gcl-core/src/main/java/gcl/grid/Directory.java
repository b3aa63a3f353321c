package gcl.grid;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.internal.os.Hash;
import gcl.internal.plan.PeerIndices;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.ItemRouter;
import gcl.internal.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the owners of ids with no rank holding them all. A hash gives each id a <em>keeper</em>,
 * whom its owner tells and whom those that need it ask. So each rank keeps an even share, however
 * the ids are numbered.
 */
final class Directory {
  /** Half of what an {@link IdTable} holds, which leaves room for ghosts and an uneven hash. */
  private static final int MOST_OWNED = IdTable.MOST_IDS / 2;

  /** The widest halo that a field can have. */
  private static final int MOST_NEEDED = Topology.BEYOND;

  /** The ids are looked up in rounds of so many, or in so many rounds, to save memory. */
  private static final int IDS_OF_A_ROUND = 1 << 16;

  private static final int MOST_ROUNDS = 8;

  private final GroupCommunicator comm;
  private Optional<String> complaint = Optional.empty();

  private Directory(Communicator comm) {
    this.comm = GroupCommunicator.of(comm);
  }

  /**
   * Returns whom this rank sends which local indices, and from whom it receives which. The nth
   * needed id has the index {@code owned.length + n}. Collective.
   *
   * @throws IllegalArgumentException on all ranks, if an id has two owners, or is needed and has
   *     none
   */
  static List<PeerIndices> listings(Communicator comm, long[] owned, long[] needed) {
    var directory = new Directory(comm);
    directory.requireFew(owned.length, needed.length);
    return directory.order(directory.locate(owned, needed), owned.length);
  }

  private void requireFew(int owned, int needed) {
    if (owned > MOST_OWNED || needed > MOST_NEEDED) {
      complain(
          "rank %d owns %d ids and needs %d, but the limits are %d and %d; use more ranks"
              .formatted(comm.rank(), owned, needed, MOST_OWNED, MOST_NEEDED));
    }
    if (!comm.any(owned > 0)) {
      complain("no rank owns any id; give a mesh at least one element");
    }
    settle();
  }

  /** Returns the address of each needed id: its owner in the high half, its index in the low. */
  private long[] locate(long[] owned, long[] needed) {
    int most = comm.allReduce(owned.length + needed.length, Reduction.MAX);
    int rounds = Math.min(Math.ceilDiv(most, IDS_OF_A_ROUND), MOST_ROUNDS);
    long[] located = new long[needed.length];
    for (int round = 0; round < rounds; round++) {
      int[] asked = ofRound(needed, round, rounds);
      long[] answers = locate(owned, ofRound(owned, round, rounds), pick(needed, asked));
      for (int n = 0; n < asked.length; n++) {
        located[asked[n]] = answers[n];
      }
    }
    for (int n = 0; n < located.length && complaint.isEmpty(); n++) {
      if (located[n] == IdTable.ABSENT) {
        complain(
            "rank %d needs id %d, which has no owner; have exactly one rank own it"
                .formatted(comm.rank(), needed[n]));
      }
    }
    settle();
    return located;
  }

  /** Does one round, in which this rank tells of the owned ids at some indices. */
  private long[] locate(long[] owned, int[] indices, long[] needed) {
    long[] told = pick(owned, indices);
    var telling = new ItemRouter(comm, keepers(told));
    var asking = new ItemRouter(comm, keepers(needed));
    if (Math.max(telling.arriving(), asking.arriving()) > IdTable.MOST_IDS) {
      complain(
          "rank %d would have to look up more than %d ids; name fewer ids on many ranks at once"
              .formatted(comm.rank(), IdTable.MOST_IDS));
    }
    settle();

    long first = (long) comm.rank() << Integer.SIZE;
    long[] ids = telling.send(told);
    long[] addresses = telling.send(IntStream.of(indices).mapToLong(n -> first + n).toArray());
    var table = new IdTable(ids);
    for (int n = 0; n < ids.length && complaint.isEmpty(); n++) {
      int earlier = table.find(ids[n]);
      if (earlier != n) {
        complain(twoOwners(ids[n], rankOf(addresses[earlier]), rankOf(addresses[n])));
      }
    }

    long[] answers = asking.send(needed);
    for (int n = 0; n < answers.length; n++) {
      int found = table.find(answers[n]);
      answers[n] = found == IdTable.ABSENT ? IdTable.ABSENT : addresses[found];
    }
    return asking.answer(answers);
  }

  /** Returns the indices of the ids whose turn it is, by other bits than choose their keepers. */
  private static int[] ofRound(long[] ids, int round, int rounds) {
    return IntStream.range(0, ids.length)
        .filter(n -> Math.floorMod(Hash.mix(~ids[n]), rounds) == round)
        .toArray();
  }

  private static long[] pick(long[] ids, int[] indices) {
    return IntStream.of(indices).mapToLong(n -> ids[n]).toArray();
  }

  /** Tells each owner which of its indices this rank needs. */
  private List<PeerIndices> order(long[] addresses, int firstGhost) {
    var ordering =
        new ItemRouter(comm, Arrays.stream(addresses).mapToInt(Directory::rankOf).toArray());
    long[] ordered = ordering.send(addresses);
    int[] starts = ordering.senderStarts();
    int[][] ghosts = ordering.itemsByRank();
    List<PeerIndices> listings = new ArrayList<>();
    for (int peer = 0; peer < comm.size(); peer++) {
      if (starts[peer] < starts[peer + 1] || ghosts[peer].length > 0) {
        listings.add(
            new PeerIndices(
                peer,
                Arrays.stream(ordered, starts[peer], starts[peer + 1])
                    .mapToInt(address -> (int) address)
                    .toArray(),
                Arrays.stream(ghosts[peer]).map(ghost -> firstGhost + ghost).toArray()));
      }
    }
    return listings;
  }

  /** Takes the hash's high bits, since a keeper's table takes the low ones. */
  private int[] keepers(long[] ids) {
    int ranks = comm.size();
    return Arrays.stream(ids)
        .mapToInt(id -> (int) Math.unsignedMultiplyHigh(Hash.mix(id), ranks))
        .toArray();
  }

  private static int rankOf(long address) {
    return (int) (address >> Integer.SIZE);
  }

  private static String twoOwners(long id, int one, int other) {
    return one == other
        ? "rank %d owns id %d twice; list it once".formatted(one, id)
        : "id %d has two owners, ranks %d and %d; have one own it and the other need it"
            .formatted(id, one, other);
  }

  private void complain(String cause) {
    complaint = complaint.or(() -> Optional.of(cause));
  }

  private void settle() {
    Agreement.settle(comm, complaint, IllegalArgumentException::new);
  }
}
