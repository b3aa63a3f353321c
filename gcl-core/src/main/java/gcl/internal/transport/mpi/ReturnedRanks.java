package gcl.internal.transport.mpi;

import static gcl.internal.transport.mpi.ControlTags.ANSWER;
import static gcl.internal.transport.mpi.ControlTags.QUESTION;

import gcl.comm.Status;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells a stalled rank that the rank it waits for has returned, whatever the rest are doing.
 *
 * <p>The stalled rank asks once, with an empty message, and the other answers when its program has
 * returned. So a job that never stalls sends nothing, and none sends to all.
 */
final class ReturnedRanks {
  private final Endpoint control;
  private final Map<Integer, MessageTransfer> answers = new HashMap<>();

  ReturnedRanks(Endpoint control) {
    this.control = control;
  }

  /** Returns whether {@code rank} has said that it has returned, and asks it the first time. */
  boolean hasReturned(int rank) {
    return answers.computeIfAbsent(rank, this::ask).test();
  }

  /** Answers all who have asked, for a rank that has returned. */
  void answer() {
    for (Status question = control.probe(Endpoint.ANY, QUESTION);
        question != null;
        question = control.probe(Endpoint.ANY, QUESTION)) {
      control.receive(question.source(), QUESTION, MemorySegment.NULL);
      control.send(question.source(), ANSWER, MemorySegment.NULL);
    }
  }

  /** Returns whether all of this rank's questions are answered, so that no message is left over. */
  boolean settled() {
    return answers.values().stream().allMatch(MessageTransfer::test);
  }

  private MessageTransfer ask(int rank) {
    control.send(rank, QUESTION, MemorySegment.NULL);
    return control.receive(rank, ANSWER, MemorySegment.NULL);
  }
}
