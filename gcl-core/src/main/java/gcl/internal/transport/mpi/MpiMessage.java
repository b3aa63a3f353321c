package gcl.internal.transport.mpi;

import gcl.error.CommunicationException;
import gcl.internal.os.NativeBuffer;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiException;
import gcl.internal.transport.mpi.binding.MpiRequest;
import gcl.internal.transport.mpi.binding.RequestKind;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A send or a receive: an MPI request, and the memory that MPI uses for it. */
abstract sealed class MpiMessage permits SingleMessage, PersistentMessage {
  /** The {@link #place} of a message that is not under way. */
  static final int INACTIVE = -1;

  final RequestPool requests;
  final MpiRequest request;
  final boolean receives;
  final int peer;
  final int tag;

  /** Where {@link RequestPool} has it. */
  int place = INACTIVE;

  private final MemorySegment data;
  private final @Nullable NativeBuffer stage;
  private @Nullable CommunicationException failure;
  private boolean requestGone;
  private boolean withdrawn;

  MpiMessage(RequestPool requests, boolean receives, int peer, int tag, MemorySegment data) {
    if (receives && data.isReadOnly()) {
      throw new IllegalArgumentException("receive: the buffer is read-only; pass a writable one");
    }
    this.requests = requests;
    this.request = requests.takeRequest();
    this.receives = receives;
    this.peer = peer;
    this.tag = tag;
    this.data = data;
    this.stage = Staging.staysPut(data) ? null : requests.staging.take(data.byteSize());
  }

  /** Hears, on whichever call notices, that MPI has completed the request. */
  abstract void completed();

  final long bytes() {
    return data.byteSize();
  }

  /** Returns whether MPI works on the caller's own memory. */
  final boolean isInPlace() {
    return stage == null;
  }

  final void post(RequestKind operation, MpiComm comm) {
    long address = (stage != null ? stage.segment() : data).address();
    request.post(operation, comm, peer, tag, address, bytes());
  }

  /** Asks MPI about a message under way. A failure is kept for the message's own test. */
  final void poll() {
    try {
      if (request.test()) {
        requests.remove(this);
        completed();
      }
    } catch (MpiException e) {
      requestGone = true;
      failure =
          e.truncated() ? tooLong(e) : new CommunicationException(this + ": " + e.getMessage(), e);
      if (place != INACTIVE) {
        requests.remove(this);
      }
      if (!e.truncated()) {
        MpiRuntime.keepForever(this);
      }
    }
  }

  /** Returns whether MPI has done with the message, and throws if that went wrong. */
  final boolean isComplete() {
    if (place != INACTIVE) {
      requests.requireAccess();
      requests.tested();
      poll();
    }
    if (failure != null) {
      throw failure;
    }
    return place == INACTIVE;
  }

  /** Keeps a receive from taking a message that has not yet come. Sends cannot be cancelled. */
  final void withdraw() {
    if (receives && !withdrawn) {
      withdrawn = true;
      failure = new CommunicationException(this + " was given up before it was complete");
      request.cancel();
    }
  }

  /** Stops following a message that MPI may complete at any time, or never. */
  final void abandon() {
    failure = new CommunicationException(this + " was given up before it was complete");
    requests.remove(this);
    freeRequest();
    MpiRuntime.keepForever(this);
  }

  final void freeRequest() {
    if (!requestGone) {
      requestGone = true;
      request.free();
    }
  }

  final void copyIn() {
    if (stage != null && !receives) {
      copy(data, stage.segment(), bytes());
    }
  }

  final void copyOut(long bytes) {
    if (stage != null && receives) {
      copy(stage.segment(), data, bytes);
    }
  }

  final void releaseStage() {
    if (stage != null && failure == null) {
      requests.staging.give(stage);
    }
  }

  private void copy(MemorySegment from, MemorySegment to, long bytes) {
    try {
      MemorySegment.copy(from, 0, to, 0, bytes);
    } catch (IllegalStateException | WrongThreadException e) {
      failure =
          new CommunicationException(
              "%s cannot be copied (%s); keep both buffers usable until the transfer is complete"
                  .formatted(this, e.getMessage()),
              e);
      throw failure;
    }
  }

  private CommunicationException tooLong(MpiException cause) {
    return new CommunicationException(
        "%s has too many bytes: the buffer holds %d; receive into a longer buffer"
            .formatted(this, bytes()),
        cause);
  }

  @Override
  public final String toString() {
    return (receives ? "receive: the message from " : "send: the message to ")
        + (peer == Endpoint.ANY ? "any rank" : "rank " + peer)
        + (tag == Endpoint.ANY ? " with any tag" : " with tag " + tag);
  }
}
