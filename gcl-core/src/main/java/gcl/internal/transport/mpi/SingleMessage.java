package gcl.internal.transport.mpi;

import gcl.comm.Status;
import gcl.internal.os.IdleStrategy;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.MessageTransfer;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.RequestKind;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/** A message that travels once. Its request and buffer then serve the next. */
final class SingleMessage extends MpiMessage implements MessageTransfer {
  /** How long MPI gets to finish a message that is given up. */
  private static final Duration CANCELLING = Duration.ofSeconds(1);

  private int sourceTaken;
  private int tagTaken;
  private long bytesTaken;
  private boolean delivered;

  /** Starts the message. */
  SingleMessage(
      RequestPool requests, RequestKind kind, MpiComm comm, int peer, int tag, MemorySegment data) {
    super(requests, kind.receives(), peer, tag, data);
    copyIn();
    post(kind, comm);
    requests.add(this);
  }

  @Override
  void completed() {
    if (receives) {
      sourceTaken = request.source();
      tagTaken = request.tag();
      bytesTaken = request.bytes();
    } else {
      releaseStage();
      delivered = true;
    }
    requests.giveRequest(request);
  }

  @Override
  public boolean test() {
    try (RankLock _ = requests.lock.take()) {
      if (!isComplete()) {
        return false;
      }
      if (!delivered) {
        copyOut(bytesTaken);
        releaseStage();
        delivered = true;
      }
      return true;
    }
  }

  @Override
  public void cancel(Throwable cause) {
    if (place == INACTIVE || requests.isClosed()) {
      return;
    }
    withdraw();
    if (isInPlace() && !IdleStrategy.within(CANCELLING, this::isOutOfMpi)) {
      Abort.process(cause);
    }
  }

  private boolean isOutOfMpi() {
    poll();
    return place == INACTIVE;
  }

  @Override
  public Status status() {
    return new Status(sourceTaken, tagTaken, bytesTaken);
  }
}
