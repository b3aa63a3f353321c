package gcl.programs.check;

import static gcl.comm.Messaging.ANY_SOURCE;
import static gcl.comm.Messaging.ANY_TAG;
import static gcl.programs.check.Ring.next;
import static gcl.programs.check.Ring.previous;
import static gcl.programs.check.Ring.ranks;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Message;
import gcl.comm.Messaging;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.comm.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Sends and receives. */
final class MessageChecks {
  static final List<Check> ALL =
      List.of(
          Samples.check("message.spans", MessageChecks::spans),
          Samples.check("message.blocking", MessageChecks::blocking),
          Samples.check("message.self", MessageChecks::toSelf),
          new Check("message.order", MessageChecks::order),
          new Check("message.wildcards", MessageChecks::wildcards),
          Samples.check("message.probe", MessageChecks::probe),
          Check.repeated("message.codec", MessageChecks::codec),
          new Check("message.tags", MessageChecks::tags));

  /** A value with parts of unknown size. */
  record TracerRecord(String name, double mass, List<Integer> cells) {}

  private MessageChecks() {}

  private static void spans(Communicator comm, CheckRun run, Samples samples) {
    int count = samples.count();
    int tag = run.random().nextInt(Messaging.MAX_TAG + 1);
    Span into = samples.poisoned(count + 2);
    Span data = samples.spanOf(comm.rank(), count);
    Status status = comm.sendReceive(next(comm), data, previous(comm), into, tag);
    run.expect("the status", status, new Status(previous(comm), tag, data.segment().byteSize()));
    run.expect("the count", status.count(samples.type()), (long) count);
    run.expect(
        "the buffer",
        Samples.read(into),
        Samples.joined(samples.values(previous(comm), count), Samples.poison(2)));
  }

  /** The sender's buffer is its own again as soon as a send returns. */
  private static void blocking(Communicator comm, CheckRun run, Samples samples) {
    int count = samples.count();
    Span data = samples.spanOf(comm.rank(), count);
    if (comm.rank() % 2 == 1) {
      comm.receive(comm.rank() - 1, 1, data);
      run.expect("the message", Samples.read(data), samples.values(comm.rank() - 1, count));
    } else if (comm.rank() + 1 < comm.size()) {
      comm.send(comm.rank() + 1, 1, data);
      data.segment().fill((byte) 0);
    }
  }

  private static void toSelf(Communicator comm, CheckRun run, Samples samples) {
    int[] values = samples.values(comm.rank(), samples.count());
    Span into = samples.poisoned(values.length);
    Request send = comm.startSend(comm.rank(), 2, samples.span(values));
    comm.receive(comm.rank(), 2, into);
    send.await();
    run.expect("the message", Samples.read(into), values);
  }

  /** A short message does not overtake a long one, but a receive may pick a later tag first. */
  private static void order(Communicator comm, CheckRun run) {
    int[] lengths = {20_000, 1, 0, 9000, 2, 3};
    List<Request> sends = new ArrayList<>();
    for (int length : lengths) {
      sends.add(comm.startSend(next(comm), 3, Span.of(new int[length])));
    }
    sends.add(comm.startSend(next(comm), 4, Span.of(new int[7])));
    Span into = Span.of(new int[lengths[0]]);
    run.expect("the length with the later tag", comm.receive(previous(comm), 4, into).bytes(), 28L);
    for (long length : lengths) {
      run.expect(
          "the next length",
          comm.receive(previous(comm), ANY_TAG, into).count(into.type()),
          length);
    }
    comm.awaitAll(sends);
  }

  private static void wildcards(Communicator comm, CheckRun run) {
    Request send = comm.startSend(0, 100 + comm.rank(), Span.of(new int[] {comm.rank()}));
    if (comm.rank() == 0) {
      var senders = new TreeSet<Integer>();
      int[] sender = new int[1];
      for (int n = 0; n < comm.size(); n++) {
        Status status = comm.receive(ANY_SOURCE, ANY_TAG, Span.of(sender));
        run.expect("the status", status, new Status(sender[0], 100 + sender[0], Integer.BYTES));
        senders.add(sender[0]);
      }
      run.expect("the senders", List.copyOf(senders), ranks(comm).boxed().toList());
    }
    send.await();
  }

  private static void probe(Communicator comm, CheckRun run, Samples samples) {
    run.expect("a probe before any send", comm.tryProbe(ANY_SOURCE, ANY_TAG), Optional.empty());
    comm.barrier();
    int[] counts = samples.counts(comm.size(), false);
    Request send = comm.startSend(next(comm), 5, samples.spanOf(comm.rank(), counts[comm.rank()]));
    Status found = comm.probe(ANY_SOURCE, ANY_TAG);
    run.expect("a second probe", comm.tryProbe(previous(comm), 5), Optional.of(found));
    run.expect("a probe for another tag", comm.tryProbe(ANY_SOURCE, 6), Optional.empty());
    Span into = samples.poisoned((int) found.count(samples.type()));
    run.expect("the status", comm.receive(found.source(), found.tag(), into), found);
    run.expect(
        "the message", Samples.read(into), samples.values(previous(comm), counts[previous(comm)]));
    send.await();
  }

  private static void codec(Communicator comm, CheckRun run) {
    Codec<TracerRecord> codec = Codec.ofRecord(TracerRecord.class);
    int length = run.random().nextInt(1500);
    Request send = comm.startSend(next(comm), 7, tracer(comm.rank(), length), codec);
    run.expect(
        "the message",
        comm.receive(ANY_SOURCE, ANY_TAG, codec),
        new Message<>(previous(comm), 7, tracer(previous(comm), length)));
    send.await();
  }

  private static TracerRecord tracer(int rank, int length) {
    return new TracerRecord(
        "CO\u2082".repeat(rank), rank / 3.0, IntStream.range(rank, length).boxed().toList());
  }

  private static void tags(Communicator comm, CheckRun run) {
    int first = comm.freshTag();
    int second = comm.freshTag();
    run.expect("fresh tags differ", first != second);
    for (int tag : new int[] {first, second, 0, Messaging.MAX_TAG}) {
      Span none = Span.of(new byte[0]);
      run.expect(
          "the tag", comm.sendReceive(next(comm), none, previous(comm), none, tag).tag(), tag);
    }
  }
}
