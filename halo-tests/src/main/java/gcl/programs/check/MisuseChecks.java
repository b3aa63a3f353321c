package gcl.programs.check;

import static gcl.programs.check.Ring.next;
import static gcl.programs.check.Ring.previous;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.error.CommunicationException;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Wrong calls throw, name the cause, and leave the communicator fit for the next check. */
final class MisuseChecks {
  static final List<Check> ALL =
      List.of(
          new Check("misuse.addresses", MisuseChecks::addresses),
          new Check("misuse.buffers", MisuseChecks::buffers),
          new Check("misuse.short-receive", MisuseChecks::shortReceive),
          Check.repeated("misuse.disagreement", MisuseChecks::disagreement),
          new Check("misuse.closed", MisuseChecks::closed));

  private MisuseChecks() {}

  private static void addresses(Communicator comm, CheckRun run) {
    Span one = Span.of(new int[1]);
    int size = comm.size();
    run.expectBadInput(() -> comm.send(size, 0, one), "send", "rank " + size);
    run.expectBadInput(() -> comm.send(Communicator.ANY_SOURCE, 0, one), "send", "rank -1");
    run.expectBadInput(() -> comm.send(0, Communicator.ANY_TAG, one), "send", "tag -1");
    run.expectBadInput(() -> comm.receive(-2, 0, one), "receive", "rank -2");
    run.expectBadInput(() -> comm.probe(0, Communicator.MAX_TAG + 1), "probe", "tag 32768");
    run.expectBadInput(() -> comm.broadcast(size, one), "broadcast", "root " + size);
    run.expectBadInput(() -> comm.gather(-1, "", Codec.STRING), "gather", "root -1");
  }

  private static void buffers(Communicator comm, CheckRun run) {
    int size = comm.size();
    Span one = Span.of(new int[1]);
    Span all = Span.of(new int[size]);
    Span readOnly = Span.of(one.segment().asReadOnly(), ScalarType.INT);
    run.expectBadInput(
        () -> comm.allGather(one, all.slice(0, size - 1)), "allGather", "at least " + size);
    run.expectBadInput(() -> comm.allGather(one, Span.of(new float[size])), "allGather", "float");
    run.expectBadInput(
        () -> comm.allGather(one, all, new int[size + 1]), "allGather", (size + 1) + " counts");
    run.expectBadInput(
        () -> comm.allGather(one, all, new int[size]), "allGather", "its count is 0");
    run.expectBadInput(() -> comm.allToAll(all, all), "allToAll", "overlap");
    run.expectBadInput(() -> comm.allToAll(List.of(), Codec.INT), "allToAll", "0 values");
    run.expectBadInput(() -> comm.receive(0, 0, readOnly), "receive", "read-only");
    MemorySegment freed;
    try (Arena arena = Arena.ofConfined()) {
      freed = arena.allocate(8);
    }
    run.expectRefusal(
        IllegalStateException.class,
        () -> comm.send(0, 0, Span.of(freed, ScalarType.BYTE)),
        "send",
        "closed");
  }

  private static void shortReceive(Communicator comm, CheckRun run) {
    try (Communicator copy = comm.duplicate()) {
      int[] memory = {7, 7, 7, 7};
      Request send = copy.startSend(next(copy), 1, Span.of(new int[3]));
      run.expectRefusal(
          CommunicationException.class,
          () -> copy.receive(previous(copy), 1, Span.of(memory, 0, 2)),
          "buffer");
      send.await();
      run.expect("what lies beyond the buffer", Arrays.copyOfRange(memory, 2, 4), new int[] {7, 7});
    }
  }

  /** All ranks throw when one differs, whichever it is. */
  private static void disagreement(Communicator comm, CheckRun run) {
    if (comm.size() == 1) {
      return;
    }
    int size = comm.size();
    int oddRank = run.random().nextInt(size);
    boolean odd = comm.rank() == oddRank;
    run.expectBadInput(
        () -> comm.allReduce(Span.of(new double[odd ? 9000 : 2]), Reduction.SUM),
        "9000 doubles",
        "2 doubles");
    run.expectBadInput(() -> comm.allReduce(1, odd ? Reduction.MIN : Reduction.MAX), "MIN", "MAX");
    run.expectBadInput(() -> comm.broadcast(odd ? 1 : 0, "", Codec.STRING), "root 0", "root 1");
    run.expectBadInput(
        () -> comm.broadcast(0, odd ? Span.of(new int[1]) : Span.of(new float[1])),
        "1 int",
        "1 float");
    int[] counts = new int[size];
    counts[next(comm)] = odd ? 1 : 0;
    Span none = Span.of(new int[0]);
    Span room = Span.of(new int[1]);
    run.expectBadInput(() -> comm.allGather(none, room, counts), "allGather", "unequal counts");
    run.expectBadInput(
        () -> comm.allToAll(room, counts, none, new int[size]),
        "rank " + oddRank + " sends 1",
        "expects 0");
    run.expectRefusal(
        IllegalStateException.class,
        odd ? comm::barrier : () -> comm.all(true),
        "barrier",
        "allReduce");
  }

  private static void closed(Communicator comm, CheckRun run) {
    Communicator copy = comm.duplicate();
    copy.close();
    copy.close();
    run.expectRefusal(IllegalStateException.class, copy::barrier, "barrier", "closed");
    run.expectRefusal(
        IllegalStateException.class, () -> copy.send(0, 0, 1, Codec.INT), "send", "closed");
    run.expectRefusal(IllegalStateException.class, () -> comm.compare(copy), "closed");
  }
}
