package gcl.route;

import gcl.comm.Communicator;
import gcl.error.CommunicationException;
import gcl.group.Group;
import gcl.plan.ListPlanner;
import gcl.plan.Listing;
import gcl.plan.Plan;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * A rank's index lists, joined with its peers'. Each pair of ranks swap theirs, since a straight
 * copy needs the indices of both ends.
 *
 * @param name the same on all ranks; completes "an exchange on ..."
 * @param plan for one field
 * @param span the length that a field needs for them
 */
public record Lists(String name, Plan plan, int span) {
  private static final String PURPOSE = "planning an exchange of index lists";

  /**
   * Joins copies of a rank's listings with its peers'. Only those take part, and each names this
   * rank. No index is received twice, or received and sent.
   */
  public static Lists link(Communicator comm, String name, List<Listing> listings) {
    Group group = Group.of(comm);
    List<Listing> own =
        listings.stream()
            .filter(listing -> !listing.isEmpty())
            .sorted(Comparator.comparingInt(Listing::peer))
            .map(kept -> new Listing(kept.peer(), kept.sends().clone(), kept.receives().clone()))
            .toList();
    requireSound(group, own);
    List<Listing> remote = own.stream().filter(listing -> listing.peer() != group.rank()).toList();
    long[][] answers =
        group.swap(
            remote.stream().mapToInt(Listing::peer).toArray(),
            remote.stream().map(Lists::encode).toArray(long[][]::new),
            PURPOSE);
    List<Listing> theirs = new ArrayList<>();
    int next = 0;
    for (Listing listing : own) {
      long[] words = listing.peer() == group.rank() ? encode(listing) : answers[next++];
      theirs.add(decode(group.rank(), listing, words));
    }
    int span = own.stream().mapToInt(Listing::span).max().orElse(0);
    return new Lists(name, ListPlanner.plan(group.rank(), own, theirs), span);
  }

  /** A cell that is written twice, or read and written, would make the result a race. */
  private static void requireSound(Group group, List<Listing> own) {
    var written = new BitSet();
    int last = -1;
    for (Listing listing : own) {
      if (listing.peer() <= last || listing.peer() >= group.size()) {
        throw refusal(group, "name rank %d twice, or there is no such rank", listing.peer());
      }
      last = listing.peer();
      for (int index : listing.receives()) {
        if (written.get(index)) {
          throw refusal(group, "receive index %d twice", index);
        }
        written.set(index);
      }
    }
    for (Listing listing : own) {
      for (int index : listing.sends()) {
        if (written.get(index)) {
          throw refusal(group, "both send and receive index %d", index);
        }
      }
    }
  }

  private static IllegalArgumentException refusal(Group group, String fault, int value) {
    return new IllegalArgumentException(
        "rank %d: the index lists %s".formatted(group.rank(), fault.formatted(value)));
  }

  /** Returns the number of sends in one word, and then the sends and receives, two to a word. */
  private static long[] encode(Listing listing) {
    MemorySegment sends = MemorySegment.ofArray(listing.sends());
    MemorySegment receives = MemorySegment.ofArray(listing.receives());
    long[] words = new long[1 + (int) Math.ceilDiv(sends.byteSize() + receives.byteSize(), 8)];
    words[0] = listing.sends().length;
    MemorySegment rest = MemorySegment.ofArray(words).asSlice(Long.BYTES).copyFrom(sends);
    rest.asSlice(sends.byteSize()).copyFrom(receives);
    return words;
  }

  private static Listing decode(int rank, Listing own, long[] words) {
    if (words[0] != own.receives().length) {
      throw new CommunicationException(
          "rank %d expects %d cells from rank %d in %s, but that sends %d"
              .formatted(rank, own.receives().length, own.peer(), PURPOSE, words[0]));
    }
    var theirs = new Listing(rank, new int[own.receives().length], new int[own.sends().length]);
    MemorySegment sends = MemorySegment.ofArray(theirs.sends());
    MemorySegment receives = MemorySegment.ofArray(theirs.receives());
    MemorySegment all = MemorySegment.ofArray(words);
    sends.copyFrom(all.asSlice(Long.BYTES, sends.byteSize()));
    receives.copyFrom(all.asSlice(Long.BYTES + sends.byteSize(), receives.byteSize()));
    return theirs;
  }
}
