package gcl.internal.transport.mpi;

import gcl.error.CommunicationException;
import gcl.internal.os.NativeBuffer;
import gcl.internal.transport.RmaWindow;
import gcl.internal.transport.WaitTimeout;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One rank's MPI windows. Closing one gives its pages back, and {@link Communicators} frees it. */
final class RmaWindows {
  /** Other ranks may write to a window that is never freed, whatever becomes of its job. */
  private static final Set<MpiRmaWindow> unfreed = ConcurrentHashMap.newKeySet();

  private final RequestPool requests;
  private final WaitTimeout timeout;

  private final Communicators communicators;
  private final List<MpiRmaWindow> windows = new ArrayList<>();

  RmaWindows(RequestPool requests, WaitTimeout timeout, Communicators communicators) {
    this.communicators = communicators;
    this.requests = requests;
    this.timeout = timeout;
  }

  /** Makes a window that takes over {@code comm}, whose ranks are the world's {@code members}. */
  RmaWindow open(MpiComm comm, int[] members, NativeBuffer block, long longest) {

    try {
      MpiRmaWindow window =
          Polling.blocking(
              timeout,
              "MPI_Win_create",
              () -> new MpiRmaWindow(requests, comm, block, longest),
              Abort::process);
      unfreed.add(window);
      windows.add(window);
      communicators.freeOnceClosed(members, window::isClosed, () -> free(window));
      return window;
    } catch (MpiException e) {
      comm.free();
      throw new CommunicationException(
          ("this MPI cannot make a window over these ranks (%s); with Open MPI 4 on a network"
                  + " without RDMA, set OMPI_MCA_osc=sm,pt2pt")
              .formatted(e.getMessage()),
          e);
    } catch (IllegalArgumentException e) {
      comm.free();
      throw e;
    }
  }

  /** Returns whether any window may still be reached, which needs this rank to call MPI. */
  boolean advance() {
    boolean reachable = false;
    for (int n = 0; n < windows.size(); n++) {
      reachable |= !windows.get(n).releaseIfAllClosed();
    }
    return reachable;
  }

  /** Returns the bytes of this rank's one-sided operations that are under way. */
  long bytesUnderWay() {
    return windows.stream().mapToLong(MpiRmaWindow::bytesUnderWay).sum();
  }

  void closeAll() {
    windows.forEach(MpiRmaWindow::close);
  }

  private void free(MpiRmaWindow window) {
    window.free(timeout);
    windows.remove(window);
    unfreed.remove(window);
  }
}
