package gcl.internal.runtime;

import gcl.comm.Communicator.Likeness;
import gcl.internal.os.Hash;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Makes communicators out of others, and compares their members. */
final class Subgroups {
  // What each rank tells the others in a split.
  private static final int COLOUR = 0;
  private static final int KEY = 1;
  private static final int TAG = 2;
  private static final int ID = 3;
  private static final int WORDS = 4;

  private static final long NO_COLOUR = Long.MIN_VALUE;

  private Subgroups() {}

  static Optional<GroupCommunicator> split(
      Group parent, Operation operation, OptionalInt colour, int key) {
    RankContext context = parent.context();
    int tag = colour.isPresent() ? context.tags().take() : Tags.WORLD;
    try {
      context.rounds.agree(parent, operation, CallHeader.of(operation), 0);
    } catch (RuntimeException e) {
      context.tags().release(tag);
      throw e;
    }
    long[] all = new long[WORDS * parent.size()];
    int own = WORDS * parent.rank();
    all[own + COLOUR] = colour.isPresent() ? colour.getAsInt() : NO_COLOUR;
    all[own + KEY] = key;
    all[own + TAG] = tag;
    all[own + ID] = context.freshId();
    new CollectiveAlgorithms(parent, operation)
        .allGather(
            MemorySegment.ofArray(all), Displacements.equal(parent.size(), WORDS * Long.BYTES));
    context.transport().freeClosed(parent.members());
    if (colour.isEmpty()) {
      return Optional.empty();
    }
    int[] chosen =
        IntStream.range(0, parent.size())
            .filter(member -> all[WORDS * member + COLOUR] == colour.getAsInt())
            .boxed()
            .sorted(Comparator.comparingLong(member -> all[WORDS * member + KEY]))
            .mapToInt(member -> member)
            .toArray();
    int[] tags = Arrays.stream(chosen).map(member -> (int) all[WORDS * member + TAG]).toArray();
    long id = all[WORDS * chosen[0] + ID];
    Group group = parent.part(chosen, member -> tags[member], (int) Hash.mix(id));
    return Optional.of(GroupCommunicator.closable(group, id));
  }

  static GroupCommunicator duplicate(Group parent, Operation operation) {
    return split(parent, operation, OptionalInt.of(0), 0).orElseThrow();
  }

  /** The common ranks meet under the first group's tags. Its other members hear nothing of it. */
  static GroupCommunicator intersection(Group first, Group second) {
    BitSet others = worldRanks(second);
    int[] common =
        IntStream.range(0, first.size())
            .filter(member -> others.get(first.worldRank(member)))
            .toArray();
    Group both = first.part(common, member -> first.tag(common[member]), first.epoch());
    Supplier<GroupCommunicator> duplicate = () -> duplicate(both, Operation.INTERSECTION);
    return first.failure().call(() -> both.collective("intersection", duplicate));
  }

  static GroupCommunicator self(Group any) {
    int tag = any.context().tags().take();
    return GroupCommunicator.lasting(
        any.part(new int[] {any.rank()}, _ -> tag, 0), any.context().freshId());
  }

  static Likeness compare(Group first, Group second) {
    if (first.equals(second)) {
      return Likeness.IDENTICAL;
    } else if (Arrays.equals(first.members(), second.members())) {
      return Likeness.CONGRUENT;
    }
    return first.size() == second.size() && isSubset(first, second)
        ? Likeness.SIMILAR
        : Likeness.UNEQUAL;
  }

  static boolean isSubset(Group first, Group second) {
    return Arrays.stream(first.members()).allMatch(worldRanks(second)::get);
  }

  private static BitSet worldRanks(Group group) {
    var ranks = new BitSet();
    Arrays.stream(group.members()).forEach(ranks::set);
    return ranks;
  }
}
