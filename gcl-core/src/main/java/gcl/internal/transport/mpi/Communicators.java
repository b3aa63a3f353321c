package gcl.internal.transport.mpi;

import gcl.error.CommunicationException;
import gcl.internal.os.IdleStrategy;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.WaitTimeout;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Makes one rank's MPI communicators, and frees them and their windows.
 *
 * <p>MPI may block in a free until all members make it, and a rank may close something because it
 * is failing. So closing frees nothing. The members vote when they are next known to be together:
 * as they split a communicator or make a window, or as the job ends. They then free, in one order,
 * what all of them have closed.
 */
final class Communicators {
  /** A member that takes longer is asked whether it has returned. */
  private static final Duration PROMPT_ARRIVAL = Duration.ofMillis(500);

  private record Unfreed(BooleanSupplier isClosed, Runnable free) {}

  private final RequestPool requests;
  private final WaitTimeout timeout;
  private final MpiComm control;
  private final ReturnedRanks returnedRanks;

  /** By their sorted members, with the world last. Each list has the newest first. */
  private final SortedMap<int[], List<Unfreed>> unfreed =
      new TreeMap<>(
          Comparator.<int[]>comparingInt(members -> members.length).thenComparing(Arrays::compare));

  private boolean isEnding;
  private boolean voteWasCutShort;

  /** Takes over the control communicator, which it frees last. */
  Communicators(
      RequestPool requests, WaitTimeout timeout, MpiEndpoint control, ReturnedRanks returnedRanks) {
    this.requests = requests;
    this.timeout = timeout;
    this.control = control.comm();
    this.returnedRanks = returnedRanks;
    freeOnceClosed(
        everyone(),
        () ->
            isEnding && !voteWasCutShort && control.probe(Endpoint.ANY, ControlTags.SET_UP) == null,
        this.control::free);
  }

  /** Returns an endpoint of all ranks. Collective. */
  Endpoint openWorld() {
    return open(Polling.copy(timeout, control), everyone());
  }

  /** Returns an endpoint of these world ranks, who all call this. */
  Endpoint open(int[] members, long id) {
    return open(create(members, id), members);
  }

  private Endpoint open(MpiComm comm, int[] members) {
    var endpoint = new MpiEndpoint(requests, comm);
    // MPICH would hand a message that nobody received to the next communicator with this context.
    freeOnceClosed(
        members, () -> (isEnding || endpoint.isClosed()) && endpoint.isDrained(), comm::free);
    return endpoint;
  }

  /** Only a copy can be made without blocking, which in MPICH holds on to a shared core. */
  MpiComm create(int[] members, long id) {
    // A member that has failed on its way here never comes, which MPI's call could not find out.
    orAllReduce(sorted(members), new long[1]);
    if (Arrays.equals(members, everyone())) {
      return Polling.copy(timeout, control);
    }
    // Open MPI does not keep this call's messages apart from others with its tag.
    int tag = Endpoint.MAX_TAG - Math.floorMod(id, Endpoint.MAX_TAG - ControlTags.FIRST_FREE);
    return Polling.blocking(
        timeout, "MPI_Comm_create_group", () -> control.subset(members, tag), Abort::process);
  }

  /** Has something freed by all of its members together. They all call this, in the same order. */
  void freeOnceClosed(int[] members, BooleanSupplier isClosed, Runnable free) {
    unfreed
        .computeIfAbsent(sorted(members), _ -> new ArrayList<>())
        .addFirst(new Unfreed(isClosed, free));
  }

  /** Returns how many are not freed. */
  int count() {
    return unfreed.values().stream().mapToInt(List::size).sum();
  }

  /** Frees what is closed and has no members but these ranks, who all call this. */
  void freeClosed(int[] together) {
    var present = new BitSet();
    Arrays.stream(together).forEach(present::set);
    unfreed.forEach(
        (members, theirs) -> {
          if (Arrays.stream(members).allMatch(present::get)) {
            freeClosed(members, theirs);
          }
        });
    unfreed.values().removeIf(List::isEmpty);
  }

  private void freeClosed(int[] members, List<Unfreed> theirs) {
    List<Unfreed> all = List.copyOf(theirs);
    var own = new BitSet();
    IntStream.range(0, all.size()).forEach(n -> own.set(n, !all.get(n).isClosed.getAsBoolean()));
    BitSet inUse = BitSet.valueOf(orAllReduce(members, OrAllReduce.words(own, all.size())));
    for (int n = inUse.nextClearBit(0); n < all.size(); n = inUse.nextClearBit(n + 1)) {
      theirs.remove(all.get(n));
      all.get(n).free.run();
    }
  }

  /** Frees the communicators that are still open too. All ranks of the job call this. */
  void freeAll() {
    isEnding = true;
    freeClosed(everyone());
  }

  /** Returns the OR of the words of some ranks, who are listed in ascending order. */
  long[] orAllReduce(int[] members, long[] own) {
    MpiRequest request = requests.takeRequest();
    OrAllReduce orAllReduce =
        OrAllReduce.of(
            members, request, control, isEnding ? ControlTags.END : ControlTags.SET_UP, own);
    try {
      await(orAllReduce);
    } catch (RuntimeException e) {
      voteWasCutShort = true;
      MpiRuntime.keepForever(orAllReduce);
      throw e;
    }
    requests.giveRequest(request);
    return orAllReduce.result();
  }

  private void await(OrAllReduce orAllReduce) {
    BooleanSupplier isOver =
        () -> {
          requests.advance();
          return orAllReduce.test();
        };
    if (isEnding) { // all ranks have returned, and none answers that question any more
      Polling.await(timeout, "the end of the job", isOver);
    } else if (!IdleStrategy.within(PROMPT_ARRIVAL, isOver)) {
      Polling.await(
          timeout, "making a communicator", () -> testOrFindReturned(orAllReduce, isOver));
    }
  }

  /**
   * Returns whether a vote is over, and throws if it waits in vain for a rank that has returned.
   */
  private boolean testOrFindReturned(OrAllReduce orAllReduce, BooleanSupplier isOver) {
    if (isOver.getAsBoolean()) {
      return true;
    }
    int awaited = orAllReduce.awaited();
    if (returnedRanks.hasReturned(awaited)
        && !IdleStrategy.within(
            PROMPT_ARRIVAL, () -> isOver.getAsBoolean() || orAllReduce.awaited() != awaited)) {
      throw new CommunicationException(
          "rank %d has returned but rank %d waits for it in making a communicator; check that all ranks make the same calls in the same order"
              .formatted(awaited, control.rank()));
    }
    return false;
  }

  private int[] everyone() {
    return IntStream.range(0, control.size()).toArray();
  }

  private static int[] sorted(int[] members) {
    return Arrays.stream(members).sorted().toArray();
  }
}
