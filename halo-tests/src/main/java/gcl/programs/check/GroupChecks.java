package gcl.programs.check;

import static gcl.programs.check.Ring.next;
import static gcl.programs.check.Ring.previous;
import static gcl.programs.check.Ring.ranks;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Communicator.Likeness;
import gcl.comm.Reduction;
import gcl.comm.Request;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Communicators that are made from others. */
final class GroupChecks {
  static final List<Check> ALL =
      List.of(
          new Check("group.duplicate", GroupChecks::duplicate),
          Check.repeated("group.split", GroupChecks::split),
          new Check("group.host", GroupChecks::host),
          new Check("group.intersection", GroupChecks::intersection),
          new Check("group.compare", GroupChecks::compare),
          new Check("group.self", GroupChecks::self),
          new Check("group.many", GroupChecks::many));

  private static final int LIVE = 2000;

  private GroupChecks() {}

  private static void duplicate(Communicator comm, CheckRun run) {
    try (Communicator copy = comm.duplicate()) {
      run.expect("the members", copy.worldRanks(), comm.worldRanks());
      Request first = comm.startSend(next(comm), 1, "original", Codec.STRING);
      Request second = copy.startSend(next(comm), 1, "copy", Codec.STRING);
      run.expect(
          "the copy's message", copy.receive(previous(comm), 1, Codec.STRING).value(), "copy");
      run.expect(
          "the original's message",
          comm.receive(previous(comm), 1, Codec.STRING).value(),
          "original");
      comm.awaitAll(List.of(first, second));
    }
  }

  private static void split(Communicator comm, CheckRun run) {
    int rank = comm.rank();
    int none = 2;
    int[] colours = run.random().ints(comm.size(), -1, none + 1).toArray();
    int[] keys = run.random().ints(comm.size(), -2, 2).toArray();
    Optional<Communicator> part =
        comm.split(
            colours[rank] == none ? OptionalInt.empty() : OptionalInt.of(colours[rank]),
            keys[rank]);
    run.expect("whether there is a communicator", part.isPresent(), colours[rank] != none);
    int[] members =
        ranks(comm)
            .filter(other -> colours[other] == colours[rank])
            .boxed()
            .sorted(Comparator.comparingInt(other -> keys[other]))
            .mapToInt(other -> other)
            .toArray();
    part.ifPresent(made -> exercise(comm, made, members, run));
  }

  private static void host(Communicator comm, CheckRun run) {
    List<String> hosts = comm.allGather(comm.host(), Codec.STRING);
    String own = hosts.get(comm.rank());
    exercise(
        comm,
        comm.splitByHost(),
        ranks(comm).filter(other -> hosts.get(other).equals(own)).toArray(),
        run);
  }

  /** Only the ranks that are in both take part, while the others go on to a barrier. */
  private static void intersection(Communicator comm, CheckRun run) {
    int rank = comm.rank();
    int last = comm.size() - 1;
    try (Communicator upper = comm.split(rank > 0 ? 1 : 0, -rank);
        Communicator lower = comm.split(rank < last ? 1 : 0, rank)) {
      if (0 < rank && rank < last) {
        exercise(
            comm,
            upper.intersection(lower),
            IntStream.range(1, last).map(n -> last - n).toArray(),
            run);
      }
      upper.barrier();
      exercise(comm, comm.intersection(comm.self()), new int[] {rank}, run);
    }
  }

  private static void compare(Communicator comm, CheckRun run) {
    boolean alone = comm.size() == 1;
    try (Communicator copy = comm.duplicate();
        Communicator reversed = comm.split(0, -comm.rank());
        Communicator half = comm.split(comm.rank() % 2, 0)) {
      run.expect("itself", comm.compare(comm), Likeness.IDENTICAL);
      run.expect("a copy", comm.compare(copy), Likeness.CONGRUENT);
      run.expect(
          "the reverse", comm.compare(reversed), alone ? Likeness.CONGRUENT : Likeness.SIMILAR);
      run.expect("a half", comm.compare(half), alone ? Likeness.CONGRUENT : Likeness.UNEQUAL);
      run.expect("a half is a subset", half.isSubsetOf(reversed));
      run.expect("whether the whole is a subset", comm.isSubsetOf(half), alone);
    }
  }

  /** Rank 0 works alone before all work together. */
  private static void self(Communicator comm, CheckRun run) {
    if (comm.rank() == 0) {
      exercise(comm, comm.self().duplicate(), new int[] {0}, run);
    }
    exercise(comm, comm.self(), new int[] {comm.rank()}, run);
    run.expect("the self communicator", comm.self().compare(comm.self()), Likeness.IDENTICAL);
    run.expect("the sum", comm.allReduce(1, Reduction.SUM), comm.size());
  }

  private static void many(Communicator comm, CheckRun run) {
    List<Communicator> live = Stream.generate(comm::duplicate).limit(LIVE).toList();
    for (int n = LIVE - 1; n >= 0; n -= 100) {
      exercise(comm, live.get(n), ranks(comm).toArray(), run);
    }
    live.forEach(Communicator::close);
    exercise(comm, comm.duplicate(), ranks(comm).toArray(), run);
  }

  /**
   * Checks that {@code part} has these members, by a collective and by a message, and closes it.
   */
  private static void exercise(Communicator world, Communicator part, int[] members, CheckRun run) {
    try (part) {
      run.expect("the world ranks", part.worldRanks(), members);
      run.expect("the members that gather", part.allGather(world.rank()), members);
      Request send = part.startSend(next(part), 2, world.rank(), Codec.INT);
      var message = part.receive(Communicator.ANY_SOURCE, 2, Codec.INT);
      send.await();
      run.expect("the source", message.source(), previous(part));
      run.expect("the sender", message.value(), part.worldRanks()[previous(part)]);
    }
  }
}
