package gcl.programs.check;

import static gcl.programs.check.Ring.next;
import static gcl.programs.check.Ring.previous;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.comm.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Sends and receives that are started and waited for later. */
final class RequestChecks {
  static final List<Check> ALL =
      List.of(
          new Check("request.test", RequestChecks::test),
          new Check("request.any", RequestChecks::any),
          new Check("request.some", RequestChecks::some),
          Samples.check("request.all", RequestChecks::all),
          new Check("request.across-collectives", RequestChecks::acrossCollectives),
          new Check("request.garbage-collection", RequestChecks::garbageCollection));

  private static final int LONG_MESSAGE = 50_000;

  private RequestChecks() {}

  private static void test(Communicator comm, CheckRun run) {
    int[] into = {-1};
    Request receive = comm.startReceive(previous(comm), 1, Span.of(into));
    run.expect("a test before the send", receive.test(), false);
    comm.barrier();
    Request send = comm.startSend(next(comm), 1, Span.of(new int[] {comm.rank()}));
    // Tests alone must complete it. Ranks give up together, so none can spin for ever.
    double deadline = comm.time() + 60;
    while (!comm.all(receive.test() || comm.time() > deadline)) {
      Thread.onSpinWait();
    }
    run.expect("the message", into[0], previous(comm));
    run.expect("a test after completion", receive.test(), true);
    run.expect("the receive", receive.await(), new Status(previous(comm), 1, Integer.BYTES));
    run.expect("the send", send.await(), new Status(comm.rank(), 1, Integer.BYTES));
  }

  private static void any(Communicator comm, CheckRun run) {
    List<Request> receives = receives(comm, 3);
    for (int tag : new int[] {2, 0, 1}) {
      comm.send(next(comm), tag, Span.of(new int[0]));
      run.expect("the complete request", comm.awaitAny(receives), OptionalInt.of(tag));
      comm.barrier();
    }
    run.expect("a wait with nothing left", comm.awaitAny(receives), OptionalInt.empty());
  }

  private static void some(Communicator comm, CheckRun run) {
    List<Request> receives = receives(comm, 4);
    for (int[] tags : new int[][] {{1, 3}, {0, 2}}) {
      Arrays.stream(tags).forEach(tag -> comm.send(next(comm), tag, Span.of(new int[0])));
      int[] complete = comm.awaitSome(receives);
      if (complete.length < tags.length) {
        complete = Samples.joined(complete, comm.awaitSome(receives));
      }
      Arrays.sort(complete);
      run.expect("the complete requests", complete, tags);
      comm.barrier();
    }
    run.expect("a wait with nothing left", comm.awaitSome(receives), new int[0]);
  }

  private static List<Request> receives(Communicator comm, int count) {
    return IntStream.range(0, count)
        .mapToObj(tag -> comm.startReceive(previous(comm), tag, Span.of(new int[0])))
        .toList();
  }

  private static void all(Communicator comm, CheckRun run, Samples samples) {
    int[] counts = samples.counts(comm.size(), false);
    Span own = samples.spanOf(comm.rank(), counts[comm.rank()]);
    List<Span> buffers = Arrays.stream(counts).mapToObj(count -> samples.poisoned(count)).toList();
    List<Request> requests = new ArrayList<>();
    for (int peer = 0; peer < comm.size(); peer++) {
      requests.add(comm.startSend(peer, 8, own));
      requests.add(comm.startReceive(peer, 8, buffers.get(peer)));
    }
    List<Status> statuses = comm.awaitAll(requests);
    for (int peer = 0; peer < comm.size(); peer++) {
      run.expect("the source", statuses.get(2 * peer + 1).source(), peer);
      run.expect(
          "the message", Samples.read(buffers.get(peer)), samples.values(peer, counts[peer]));
    }
  }

  /** A rank that waits in a collective still takes the long message that another waits to send. */
  private static void acrossCollectives(Communicator comm, CheckRun run) {
    int[] into = new int[LONG_MESSAGE];
    Request receive = comm.startReceive(previous(comm), 9, Span.of(into));
    Request send = comm.startSend(next(comm), 9, Span.of(countingFrom(comm.rank())));
    if (comm.rank() % 2 == 0) {
      send.await();
    }
    run.expect("the sum", comm.allReduce(1, Reduction.SUM), comm.size());
    comm.awaitAll(List.of(receive, send));
    run.expect("the message", into, countingFrom(previous(comm)));
  }

  private static void garbageCollection(Communicator comm, CheckRun run) {
    int[] into = new int[LONG_MESSAGE];
    Request send = comm.startSend(next(comm), 10, Span.of(countingFrom(comm.rank())));
    Request receive = comm.startReceive(previous(comm), 10, Span.of(into));
    if (comm.rank() < 2) {
      System.gc();
    }
    comm.awaitAll(List.of(send, receive));
    run.expect("the message", into, countingFrom(previous(comm)));
  }

  private static int[] countingFrom(int first) {
    return IntStream.range(first, first + LONG_MESSAGE).toArray();
  }
}
