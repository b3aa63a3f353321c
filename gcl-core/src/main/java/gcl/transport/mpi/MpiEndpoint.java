package gcl.transport.mpi;

import gcl.transport.Endpoint;
import gcl.transport.Envelope;
import gcl.transport.Repeated;
import gcl.transport.Transfer;
import gcl.transport.Turn;
import gcl.transport.mpi.binding.MpiComm;
import gcl.transport.mpi.binding.MpiRequest;
import gcl.transport.mpi.binding.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One MPI communicator of our own. */
final class MpiEndpoint implements Endpoint {
  private final Traffic traffic;
  private final MpiComm comm;
  private final Set<MpiEndpoint> open;
  private final int rank;
  private final int size;
  private boolean closed;

  /** Creates an endpoint that is in {@code open} until it is closed. */
  MpiEndpoint(Traffic traffic, MpiComm comm, Set<MpiEndpoint> open) {
    this.traffic = traffic;
    this.comm = comm;
    this.open = open;
    this.rank = comm.rank();
    this.size = comm.size();
    open.add(this);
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
  public Transfer send(int to, int tag, MemorySegment data) {
    try (Turn _ = traffic.enter()) {
      return SingleMessage.start(traffic, Operation.SEND, comm(), to, tag, data);
    }
  }

  @Override
  public Transfer receive(int from, int tag, MemorySegment into) {
    try (Turn _ = traffic.enter()) {
      return SingleMessage.start(traffic, Operation.RECEIVE, comm(), from, tag, into);
    }
  }

  @Override
  public @Nullable Envelope probe(int from, int tag) {
    try (Turn _ = traffic.enter()) {
      MpiRequest request = traffic.takeRequest();
      try {
        return request.probe(comm(), from, tag)
            ? new Envelope(request.source(), request.tag(), request.bytes())
            : null;
      } finally {
        traffic.giveRequest(request);
      }
    }
  }

  @Override
  public Repeated repeatedSend(int to, int tag, MemorySegment data) {
    try (Turn _ = traffic.enter()) {
      return RepeatedMessage.open(traffic, Operation.PERSISTENT_SEND, comm(), to, tag, data);
    }
  }

  @Override
  public Repeated repeatedReceive(int from, int tag, MemorySegment into) {
    try (Turn _ = traffic.enter()) {
      return RepeatedMessage.open(traffic, Operation.PERSISTENT_RECEIVE, comm(), from, tag, into);
    }
  }

  @Override
  public void close() {
    try (Turn _ = traffic.turn.take()) {
      if (closed || traffic.isClosed()) {
        return;
      }
      // MPICH would hand a message that nobody received to the next communicator with this context.
      boolean drained = probe(ANY, ANY) == null;
      closed = true;
      open.remove(this);
      if (drained) {
        comm.free();
      }
    }
  }

  private MpiComm comm() {
    if (closed) {
      throw new IllegalStateException("the communicator is closed; use it only while it is open");
    }
    return comm;
  }
}
