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
          new Check("misuse.disagreement", MisuseChecks::disagreement),
          new Check("misuse.closed", MisuseChecks::closed));

  private MisuseChecks() {}

  private static void addresses(Communicator comm, Trial trial) {
    Span one = Span.of(new int[1]);
    int size = comm.size();
    badInput(trial, () -> comm.send(size, 0, one), "send", "rank " + size);
    badInput(trial, () -> comm.send(Communicator.ANY_SOURCE, 0, one), "send", "rank -1");
    badInput(trial, () -> comm.send(0, Communicator.ANY_TAG, one), "send", "tag -1");
    badInput(trial, () -> comm.receive(-2, 0, one), "receive", "rank -2");
    badInput(trial, () -> comm.probe(0, Communicator.MAX_TAG + 1), "probe", "tag 32768");
    badInput(trial, () -> comm.broadcast(size, one), "broadcast", "root " + size);
    badInput(trial, () -> comm.gather(-1, "", Codec.STRING), "gather", "root -1");
  }

  private static void buffers(Communicator comm, Trial trial) {
    int size = comm.size();
    Span one = Span.of(new int[1]);
    Span all = Span.of(new int[size]);
    Span readOnly = Span.of(one.segment().asReadOnly(), ScalarType.INT);
    badInput(
        trial, () -> comm.allGather(one, all.slice(0, size - 1)), "allGather", "at least " + size);
    badInput(trial, () -> comm.allGather(one, Span.of(new float[size])), "allGather", "float");
    badInput(
        trial,
        () -> comm.allGather(one, all, new int[size + 1]),
        "allGather",
        (size + 1) + " counts");
    badInput(trial, () -> comm.allGather(one, all, new int[size]), "allGather", "its count is 0");
    badInput(trial, () -> comm.allToAll(all, all), "allToAll", "overlap");
    badInput(trial, () -> comm.allToAll(List.of(), Codec.INT), "allToAll", "0 values");
    badInput(trial, () -> comm.receive(0, 0, readOnly), "receive", "read-only");
    MemorySegment freed;
    try (Arena arena = Arena.ofConfined()) {
      freed = arena.allocate(8);
    }
    trial.expectRefusal(
        IllegalStateException.class,
        () -> comm.send(0, 0, Span.of(freed, ScalarType.BYTE)),
        "send",
        "closed");
  }

  private static void shortReceive(Communicator comm, Trial trial) {
    try (Communicator copy = comm.duplicate()) {
      int[] memory = {7, 7, 7, 7};
      Request send = copy.startSend(next(copy), 1, Span.of(new int[3]));
      trial.expectRefusal(
          CommunicationException.class,
          () -> copy.receive(previous(copy), 1, Span.of(memory, 0, 2)),
          "buffer");
      send.await();
      trial.expect(
          "what lies beyond the buffer", Arrays.copyOfRange(memory, 2, 4), new int[] {7, 7});
    }
  }

  /** All ranks throw when one differs, whichever it is. */
  private static void disagreement(Communicator comm, Trial trial) {
    if (comm.size() == 1) {
      return;
    }
    trial.repeat(
        () -> {
          int size = comm.size();
          int oddRank = trial.random().nextInt(size);
          boolean odd = comm.rank() == oddRank;
          badInput(
              trial,
              () -> comm.allReduce(Span.of(new double[odd ? 9000 : 2]), Reduction.SUM),
              "9000 doubles",
              "2 doubles");
          badInput(
              trial, () -> comm.allReduce(1, odd ? Reduction.MIN : Reduction.MAX), "MIN", "MAX");
          badInput(trial, () -> comm.broadcast(odd ? 1 : 0, "", Codec.STRING), "root 0", "root 1");
          badInput(
              trial,
              () -> comm.broadcast(0, odd ? Span.of(new int[1]) : Span.of(new float[1])),
              "1 int",
              "1 float");
          int[] counts = new int[size];
          counts[next(comm)] = odd ? 1 : 0;
          Span none = Span.of(new int[0]);
          Span room = Span.of(new int[1]);
          badInput(trial, () -> comm.allGather(none, room, counts), "allGather", "unequal counts");
          badInput(
              trial,
              () -> comm.allToAll(room, counts, none, new int[size]),
              "rank " + oddRank + " sends 1",
              "expects 0");
          trial.expectRefusal(
              IllegalStateException.class,
              odd ? comm::barrier : () -> comm.all(true),
              "barrier",
              "allReduce");
        });
  }

  private static void closed(Communicator comm, Trial trial) {
    Communicator copy = comm.duplicate();
    copy.close();
    copy.close();
    trial.expectRefusal(IllegalStateException.class, copy::barrier, "barrier", "closed");
    trial.expectRefusal(
        IllegalStateException.class, () -> copy.send(0, 0, 1, Codec.INT), "send", "closed");
    trial.expectRefusal(IllegalStateException.class, () -> comm.compare(copy), "closed");
  }

  private static void badInput(Trial trial, Runnable call, String... words) {
    trial.expectRefusal(IllegalArgumentException.class, call, words);
  }
}
