package gcl.internal.field;

import gcl.comm.Communicator;
import gcl.error.CommunicationException;
import gcl.internal.plan.PeerIndices;
import gcl.internal.plan.Plan;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.PeerSetup;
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
public record IndexLists(String name, Plan plan, int span) {
  /** No copies at all. */
  public static final IndexLists NONE =
      new IndexLists("index lists", new Plan(List.of(), List.of()), 0);

  private static final String PURPOSE = "planning an exchange of index lists";

  /**
   * Joins copies of a rank's listings with its peers'. Only those take part, and each names this
   * rank. No index is received twice, or received and sent.
   */
  public static IndexLists link(GroupCommunicator comm, String name, List<PeerIndices> listings) {

    List<PeerIndices> own =
        listings.stream()
            .filter(listing -> !listing.isEmpty())
            .sorted(Comparator.comparingInt(PeerIndices::peer))
            .map(
                kept -> new PeerIndices(kept.peer(), kept.sends().clone(), kept.receives().clone()))
            .toList();
    requireSound(comm, own);
    List<PeerIndices> remote =
        own.stream().filter(listing -> listing.peer() != comm.rank()).toList();
    long[][] answers =
        new PeerSetup(comm, PURPOSE)
            .swap(
                remote.stream().mapToInt(PeerIndices::peer).toArray(),
                remote.stream().map(IndexLists::encode).toArray(long[][]::new));
    List<PeerIndices> theirs = new ArrayList<>();
    int next = 0;
    for (PeerIndices listing : own) {
      long[] words = listing.peer() == comm.rank() ? encode(listing) : answers[next++];
      theirs.add(decode(comm.rank(), listing, words));
    }
    int span = own.stream().mapToInt(PeerIndices::span).max().orElse(0);
    return new IndexLists(name, PeerIndices.plan(comm.rank(), own, theirs), span);
  }

  /** A cell that is written twice, or read and written, would make the result a race. */
  private static void requireSound(Communicator comm, List<PeerIndices> own) {
    var written = new BitSet();
    int last = -1;
    for (PeerIndices listing : own) {
      if (listing.peer() <= last || listing.peer() >= comm.size()) {
        throw refusal(comm, "name rank %d twice, or there is no such rank", listing.peer());
      }
      last = listing.peer();
      for (int index : listing.receives()) {
        if (written.get(index)) {
          throw refusal(comm, "receive index %d twice", index);
        }
        written.set(index);
      }
    }
    for (PeerIndices listing : own) {
      for (int index : listing.sends()) {
        if (written.get(index)) {
          throw refusal(comm, "both send and receive index %d", index);
        }
      }
    }
  }

  private static IllegalArgumentException refusal(Communicator comm, String fault, int value) {
    return new IllegalArgumentException(
        "rank %d: the index lists %s".formatted(comm.rank(), fault.formatted(value)));
  }

  /** Returns the number of sends in one word, and then the sends and receives, two to a word. */
  private static long[] encode(PeerIndices listing) {
    MemorySegment sends = MemorySegment.ofArray(listing.sends());
    MemorySegment receives = MemorySegment.ofArray(listing.receives());
    long[] words = new long[1 + (int) Math.ceilDiv(sends.byteSize() + receives.byteSize(), 8)];
    words[0] = listing.sends().length;
    MemorySegment rest = MemorySegment.ofArray(words).asSlice(Long.BYTES).copyFrom(sends);
    rest.asSlice(sends.byteSize()).copyFrom(receives);
    return words;
  }

  private static PeerIndices decode(int rank, PeerIndices own, long[] words) {
    if (words[0] != own.receives().length) {
      throw new CommunicationException(
          "rank %d expects %d cells from rank %d in %s, but that sends %d"
              .formatted(rank, own.receives().length, own.peer(), PURPOSE, words[0]));
    }
    var theirs = new PeerIndices(rank, new int[own.receives().length], new int[own.sends().length]);
    MemorySegment sends = MemorySegment.ofArray(theirs.sends());
    MemorySegment receives = MemorySegment.ofArray(theirs.receives());
    MemorySegment all = MemorySegment.ofArray(words);
    sends.copyFrom(all.asSlice(Long.BYTES, sends.byteSize()));
    receives.copyFrom(all.asSlice(Long.BYTES + sends.byteSize(), receives.byteSize()));
    return theirs;
  }
}
