package gcl.transport.mpi;

import gcl.transport.Repeated;
import gcl.transport.Turn;
import gcl.transport.mpi.binding.MpiComm;
import gcl.transport.mpi.binding.Operation;
import java.lang.foreign.MemorySegment;

/** A message on a persistent request. */
final class RepeatedMessage extends Message implements Repeated {
  private boolean delivered = true;
  private boolean closed;

  private RepeatedMessage(
      Traffic traffic, boolean receives, int peer, int tag, MemorySegment data) {
    super(traffic, receives, peer, tag, data);
  }

  static Repeated open(
      Traffic traffic, Operation operation, MpiComm comm, int peer, int tag, MemorySegment data) {
    var message = new RepeatedMessage(traffic, operation.receives(), peer, tag, data);
    message.post(operation, comm);
    traffic.opened(message);
    return message;
  }

  @Override
  public void start() {
    try (Turn _ = traffic.enter()) {
      if (closed || !hasLanded()) {
        throw new IllegalStateException(
            this + " was started " + (closed ? "after it was closed" : "before it was complete"));
      }
      copyIn();
      request.start();
      delivered = false;
      traffic.add(this);
    }
  }

  @Override
  public boolean test() {
    try (Turn _ = traffic.turn.take()) {
      if (!hasLanded()) {
        return false;
      }
      if (!delivered && !closed) {
        copyOut(bytes());
        delivered = true;
      }
      return true;
    }
  }

  @Override
  void completed() {
    if (closed) {
      release();
    }
  }

  /** A receive that stayed posted would take a message from the next user of its tag. */
  @Override
  public void close() {
    try (Turn _ = traffic.turn.take()) {
      if (closed || traffic.isClosed()) {
        return;
      }
      traffic.requireAccess();
      closed = true;
      traffic.closed(this);
      if (place == LANDED) {
        release();
      } else {
        withdraw();
        poll();
      }
    }
  }

  private void release() {
    freeRequest();
    releaseStage();
  }
}
