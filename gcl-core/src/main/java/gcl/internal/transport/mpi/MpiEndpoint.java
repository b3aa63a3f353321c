package gcl.internal.transport.mpi;

import gcl.comm.Status;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiRequest;
import gcl.internal.transport.mpi.binding.RequestKind;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One MPI communicator of our own. */
final class MpiEndpoint implements Endpoint {
  private final RequestPool requests;
  private final MpiComm comm;

  private final int rank;
  private final int size;
  private boolean closed;

  MpiEndpoint(RequestPool requests, MpiComm comm) {
    this.requests = requests;
    this.comm = comm;

    this.rank = comm.rank();
    this.size = comm.size();
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public MessageTransfer send(int to, int tag, MemorySegment data) {
    try (RankLock _ = requests.enter()) {
      return new SingleMessage(requests, RequestKind.SEND, comm(), to, tag, data);
    }
  }

  @Override
  public MessageTransfer receive(int from, int tag, MemorySegment into) {
    try (RankLock _ = requests.enter()) {
      return new SingleMessage(requests, RequestKind.RECEIVE, comm(), from, tag, into);
    }
  }

  @Override
  public @Nullable Status probe(int from, int tag) {
    return probe(comm(), from, tag);
  }

  private @Nullable Status probe(MpiComm on, int from, int tag) {
    try (RankLock _ = requests.enter()) {
      MpiRequest request = requests.takeRequest();
      try {
        return request.probe(on, from, tag)
            ? new Status(request.source(), request.tag(), request.bytes())
            : null;
      } finally {
        requests.giveRequest(request);
      }
    }
  }

  @Override
  public PersistentRequest persistentSend(int to, int tag, MemorySegment data) {
    try (RankLock _ = requests.enter()) {
      return new PersistentMessage(requests, RequestKind.PERSISTENT_SEND, comm(), to, tag, data);
    }
  }

  @Override
  public PersistentRequest persistentReceive(int from, int tag, MemorySegment into) {
    try (RankLock _ = requests.enter()) {
      return new PersistentMessage(
          requests, RequestKind.PERSISTENT_RECEIVE, comm(), from, tag, into);
    }
  }

  /** Leaves MPI's communicator to {@link Communicators}. */
  @Override
  public void close() {
    closed = true;
  }

  boolean isClosed() {
    return closed;
  }

  /** Returns whether no message waits for a receive. */
  boolean isDrained() {
    return probe(comm, ANY, ANY) == null;
  }

  MpiComm comm() {
    if (closed) {
      throw new IllegalStateException("the communicator is closed; use it only while it is open");
    }
    return comm;
  }
}
