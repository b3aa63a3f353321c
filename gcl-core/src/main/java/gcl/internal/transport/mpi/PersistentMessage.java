package gcl.internal.transport.mpi;

import gcl.internal.spi.PersistentRequest;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.RequestKind;
import java.lang.foreign.MemorySegment;

/** A message on a persistent request. */
final class PersistentMessage extends MpiMessage implements PersistentRequest {
  private boolean delivered = true;
  private boolean closed;

  PersistentMessage(
      RequestPool requests, RequestKind kind, MpiComm comm, int peer, int tag, MemorySegment data) {
    super(requests, kind.receives(), peer, tag, data);
    post(kind, comm);
    requests.opened(this);
  }

  @Override
  public void start() {
    try (RankLock _ = requests.enter()) {
      if (closed || !isComplete()) {
        throw new IllegalStateException(
            this + " was started " + (closed ? "after it was closed" : "before it was complete"));
      }
      copyIn();
      request.start();
      delivered = false;
      requests.add(this);
    }
  }

  @Override
  public boolean test() {
    try (RankLock _ = requests.lock.take()) {
      if (!isComplete()) {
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
    try (RankLock _ = requests.lock.take()) {
      if (closed || requests.isClosed()) {
        return;
      }
      requests.requireAccess();
      closed = true;
      requests.closed(this);
      if (place == INACTIVE) {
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
