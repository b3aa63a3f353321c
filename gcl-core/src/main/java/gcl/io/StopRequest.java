package gcl.io;

import gcl.comm.Communicator;
import gcl.internal.os.SignalHandler;
import gcl.internal.runtime.GroupCommunicator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Tells a solver that the scheduler has asked its job to stop, so that it can save in time. While
 * this is open, SIGUSR1 and SIGTERM do not end the process, and are only noted.
 *
 * {@snippet :
 * try (StopRequest stop = StopRequest.listen(comm)) {
 *   while (step < steps && !stop.isRequested()) {
 *     advance();
 *   }
 *   Checkpoint.write(path, Metadata.of("step", step), u);
 * }
 * }
 */
public final class StopRequest implements AutoCloseable {
  /** Those of all ranks in this process, which share its signals. */
  private static final Set<StopRequest> OPEN = ConcurrentHashMap.newKeySet();

  private static List<SignalHandler> handlers = List.of();

  private final Communicator comm;
  private volatile boolean isSignalled;

  private StopRequest(Communicator comm) {
    this.comm = comm;
  }

  /** Starts to listen. Collective. */
  public static StopRequest listen(Communicator comm) {
    var request = new StopRequest(comm);
    synchronized (OPEN) {
      if (OPEN.isEmpty()) {
        handlers =
            Stream.concat(SignalHandler.USER_SIGNALS.stream(), Stream.of("TERM"))
                .map(name -> new SignalHandler(name, StopRequest::noteSignal))
                .toList();
      }
      OPEN.add(request);
    }
    GroupCommunicator.of(comm)
        .context()
        .leakTracker()
        .releaseAtEnd(request, request::stopListening);
    comm.barrier();
    return request;
  }

  /**
   * Returns whether any rank has had a signal. It is collective and all ranks get the same answer,
   * so they stop at the same step. It costs one reduction.
   */
  public boolean isRequested() {
    return comm.any(isSignalled);
  }

  /** Lets the signals end the process again, once all of its ranks have closed theirs. */
  @Override
  public void close() {
    stopListening();
    GroupCommunicator.of(comm).context().leakTracker().closed(this);
  }

  private void stopListening() {
    synchronized (OPEN) {
      if (OPEN.remove(this) && OPEN.isEmpty()) {
        handlers.forEach(SignalHandler::close);
      }
    }
  }

  private static void noteSignal() {
    OPEN.forEach(request -> request.isSignalled = true);
  }
}
